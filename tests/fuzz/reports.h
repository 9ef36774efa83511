// What the targets that read a trace end with: the queries and exports.
#pragma once
#include "parser/base/text.h"
#include "parser/write/report.h"

// Sets the parameters of "name=value" lines, but for those that the query refuses. The query
// borrows from `text`, which this cuts up.
void set_query_lines(struct query *query, char *text);

// Runs one report, which any number chooses, for a query of "name=value" lines. It may refuse the
// query, but what it writes as JSON must parse.
void run_query_text(const struct index *index, struct span text, size_t report_choice);

// The same, where the number also picks one of `seed_queries`. Together they use every parameter.
void run_some_query(const struct index *index, size_t choice);
extern const char *const seed_queries[];
extern const size_t seed_query_count;
