// Matches a user's regular expression against method names, at a bounded cost.
#pragma once
#include "parser/query/frames.h"

// Sets each frame's `matches`. A malformed pattern, or one that needs more than `step_limit` steps
// on one name or too long over all, fails with ERROR_USAGE.
MUST_CHECK bool mark_matches(struct frames *frames, const char *pattern, uint32_t step_limit,
                             struct error *err);
