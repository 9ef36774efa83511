// What a trace measures: Macrobenchmark's numbers, and those of its findings.
#pragma once
#include "parser/findings/measurements.h"
#include "parser/index/index.h"
#include "parser/query/query.h"

// Adds a run of each metric, and one for each launch to the times to display. `benchmark` is empty
// for a trace on its own. The index needs its timeline.
MUST_CHECK bool metrics_measure(const struct index *index, const struct query *query,
                                const char *benchmark, struct measurements *list,
                                struct error *err);

// Whether metrics_measure() failed because the trace recorded nothing.
static inline bool error_is_empty_trace(const struct error *err)
{
    return err->kind == ERROR_NO_MATCH && strcmp(err->code, "no_records") == 0;
}

// A value in milliseconds for each frame that starts in the query's range.
struct frame_samples {
    ARRAY(double) durations_ms; // Macrobenchmark's frameDurationCpuMs.
    ARRAY(double) overruns_ms;  // Empty without the frame timeline.
};

// Call frame_samples_deinit() even if this fails.
MUST_CHECK bool frame_samples_init(struct frame_samples *samples, const struct index *index,
                                   const struct query *query, struct error *err);
void frame_samples_deinit(struct frame_samples *samples);
