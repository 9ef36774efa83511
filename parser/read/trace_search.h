// Finds the traces in an input list. The command line and the server share these rules for what is
// skipped, and for what is reported if nothing is left.
#pragma once
#include "parser/read/input_list.h"

// Zero it, initialise `inputs`, and set `on_skip` if wanted.
struct trace_search {
    struct input_list inputs;
    bool (*on_skip)(void *context, const char *name, const struct error *reason, struct error *err);
    void *context;

    ARRAY(size_t) traces; // The numbers of the inputs that start like a trace.
    struct error refusal; // Of the last skipped input that may have been meant as a trace.
};

void trace_search_deinit(struct trace_search *search);

// Fills `traces`, and fails if there is none. A plain file is taken for a trace without a look.
MUST_CHECK bool trace_search_run(struct trace_search *search, struct error *err);

// One step of trace_search_run(): adds the input to `traces`, or skips it.
MUST_CHECK bool trace_search_consider(struct trace_search *search, size_t number,
                                      struct error *err);

// For an input that failed with `err`: skips it and succeeds if the input itself is at fault. Any
// other failure, such as a full disk, stays in `err`.
MUST_CHECK bool trace_search_skip(struct trace_search *search, size_t number, struct error *err);

// Fills `err` with the best explanation of why no trace was read, and returns false.
bool trace_search_fail(const struct trace_search *search, struct error *err);
