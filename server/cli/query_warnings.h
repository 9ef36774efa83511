// Options that are well-formed but find nothing in the trace. The API takes them in silence, since
// one link serves many traces; typed at a terminal, they are usually mistakes.
#pragma once
#include "parser/index/index.h"
#include "parser/query/query.h"

// To standard error: a range past the end, and packages and transforms that name no method.
MUST_CHECK bool print_query_warnings(const struct index *index, const struct query *query,
                                     struct error *err);
