// The kernel's events in a Perfetto trace: markers, scheduling, Binder and new threads.
#pragma once
#include "parser/read/perfetto_clocks.h"
#include "parser/read/system_trace.h"

enum { MAX_CPUS = 1024 };

struct ftrace_cpu {
    bool has_bundle;
    struct clock_time whole_from; // In a ring buffer, its earlier events were overwritten.
    uint32_t running_tid;         // Known if `switched_ns` is not 0.
    uint64_t switched_ns;
};

// Set `clocks`, and zero the rest. Free `names.items` when done.
struct perfetto_ftrace {
    struct perfetto_clocks *clocks;
    bool has_new_state_bits; // The kernel is 4.14 or later.
    uint64_t first_ns;       // Earlier events are dropped.
    struct ftrace_cpu cpus[MAX_CPUS];
    ARRAY(struct span) names; // Of the bundle being read.
};

MUST_CHECK bool ftrace_read_bundle(struct perfetto_ftrace *ftrace, struct system_reader *system,
                                   struct span bundle, struct error *err);

// Prepares for the second pass, in which only the time that every CPU has recorded is read. The
// clocks must be complete.
void ftrace_restart(struct perfetto_ftrace *ftrace, uint64_t tracing_started_ns);
