// Sorts arrays that can be long enough for a client to leave meanwhile.
#pragma once
#include "parser/base/error.h"

#include <stddef.h>

// As qsort_r(), but it stops soon after the work is cancelled. The array is then of no use, since
// it may have lost items.
MUST_CHECK bool sort_cancellable(void *items, size_t count, size_t item_bytes,
                                 int (*compare)(const void *, const void *, void *), void *context,
                                 struct error *err);
