// The exact calls and self times of a thread's nodes in a range of time.
//
// A long range is the difference of two checkpoints, corrected by replaying the blocks between
// each checkpoint and its end of the range. So the cost depends on the size of the tree, and not on
// the length of the trace.
#pragma once
#include "parser/query/selection.h"

// Adds what was recorded in [from_ns, to_ns) to `calls` and `self` of `nodes`, which are numbered
// as the thread's index nodes. A span of time that the range cuts gives its CPU time in proportion.
MUST_CHECK bool weights_add(const struct index *index, const struct index_thread *thread,
                            uint64_t from_ns, uint64_t to_ns, struct tree_node *nodes,
                            struct error *err);
