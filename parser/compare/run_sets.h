// Fills the runs from two sets of traces, of which some may be damaged or of another kind.
#pragma once
#include "parser/compare/runs.h"

struct run_sets {
    struct run_choice choices[SIDE_COUNT];
    uint64_t max_bytes; // Past this much memory, reading fails with ERROR_TOO_LARGE.

    // Passes each trace to runs_add_trace(), or else to runs_leave_out(). It is called a second
    // time if the first trace was not of the kind to keep.
    bool (*add_traces)(void *context, struct runs *runs, struct error *err);
    void *context;
};

// Keeps the kind of recording that gives the smaller side the most runs, and leaves out the others.
// It fails, with the reason for one of them, if that leaves a side no run. Call runs_deinit() even
// then.
MUST_CHECK bool runs_init_sets(struct runs *runs, const struct run_sets *sets, struct error *err);
