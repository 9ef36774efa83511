// The names that Jetpack Benchmark gives its traces: STEM[_iter000][-methodTracing]_DATE.EXTENSION.
#pragma once
#include "parser/results/results.h"

// Its spans are borrowed from the path.
struct trace_name {
    struct span stem;      // With the iteration, which could also be the end of a test's name.
    struct span base_stem; // Without it.
    uint32_t iteration;    // Or NO_INDEX.
    const char *profiler;  // Static, such as "-methodTracing". Empty for a system trace.
    struct span date;      // It sorts by time, and may be empty.
};

struct trace_name trace_name_parse(const char *path);

// The last part of a path. Some Windows programs put backslashes in a zip's paths.
const char *file_name_of(const char *path);

struct trace_stem {
    char text[MAX_BENCHMARK_NAME_BYTES + 1];
};

// What the names of a benchmark's traces start with.
struct trace_stem trace_stem_of(const struct benchmark *benchmark, bool with_warnings);
