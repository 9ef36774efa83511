// One side of `compare`: the files, zips and folders that were named for it.
#pragma once
#include "parser/compare/results_comparison.h"
#include "server/cli/benchmark_files.h"

// All zeros is an empty one.
struct compared_build {
    struct benchmark_files *paths;
    size_t path_count;
    struct error *failures; // By path: why a file is not a trace that can be read. Else all zeros.
    struct mapping_file mapping; // The caller opens it.
    bool has_results;
};

// Reads the results, and finds the traces.
MUST_CHECK bool compared_build_open(struct compared_build *build, text_list paths,
                                    struct invocation *call, struct error *err);
void compared_build_deinit(struct compared_build *build);

// Initialises `runs`, and adds each trace of both sides as a run.
MUST_CHECK bool compared_builds_add_runs(struct compared_build builds[SIDE_COUNT],
                                         struct invocation *call, struct runs *runs,
                                         struct error *err);

MUST_CHECK bool compared_builds_add_results(const struct compared_build builds[SIDE_COUNT],
                                            struct results_comparison *comparison,
                                            struct error *err);

// Compares the traces that the explanation is about, if both sides have any.
MUST_CHECK bool compared_builds_explain(struct compared_build builds[SIDE_COUNT],
                                        struct invocation *call, struct explanation *explanation,
                                        struct error *err);
