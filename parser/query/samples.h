// Turns a thread's time into samples, for formats that have no durations. That costs accuracy, so
// nothing inside the product is computed from them.
#pragma once
#include "parser/query/spans.h"

enum { MAX_SAMPLES = 2000000 };

struct sampling {
    uint64_t interval_ns;
    // If true, the samples are at the sampler's own times, with extra ones across long gaps. If
    // false, they are evenly spaced.
    bool follows_sampler;
    uint64_t sample_count; // An estimate, over all selected threads.
};

// At most about MAX_SAMPLES, unless the query names an interval.
struct sampling sampling_choose(const struct selection *selection);

struct sample {
    uint32_t node; // Of the index.
    uint64_t time_ns;
    uint64_t cpu_ns; // Used by the thread since the sample before.
};

struct sample_walk {
    struct span_walk spans; // Check its error when the walk has ended.
    struct sampling sampling;
    struct stack_span span;
    uint64_t span_weight_ns; // Its length on the chosen clock.
    uint64_t step_ns;
    uint64_t due_ns;          // How far into that length the next sample lies.
    uint64_t samples_left;    // In this span, when following the sampler.
    uint64_t cpu_before_ns;   // Of all earlier spans.
    uint64_t cpu_assigned_ns; // Assigned to all earlier samples.
};

void sample_walk_init(struct sample_walk *walk, const struct selection *selection,
                      const struct index_thread *thread, struct sampling sampling);

// Takes the next `max` samples, or fewer at the end, and returns how many. On the CPU and waiting
// clocks, a sample is taken each time that clock has run for an interval, and still has its wall
// time.
size_t sample_walk_take(struct sample_walk *walk, struct sample *samples_out, size_t max);
