// The wildcards of Baseline Profile rules.
//
//     ?    one ASCII letter, digit, or one of _ < > [ ]
//     *    any number of those, $ and -
//     **   the same, and / and ;
#pragma once
#include "parser/base/text.h"

enum { MAX_PATTERN_BYTES = 2048 };

bool has_wildcard(struct span text);

// Whether all of `text` matches `pattern`, which has at most MAX_PATTERN_BYTES. It takes at most
// the product of their lengths in steps, and adds them to `*steps`.
bool wildcard_matches(struct span pattern, struct span text, uint64_t *steps);
