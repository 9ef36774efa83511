// Waiting time is never below zero in any one trace, although samples can give a method more CPU
// than wall time. So a set's waiting time is not the difference of its sums, but is added up from
// each trace's own.
#pragma once
#include "parser/merge/merged_tree.h"
#include "parser/query/methods.h"

static inline bool tree_sums_waiting(const struct tree *tree)
{
    return tree->merged && tree->timing.clock == CLOCK_WAITING;
}

// Leaves out of the tree's total the CPU time by which a trace exceeds its wall time.
MUST_CHECK bool waiting_sum_total(struct merged_tree *merged, struct error *err);

// Gives the rows their surpluses. `row_of` goes by node, and has NO_INDEX for one in no row.
MUST_CHECK bool waiting_sum_rows(const struct merged_tree *merged, const uint32_t *row_of,
                                 struct method_row *rows, size_t row_count, struct error *err);
