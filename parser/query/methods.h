// Tables of methods: all of them, or one with its callers and callees.
#pragma once
#include "parser/query/tree.h"

struct method_row {
    const struct frame *frame;
    uint64_t calls;
    struct times self;
    struct times total; // A method that is on the stack more than once counts once.
};

struct method_table {
    struct method_row *rows; // In the query's order, cut to its offset and limit.
    size_t count;
    size_t uncut_count;
};

// Every method that was on a stack, or with a search, those that match it.
// Call method_table_deinit() even if this fails.
MUST_CHECK bool method_table_init(struct method_table *table, const struct selection *selection,
                                  const struct tree *tree, struct error *err);
void method_table_deinit(struct method_table *table);

struct neighbours {
    struct method_row method; // Its frame is NULL if it never ran, and else its first overload.
    bool is_overloaded;
    struct method_table callers; // With the numbers of the method when called from each.
    struct method_table callees;
};

// Of the query's `method`. Call neighbours_deinit() even if this fails.
MUST_CHECK bool neighbours_init(struct neighbours *neighbours, const struct selection *selection,
                                const struct tree *tree, struct error *err);
void neighbours_deinit(struct neighbours *neighbours);

// The number of methods in the tree that match the search, and their time, counted once.
MUST_CHECK bool sum_matches(const struct selection *selection, const struct tree *tree,
                            uint64_t *method_count_out, struct times *total_out, struct error *err);
