// Reads the builds that are named on the command line as series, and opens their traces again.
#pragma once
#include "parser/trends/series.h"
#include "server/cli/trace_file.h"

// Where a trace is. A `struct trend_trace` has its number.
struct build_trace {
    size_t build;
    size_t input;
};

// Zero it, and set `call`.
struct trend_builds {
    struct invocation *call; // Its operands are the builds' paths.
    struct trends trends;    // Without steps.

    const char **names;
    ARRAY(struct build_trace) traces;
    struct string_set keys;         // Of the series.
    ARRAY(const char *) conditions; // Of each series' newest build.
};

// Call trend_builds_deinit() even if this fails.
MUST_CHECK bool trend_builds_read(struct trend_builds *builds, struct error *err);
void trend_builds_deinit(struct trend_builds *builds);

// Reads a trace with its build's mapping. A damaged one is skipped with a warning, and leaves
// `index` NULL. Call trace_file_deinit() even if this fails.
MUST_CHECK bool trend_builds_open_trace(struct trend_builds *builds, size_t number,
                                        struct trace_file *trace_out, struct error *err);
