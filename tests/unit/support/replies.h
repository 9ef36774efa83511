// Asks an index, and puts the replies in forms that a test can compare at a glance. A query is
// written as in a URL, without escapes. Times in text are µs.
#pragma once
#include "parser/write/report.h"
#include "tests/unit/support/traces.h"

// Both give NULL, with `last_error`, if the query is refused.
struct query *try_query(const char *text);
const char *try_report(const struct index *index, const struct report *report, const char *query);

json_t *ask(const struct index *index, const struct report *report, const char *query);
json_t *info(const struct index *index, const char *query);
const char *exported(const struct index *index, const char *format, const char *query);
json_t *parsed(const char *text);
struct error query_refusal(const struct index *index, const struct report *report,
                           const char *query);

// The value at a path such as "nodes.parent.2", which must exist.
json_t *at(json_t *json, const char *path);
const char *json_at(json_t *json, const char *path); // As compact JSON, with ' for ".
const char *string_at(json_t *json, const char *path);
int64_t integer_at(json_t *json, const char *path);

// A cell of a table of parallel arrays; -1 if the column is null.
int64_t cell(json_t *table, const char *column, size_t row);

// The name of a frame of `flame` or `timeline`.
const char *frame_name(json_t *reply, int64_t frame);

// `flame`, a line for each node: "name width self xCALLS", indented by depth, then any of the
// marks "began-before", "unfinished" and "assumed". A block is "(3 more) width".
const char *tree(const struct index *index, const char *query);

// `methods`, a line for each row: "name total self xCALLS".
const char *table(const struct index *index, const char *query);
const char *rows_text(json_t *rows);

// The calls of `timeline`, by row and then by time: "row: name start-end".
const char *calls(const struct index *index, const char *query);

// "code:count" for each warning, between spaces.
const char *warnings(const struct index *index);
