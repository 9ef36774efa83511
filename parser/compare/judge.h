// Decides for each method, by itself, whether its calls and times have changed.
#pragma once
#include "parser/compare/changes.h"

// Fills in every method's medians, and the outcomes of call counts.
MUST_CHECK bool judge_medians(struct changes *changes, struct error *err);

// Fills in the outcomes and intervals of times, the launch's among them. There must be enough runs.
MUST_CHECK bool judge_times(struct changes *changes, struct error *err);
