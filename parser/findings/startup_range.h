// The part of a trace in which the app starts.
#pragma once
#include "parser/index/index.h"
#include "parser/query/query.h"

// Ends the query's range where the last recorded phase of start-up ends on the main thread, which
// is the first frame if there is one. The index must have its timeline. Fails with ERROR_NO_MATCH
// if the range holds no such phase.
MUST_CHECK bool narrow_to_startup(const struct index *index, struct query *query,
                                  struct error *err);
