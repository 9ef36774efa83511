// Reads traces that are named on the command line as the runs of a comparison.
#pragma once
#include "parser/compare/runs.h"
#include "server/cli/benchmark_files.h"

struct chosen_trace {
    struct benchmark_files *files; // Borrowed.
    size_t input;
    const struct error *failure; // Borrowed. If not NULL, why `files` could not be opened.
};

struct chosen_side {
    ARRAY(struct chosen_trace) traces;  // Not empty.
    const struct mapping_file *mapping; // Borrowed.
};

// Initialises `runs`. `query` is the user's, or a variant of it with other threads.
MUST_CHECK bool chosen_sides_read(const struct chosen_side sides[SIDE_COUNT],
                                  const struct query *query, struct invocation *call,
                                  struct runs *runs, struct error *err);
