// Compares the traces from before and after a step, and words what grew or shrank.
#pragma once
#include "parser/compare/runs.h"
#include "parser/trends/sides.h"
#include "parser/write/prose.h"

struct step_cause {
    struct prose words;   // Empty if the traces show nothing.
    const char *profiler; // Static: that of the traces that show it, or NULL.
    bool needs_all_threads;
};

// Opens traces for step_cause_find().
struct step_reader {
    // Passes the trace to runs_add_trace(), with `query` and the trace's own mapping. It may leave
    // out a trace that is gone or damaged.
    bool (*add_run)(void *context, const struct trend_trace *trace, const struct query *query,
                    struct runs *runs, enum side side, struct error *err);
    void *context;
};

// Tries each profiler's traces, on the main thread and then on all, until a comparison names a
// cause. For a Microbenchmark, all threads come first. Traces that cannot be compared are no
// failure. A metric without a direction has no cause.
MUST_CHECK bool step_cause_find(const struct trend_series *series, const struct trend_step *step,
                                struct step_reader reader, struct step_cause *cause_out,
                                struct error *err);

// Gives the step its cause, whose words `trends` keeps.
MUST_CHECK bool step_cause_apply(const struct step_cause *cause, struct trend_step *step,
                                 struct trends *trends, struct error *err);
