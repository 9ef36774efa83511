// Tells real changes from methods that only got another name, or were extracted or inlined.
#pragma once
#include "parser/compare/changes.h"

// Turns changes of time that only passed between methods into OUTCOME_MOVED.
MUST_CHECK bool judge_moved_time(struct changes *changes, struct error *err);

// Instrumented runs show for certain which code is new. If it adds enough time and calls, this
// gives the calls of its heaviest entry points OUTCOME_REGRESSED.
MUST_CHECK bool judge_new_code(struct changes *changes, struct error *err);

// R8 chooses its short names anew in each build, so one name can mean two methods. This sets the
// outcomes of such names back to OUTCOME_UNTESTED, and returns whether any seemed to have changed.
bool judge_shrunk_names(struct changes *changes);
