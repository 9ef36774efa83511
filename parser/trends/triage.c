#include "parser/trends/triage.h"

// Both changes are estimates, so a revert seldom measures exactly as much as its step.
#define UNDONE_SHARE 0.75

const char *const step_status_names[STEP_STATUS_COUNT] = {"open", "expected", "fixed"};

bool step_is_undone_by(const struct step *step, double later_change)
{
    return later_change / (step->before - step->after) >= UNDONE_SHARE;
}
