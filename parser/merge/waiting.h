// Prepares a merged set's tree for the waiting clock; see query/surplus.h.
#pragma once
#include "parser/merge/merged_tree.h"
#include "parser/query/transforms.h"

// As tree_transform(), for a tree for which tree_sums_waiting() holds. It also fills the tree's
// `waits`. The sums over the whole tree, such as `total` and `idle`, lose each trace's surplus of
// CPU time, so they are right on this clock alone.
MUST_CHECK bool waiting_transform(struct tree *tree, const struct query *query,
                                  struct transform_options options, struct error *err);
