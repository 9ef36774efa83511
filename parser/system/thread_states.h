// One thread's scheduler states, built from its events in time order.
#pragma once
#include "parser/system/app_events.h"

// All zeros is an empty one. Free `changes.items` when done.
struct thread_states {
    ARRAY(struct state_change) changes;
    uint64_t ran_ns; // Before the last change.
};

// Takes a spawn, a switch, a waking or a blocked reason.
MUST_CHECK bool thread_states_add(struct thread_states *states, const struct app_event *event,
                                  struct error *err);

// The thread's CPU clock at `time_ns`, which is not before its last event.
uint64_t thread_states_cpu_ns(const struct thread_states *states, uint64_t time_ns);

// Appends the changes to the tables, as those of the thread with this number.
MUST_CHECK bool thread_states_finish(struct thread_states *states, uint32_t thread,
                                     struct system_tables *tables, struct error *err);
