// The phases of the app's launch, as far as they lie in the selected range.
#pragma once
#include "parser/findings/heaviest.h"
#include "parser/findings/launch.h"
#include "parser/findings/rules.h"

enum phase_status { PHASE_MISSING, PHASE_PARTIAL, PHASE_RECORDED };

// One call.
struct phase {
    enum phase_status status; // Partial if the recording or the range cuts it.
    struct times time;
    struct state_times states;
    struct place place;
};

struct startup_activity {
    char name[256]; // Of its class. Empty if the trace shows none of the activity's own code.
    struct phase launch;
    struct phase resume;
};

struct startup {
    struct phase whole;               // From the launch's start to its end, idle time included.
    struct phase phases[PHASE_COUNT]; // Launch and resume are those of the last activity.
    struct startup_activity activities[MAX_LAUNCH_ACTIVITIES];
    size_t activity_count;
    const struct system_launch *system; // Borrowed from the index; NULL if it has none.
    struct heaviest costs;              // On the main thread, if the stacks are sections.
};

// Whether a trace of this kind can show the phase at all.
static inline bool phase_applies(enum phase_kind kind, const struct index *index)
{
    bool is_outside_main = kind == PHASE_BEFORE_APP || kind == PHASE_FIRST_DRAW;
    return is_outside_main ? index_is_system_trace(index)
                           : rule_patterns(&phase_rules[kind], index) != NULL;
}

// Every phase is missing unless the selection's first thread is the main one.
MUST_CHECK bool startup_init(struct startup *startup, const struct selection *selection,
                             struct error *err);
