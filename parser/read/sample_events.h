// Turns whole-stack samples and context switches into enters and exits.
//
// A sample on the CPU stands for the time that the thread ran before it. One off the CPU lasts
// until the thread runs again. Time that no sample speaks for goes to the callers that the samples
// before and after it have in common.
#pragma once
#include "parser/read/reader.h"

struct stack_sample {
    uint32_t thread_id;
    uint64_t time_ns;
    enum { SAMPLE_TIMED, SAMPLE_UNTIMED, SAMPLE_OFF_CPU } kind;
    uint64_t cpu_ns;            // Of a timed one. An untimed one gets the time that it stands for.
    const uint64_t *method_ids; // Outermost first.
    size_t depth;
};

struct sample_events {
    struct reader *reader;
    struct id_map thread_numbers;
    ARRAY(struct sampled_thread) threads;
    bool has_origin;
    uint64_t origin_ns; // On the device's clock.
    uint64_t latest_ns;
};

// Call sample_events_deinit() even if this fails.
MUST_CHECK bool sample_events_init(struct sample_events *events, struct reader *reader,
                                   struct error *err);
void sample_events_deinit(struct sample_events *events);

MUST_CHECK bool add_sample(struct sample_events *events, const struct stack_sample *sample,
                           struct error *err);
MUST_CHECK bool add_context_switch(struct sample_events *events, uint32_t thread_id,
                                   uint64_t time_ns, bool switched_on, struct error *err);

// Ends every thread's calls.
MUST_CHECK bool sample_events_finish(struct sample_events *events, struct error *err);
