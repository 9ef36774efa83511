// Reads stored traces as the runs of a comparison.
#pragma once
#include "server/http/core/cache_key.h"
#include "server/http/routes/compared_files.h"

// Initialises `runs`, in a slot that the caller has. A mapping that several runs of a side share is
// read once. `done_count` counts the traces, and may be NULL.
MUST_CHECK bool stored_runs_read(const struct compared_files *traces, const struct query *query,
                                 struct runs *runs, atomic_size_t *done_count, struct error *err);

// Reads and judges the runs, as bulk work that stops when no client waits for it any more. Equal
// comparisons are joined and cached, however their runs were chosen and whichever rows they show.
// The result's value is a `struct compared_sets`, and its key differs for different ones.
MUST_CHECK struct cached_result *stored_runs_compare(const struct compared_files *traces,
                                                     struct error *err);

// The choice under which the server's merger lists the progress of the request's comparison.
struct cache_key request_comparison_key(const struct request *request);
