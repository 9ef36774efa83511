// Turns whole-stack samples and context switches into enters and exits.
//
// A sample on the CPU stands for the time that the thread ran before it. One off the CPU lasts
// until the thread runs again. Time that no sample covers goes to the callers that the samples
// before and after it have in common.
#pragma once
#include "parser/read/reader.h"

struct stack_sample {
    uint32_t thread_id;
    uint64_t time_ns;
    enum { SAMPLE_TIMED, SAMPLE_UNTIMED, SAMPLE_OFF_CPU } kind;
    uint64_t cpu_ns;            // Only if timed; an untimed one is weighted by wall time.
    const uint64_t *method_ids; // Outermost first.
    size_t depth;
};

// Set `reader` and zero the rest.
struct sample_events {
    struct reader *reader;
    struct id_map thread_numbers;
    ARRAY(struct sampled_thread) threads;
    uint64_t
        origin_ns; // The trace's time zero on the device's clock. Set it before adding anything.
    size_t waiting_switch_count;
    uint64_t latest_ns;
};

void sample_events_deinit(struct sample_events *events);

// A thread's samples must come in time order, and so must its switches, but a switch may come
// before earlier samples.
MUST_CHECK bool sample_events_add_sample(struct sample_events *events,
                                         const struct stack_sample *sample, struct error *err);
MUST_CHECK bool sample_events_add_switch(struct sample_events *events, uint32_t thread_id,
                                         uint64_t time_ns, bool switched_on, struct error *err);

// Ends every thread's calls.
MUST_CHECK bool sample_events_finish(struct sample_events *events, struct error *err);
