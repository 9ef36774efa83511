// What a metric's name says about it. Jetpack Benchmark records neither units nor directions.
#pragma once
#include <stdbool.h>

// Before the name of a metric that a benchmark's trace measured under a profiler.
#define PROFILED_PREFIX "profiled."

struct metric_traits {
    const char *unit;     // Static: ns, ms, count, kB, uW, uWs or mAh. Empty if it is not known.
    bool is_lower_better; // If not, the metric has no direction: a change is neither good nor bad.
};

// The name may end in a percentile, as frameDurationCpuMs.P50 does.
struct metric_traits metric_traits_of(const char *name);

// A Microbenchmark runs on the test's own thread, and not on the main one.
bool metric_is_of_microbenchmark(const char *name);
