// What the routes about stored traces share: finding one, querying it and describing it.
#pragma once
#include "parser/query/query.h"
#include "server/http/resources/files.h"

// As request_find_file(), and a `mapping` parameter replaces the trace's own in `trace_out`.
MUST_CHECK bool request_find_trace(struct request *request, struct stored_file *trace_out,
                                   struct error *err);

// Replaces the mapping in `trace` with the stored one of that id. An empty id means no mapping, and
// NULL changes nothing.
MUST_CHECK bool request_use_mapping(struct request *request, const char *mapping_id,
                                    struct stored_file *trace, struct error *err);

// The `info` of a trace, with its mapping and app, which the caller owns. `query` may be NULL.
MUST_CHECK json_t *trace_info(struct request *request, const struct stored_file *trace,
                              const struct query *query, struct error *err);
