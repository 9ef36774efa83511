// What has become of a step.
#pragma once
#include "parser/trends/scan.h"

#include <stdint.h>

enum step_status { STEP_OPEN, STEP_EXPECTED, STEP_FIXED, STEP_STATUS_COUNT };

extern const char *const step_status_names[STEP_STATUS_COUNT];

// What a user has said about a step. All zeros means nothing.
struct step_triage {
    enum step_status status;
    const char *comment;
    uint64_t changed_at_ms;
};

// The label `commit` of the build before a step's first suspect, and of its last suspect. Both are
// NULL unless both are known.
struct step_commits {
    const char *base;
    const char *head;
    const char *url; // Of the list of the commits between them, or NULL.
};

// Whether later steps, whose changes add up to `later_change`, have taken back three quarters of
// this one. Unlike levels, changes can be compared across an update of the device's software.
bool step_is_undone_by(const struct step *step, double later_change);
