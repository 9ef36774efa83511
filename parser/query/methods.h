// Tables of methods: all of them, or one with its callers and callees.
#pragma once
#include "parser/query/spread.h"
#include "parser/query/surplus.h"

struct method_row {
    const struct frame *frame;
    uint64_t calls;
    struct times self;
    struct times total;          // A method that is on the stack more than once counts once.
    const struct spread *spread; // Of its total in a merged set, or NULL.

    uint64_t self_surplus_ns; // See surplus.h.
    uint64_t total_surplus_ns;
};

static inline uint64_t method_self_ns(const struct tree *tree, const struct method_row *row)
{
    return tree_summed_ns(tree, row->self, row->self_surplus_ns);
}

static inline uint64_t method_total_ns(const struct tree *tree, const struct method_row *row)
{
    return tree_summed_ns(tree, row->total, row->total_surplus_ns);
}

struct method_table {
    struct spread *spreads;  // What the rows point to, or NULL.
    struct method_row *rows; // In the query's order, cut to its offset and limit.
    size_t count;
    size_t uncut_count;
    bool is_located; // Whether the query's `locate` names one of the rows before the cut.
    size_t located_offset;
};

// Every method that was on a stack, or with a search, those that match it.
// Call method_table_deinit() even if this fails.
MUST_CHECK bool method_table_init(struct method_table *table, const struct tree *tree,
                                  const struct query *query, struct error *err);
void method_table_deinit(struct method_table *table);

struct neighbours {
    struct method_row method; // Its frame is NULL if it never ran, and else its first overload.
    bool is_overloaded;
    struct method_table callers; // Each row has the method's numbers when called from there.
    struct method_table callees;
};

// Of the query's `method`. Call neighbours_deinit() even if this fails.
MUST_CHECK bool neighbours_init(struct neighbours *neighbours, const struct tree *tree,
                                const struct query *query, struct error *err);
void neighbours_deinit(struct neighbours *neighbours);

// The number of methods in the tree that match the search, and their time, counted once.
MUST_CHECK bool tree_sum_matches(const struct tree *tree, uint64_t *method_count_out,
                                 uint64_t *total_ns_out, struct error *err);
