// The warnings about how a trace was read, and about its mapping.
#pragma once
#include "parser/index/index.h"
#include "parser/mapping/renaming.h"

// Those of the mapping, unless `renaming` is NULL, and then the repairs, the most serious first.
struct warning_list trace_warnings_list(const struct index *index, const struct renaming *renaming);
