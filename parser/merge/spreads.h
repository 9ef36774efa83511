// How a time of a merged tree is spread over the set's traces.
#pragma once
#include "parser/merge/merged_tree.h"
#include "parser/query/methods.h"

// Finds the spread of each group of nodes, such as those of one method. `group_of` goes by node,
// and has NO_INDEX for one in no group. A group's time in a trace is its total, with recursion
// counted once. The caller frees the result. Memory is bounded, at the price of more passes.
MUST_CHECK struct spread *spreads_find(const struct merged_tree *merged, const uint32_t *group_of,
                                       size_t group_count, struct error *err);

// As method_table_init(). If the tree is a merged one, each row also gets its spread.
MUST_CHECK bool method_table_init_spread(struct method_table *table, const struct tree *tree,
                                         const struct query *query, struct error *err);

// The traces that have one value of a label.
struct label_group {
    const char *value; // NULL for those without the label.
    size_t trace_count;
    uint64_t total_ns;
    struct spread spread;
};

struct method_spread {
    struct spread all;
    ARRAY(struct label_group) groups; // By the query's label `by`, with the highest P50 first.
};

// Of the query's `method`. Call method_spread_deinit() even if this fails.
MUST_CHECK bool method_spread_init(struct method_spread *spread, const struct merged_tree *merged,
                                   struct error *err);
void method_spread_deinit(struct method_spread *spread);
