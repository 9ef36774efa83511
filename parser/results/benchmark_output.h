// What a benchmark run leaves in a zip or a folder: result files, and traces that are tied to their
// benchmarks. Either may be absent, and a plain file is one or the other.
#pragma once
#include "parser/read/trace_search.h"
#include "parser/results/results.h"

// For all result files of one zip or folder together.
enum { MAX_RESULT_FILES = 1000, MAX_OUTPUT_RESULTS_BYTES = 4 * MAX_RESULTS_BYTES };

struct results_file {
    size_t input; // Its number in `search.inputs`.
    struct results results;
};

// The pointers are borrowed from the output. Both are NULL if no result file claims the trace.
struct output_trace {
    size_t input;
    const struct results_file *file; // Its context names the device.
    const struct benchmark *benchmark;
    uint32_t iteration; // NO_INDEX for a Microbenchmark, and for a system trace that is profiled.
    uint32_t run;       // Its place in the benchmark's runs, or NO_INDEX if that is not certain.
    bool is_profiled;   // It was recorded under a method tracer or a sampler, which slows the app.
};

// Zero it, initialise `search.inputs`, and set `search.on_skip` if wanted. That is told of each
// input that is neither results nor a trace, of a second copy of a result file
// ("duplicate_results"), of a trace that an earlier run left ("older_trace"), and of a listed trace
// that is not there
// ("missing_trace") or would lie outside the folder ("path_outside_folder").
struct benchmark_output {
    struct trace_search search; // Use trace_search_skip() for a trace that turns out unreadable.
    const char *file_name;      // Of a plain file, if it is known.
    ARRAY(struct results_file) files;
    ARRAY(struct output_trace) traces; // In the order of the inputs.
};

// Reads every result file, and only the start of each trace. It fails if one result file is
// malformed, with that file's name in the message, or if there are neither results nor traces.
MUST_CHECK bool benchmark_output_read(struct benchmark_output *output, struct error *err);
void benchmark_output_deinit(struct benchmark_output *output);
