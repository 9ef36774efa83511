// A view of a merged set: an ordinary call tree, with the query's filters and transforms applied.
#pragma once
#include "parser/merge/merged_set.h"

// The value of the query's label `by` on the trace with this id, or NULL if it has none.
typedef const char *label_finder(void *context, const char *id);

// It borrows the set, and points into itself, so it must not be moved.
struct merged_tree {
    struct tree tree; // Its `merged` points here, and its `node_of` goes by the set's paths.
    const struct merged_set *set;
    struct query query; // The caller's, with the stable name of each method that it names.
    struct frames frames;
    ARRAY(char *) stable_names;

    label_finder *find_label; // The caller may set these four afterwards.
    void *label_context;
    const struct merged_set *findings; // The same traces with SET_FINDINGS.
    const char *revision;              // Differs once the traces, or how they are read, differ.
};

// The query must have the selection that the set was made with. Call merged_tree_deinit() even if
// this fails.
MUST_CHECK bool merged_tree_init(struct merged_tree *merged, const struct merged_set *set,
                                 const struct query *query, struct error *err);
void merged_tree_deinit(struct merged_tree *merged);
