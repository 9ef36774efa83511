// Selects the part of a trace that becomes a run.
#pragma once
#include "parser/compare/runs.h"

// Adds what the query selects, without idle time and without a worker's time after its last record.
// A thread's name selects all threads whose names differ from it only in numbers. The index needs
// its timeline. See runs_add_tree() for the order of the runs.
MUST_CHECK bool runs_add_trace(struct runs *runs, enum side side, struct run_name name,
                               const struct index *index, const struct query *query,
                               struct error *err);
