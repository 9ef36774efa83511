// What the reports of a merged set add to those of one trace.
#pragma once
#include "parser/merge/set_notes.h"
#include "parser/merge/spreads.h"
#include "parser/write/json.h"

// "trace_count", "left_out_count", "left_out" and any "set_revision". Writes nothing unless the
// tree is a merged one.
MUST_CHECK bool json_put_set(struct json *json, const struct tree *tree, struct error *err);

// "traces", "p50_ns", "p90_ns", "slowest_ns" and "slowest_trace". Writes nothing for NULL.
void json_put_spread(struct json *json, const struct spread *spread);

// The same as fields of a CSV row, each after a comma.
void write_spread_csv(struct writer *out, const struct spread *spread);

// "by", "group_count" and "groups", within the query's offset and limit.
void json_put_label_groups(struct json *json, const struct method_spread *spread,
                           const struct query *query);

// The share of the traces, the P50 and the P90, as columns of a terminal's table.
void write_spread_heading(struct writer *out);
void write_spread_cells(struct writer *out, const struct tree *tree, const struct spread *spread);

// The members of a set's `info`, for the caller to put into an object. It is as close to a trace's
// as a set can be.
MUST_CHECK bool json_put_set_info(struct json *json, const struct merged_tree *merged,
                                  struct error *err);
