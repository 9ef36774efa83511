// Whether a recording stopped before the selection ends.
#pragma once
#include "parser/query/selection.h"

// Returns the warning that tells why it stopped, or WARNING_COUNT if nothing is missing. Nothing is
// missing if every selected thread has a record at or after the end of the range.
enum warning selection_find_early_stop(const struct selection *selection);
