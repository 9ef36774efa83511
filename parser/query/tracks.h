// A thread's activity over the selected range, in equal columns.
#pragma once
#include "parser/query/selection.h"

enum { MAX_TRACK_COLUMNS = 4096 };

// A character for each column, then a NUL.
struct track {
    // The digit of the category that was on top of the stack for longest, or '-' for no stack.
    // In a range with very many blocks of the index, the short ones count for their heaviest node.
    char categories[MAX_TRACK_COLUMNS + 1];
    char cpu[MAX_TRACK_COLUMNS + 1]; // From '0' to '9', the share of time on the CPU, rounded up.
};

MUST_CHECK bool track_measure(const struct selection *selection, const struct index_thread *thread,
                              size_t column_count, struct track *track_out, struct error *err);
