// A file, a zip or a folder named on the command line, with the results and the traces in it.
#pragma once
#include "parser/results/benchmark_output.h"
#include "server/cli/trace_file.h"

// All zeros is an empty one. It must not move once in use.
struct benchmark_files {
    const char *path; // Borrowed.
    int fd;
    struct benchmark_output output;
};

// Reads the results. It warns of each skipped input that the user may miss, and is silent about
// logs and the like. Call benchmark_files_deinit() even if this fails.
MUST_CHECK bool benchmark_files_init(struct benchmark_files *files, const char *path,
                                     struct invocation *call, struct error *err);
void benchmark_files_deinit(struct benchmark_files *files);

// The input's path inside the zip or folder, or else the file's own.
const char *benchmark_files_name(const struct benchmark_files *files, size_t input);

struct input_title {
    char text[256];
};

// The path that the user gave, and after it the input's name if it is one of `count` of its kind.
struct input_title benchmark_files_title(const struct benchmark_files *files, size_t input,
                                         size_t count);

// Reads one of the traces, with its timeline. Call trace_file_deinit() even if this fails.
MUST_CHECK bool benchmark_files_read_trace(struct benchmark_files *files, size_t input,
                                           const struct mapping_file *mapping,
                                           struct invocation *call, struct trace_file *trace_out,
                                           struct error *err);

// Leaves out the trace that failed with `err`, with a warning. False if there is nothing else.
MUST_CHECK static inline bool benchmark_files_skip(struct benchmark_files *files, size_t input,
                                                   struct error *err)
{
    return files->output.files.count + files->output.traces.count > 1 &&
           trace_search_skip(&files->output.search, input, err);
}
