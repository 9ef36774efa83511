// All that the user should know about how a trace was read and named.
#pragma once
#include "parser/index/index.h"
#include "parser/mapping/renaming.h"

struct trace_warnings {
    struct described_warning items[MAX_RENAMING_WARNINGS + WARNING_COUNT];
    size_t count;
};

// Those of the mapping, unless `renaming` is NULL, and then the repairs, the most serious first.
struct trace_warnings warnings_of_trace(const struct index *index, const struct renaming *renaming);
