// Filters and transforms. Each is one pass that takes nodes out of a tree in place.
#pragma once
#include "parser/query/tree.h"

// Takes out the nodes that were on no stack in the selected range.
MUST_CHECK bool drop_absent_nodes(struct tree *tree, const struct selection *selection,
                                  struct error *err);

// Applies all that the query asks for, and then fills in every sum of the tree and its nodes.
MUST_CHECK bool apply_transforms(struct tree *tree, const struct selection *selection,
                                 bool keeps_nesting, struct error *err);
