// Filters and transforms. Each is one pass that takes nodes out of a tree in place.
#pragma once
#include "parser/query/tree.h"

struct transform_options {
    bool *const *named_frames; // For each of the query's transforms, what frames_named() gives.
    bool drops_absent;  // Also takes out the nodes that were on no stack in the selected range.
    bool keeps_nesting; // See tree_init_shape().
};

// Applies all that the query asks for, and fills in every sum of the tree and its nodes. Each
// node's `end` and `total` must be zero before.
MUST_CHECK bool tree_transform(struct tree *tree, const struct query *query,
                               struct transform_options options, struct error *err);
