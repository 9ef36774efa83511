// A method can be in several source files across a set, as when its class was ported to Kotlin. It
// is shown with the most common one, whichever trace came first and whichever have left since.
#pragma once
#include "parser/merge/merged_set.h"

// Fills the member's `other_files`. `paths` has the merged path of each of the tree's nodes.
MUST_CHECK bool common_files_note(struct tree_merge *merge, struct set_member *member,
                                  const struct tree *tree, const uint32_t *paths,
                                  struct error *err);

// `frames` are those of the finished set's merge.
MUST_CHECK bool common_files_choose(struct frames *frames, const struct merged_set *set,
                                    struct error *err);
