// What every fuzz target ends with: the queries and exports.
#pragma once
#include "parser/write/report.h"

// Stops the program with the error unless `succeeded`.
void require(bool succeeded, const struct error *err);

// Runs every report for a query of "name=value" lines. Each may refuse the query, but what it
// writes as JSON must parse.
void run_query_text(const struct index *index, const char *text, size_t length);

// The same for one of `seed_queries`, which together use every parameter.
void run_some_query(const struct index *index, size_t choice);
extern const char *const seed_queries[];
extern const size_t seed_query_count;
