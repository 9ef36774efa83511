// Matches a user's search against method names, at a bounded cost.
#pragma once
#include "parser/query/frames.h"

enum { MAX_SEARCH_BYTES = 1024 };

// Sets each frame's `matches`. The search is a regular expression, unless it has brackets or other
// such signs and is part of a name as it stands. A malformed pattern, or one that needs more than
// `step_limit` steps on one name or too long over all, fails with ERROR_USAGE.
MUST_CHECK bool frames_mark_matches(struct frames *frames, const char *search, uint32_t step_limit,
                                    struct error *err);
