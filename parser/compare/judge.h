// The steps of comparison_init(), in their order.
#pragma once
#include "parser/compare/comparison.h"

// Fills in every method's medians, and the outcomes of call counts.
void judge_medians(struct comparison *comparison);

// Fills in the outcomes and intervals of times. There must be enough runs.
MUST_CHECK bool judge_times(struct comparison *comparison, struct error *err);

// Turns regressions that only took time over from other methods into OUTCOME_MOVED.
MUST_CHECK bool excuse_moved_time(struct comparison *comparison, struct error *err);

MUST_CHECK bool find_causes(struct comparison *comparison, struct error *err);
