// Selects threads in a way that fits many traces: a name stands for all threads whose names differ
// from it only in numbers.
#pragma once
#include "parser/query/selection.h"

struct pool_options {
    enum default_threads fallback;
    bool needs_only_one; // Of several named threads. Otherwise the trace must have them all.
};

// As selection_init().
MUST_CHECK bool selection_init_pools(struct selection *selection, const struct index *index,
                                     const struct query *query, struct pool_options options,
                                     struct error *err);
