// Builds the call tree of a selection from its index, with the filters and transforms applied.
#pragma once
#include "parser/query/selection.h"

// The selected threads over the selected range. The tree borrows from the selection. Call
// tree_deinit() even if this fails.
MUST_CHECK bool tree_init(struct tree *tree, const struct selection *selection, struct error *err);

// One selected thread's call paths without times, for replaying its timeline. `keeps_nesting`
// leaves each call inside its caller, at the price of folding recursion less.
MUST_CHECK bool tree_init_shape(struct tree *tree, const struct selection *selection, size_t thread,
                                bool keeps_nesting, struct error *err);

// The deepest of the thread's calls that began before the recording, or 0.
uint32_t selection_began_before_node(const struct selection *selection,
                                     const struct index_thread *thread);
