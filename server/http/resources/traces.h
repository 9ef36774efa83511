// What the routes about stored traces share: finding one, querying it and describing it.
#pragma once
#include "parser/base/units.h"
#include "parser/query/query.h"
#include "server/http/request.h"

// The trace that the URL names: an id, or "latest" with its `label` and `at` parameters. A
// `mapping` parameter replaces its own in `entry_out`. The caller deinitialises `entry_out`, which
// starts as zeros, after a failure too.
MUST_CHECK bool find_trace(struct request *request, struct entry *entry_out, struct error *err);

// Puts the stored mapping that a parameter names, if any, in place of the entry's own.
MUST_CHECK bool use_mapping(struct request *request, const char *given, struct entry *entry,
                            struct error *err);

// The given title, else the file's name, else the start of the id, which is put in `buffer`.
const char *trace_title(const struct entry *entry, struct short_text *buffer);

// Fills an initialised query from every parameter that is not the server's own. It borrows from
// the request and the entry.
MUST_CHECK bool read_query(const struct request *request, const struct entry *entry,
                           struct query *query, struct error *err);

// The same for a route with parameters of its own, such as "profile, apk".
MUST_CHECK bool read_query_except(const struct request *request, const char *own_names,
                                  const struct entry *entry, struct query *query,
                                  struct error *err);

// Reads `format`, which is json unless it is markdown.
MUST_CHECK bool wants_markdown(const struct request *request, bool *wants_out, struct error *err);

// Stores the summary anew, as the entry's mapping makes it, and reloads the entry.
MUST_CHECK bool update_summary(struct request *request, struct entry *entry, struct error *err);

// The rest return JSON that the caller owns.

// The `info` of a trace: as it is, as its entry makes it, and as a query does.
MUST_CHECK json_t *plain_info(const struct index *index, struct error *err);
MUST_CHECK json_t *stored_info(struct request *request, const struct entry *entry,
                               struct error *err);
MUST_CHECK json_t *queried_info(struct request *request, const struct entry *entry,
                                struct query *query, struct error *err);

// What the catalog keeps of a trace's `info`. NULL if memory ran out.
json_t *summary_of(json_t *info);

// The entry's fields, followed by those of `details`: its `info` or its summary. NULL if memory
// ran out.
json_t *describe_trace(const struct request *request, const struct entry *entry, json_t *details);
