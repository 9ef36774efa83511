// Chooses the traces from before and after a step, whose comparison explains it.
#pragma once
#include "parser/trends/series.h"

enum {
    SIDE_BUILDS = 5,        // A side takes the traces of this many builds, the nearest ones.
    SIDE_REACH_BUILDS = 30, // It looks no further for them.
    MAX_SIDE_TRACES = 15,
};

// Only traces of one profiler can be compared. Those that name methods come first.
enum { PROFILER_COUNT = 3 };
extern const char *const step_profilers[PROFILER_COUNT];

struct step_side {
    const struct trend_trace *traces[MAX_SIDE_TRACES]; // Borrowed from the series.
    size_t count;
};

struct step_sides {
    struct step_side before;
    struct step_side after;
};

// `step` is one of the series' own. A side ends at the neighbouring step or restart. The suspects
// whose level is in doubt count only where a side would have too few traces without them. Returns
// whether each side has a trace.
bool step_sides_of_profiler(const struct trend_series *series, const struct trend_step *step,
                            const char *profiler, struct step_sides *sides_out);

// The same for the profiler that showed the step's cause, or else the first that both sides have.
bool step_sides_find(const struct trend_series *series, const struct trend_step *step,
                     struct step_sides *sides_out);
