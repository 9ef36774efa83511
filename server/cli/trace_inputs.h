// The traces that one operand stands for: a file, or those in a zip or a folder.
#pragma once
#include "parser/read/trace_search.h"

// An entry that may have been meant as a trace, but does not start like one that can be read.
struct refused_input {
    const char *name;
    struct error reason;
};

// All zeros is an empty one. It must not be moved once in use.
struct trace_inputs {
    const char *path; // Borrowed.
    int fd;           // -1 for a folder.
    struct trace_search search;
    ARRAY(struct refused_input) refused;
};

// Fails if there is no trace. Call trace_inputs_deinit() even then.
MUST_CHECK bool trace_inputs_init(struct trace_inputs *inputs, const char *path, struct error *err);
void trace_inputs_deinit(struct trace_inputs *inputs);

// Lists a file, a zip or a folder. `*fd_out` is for the caller to close after the list, if it is
// set.
MUST_CHECK bool list_inputs(struct input_list *inputs, const char *path, int *fd_out,
                            struct error *err);
