// Whether a recording stopped before the selection ends.
#pragma once
#include "parser/query/selection.h"

// The warning that tells why it did, or WARNING_COUNT if nothing is missing. Nothing is, if every
// selected thread has a record from the end of the range or later.
enum warning find_early_stop(const struct selection *selection);
