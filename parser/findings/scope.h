// One thread over one range, with its tree: what every part of the findings works on.
#pragma once
#include "parser/findings/findings.h"

// It points into itself, so it must not be moved.
struct scope {
    struct query query;         // Without filters, so each node of the tree is one of the index.
    struct selection selection; // Borrows all that it holds.
    struct tree tree;
};

// Call scope_deinit() even if this fails.
MUST_CHECK bool scope_init(struct scope *scope, const struct selection *selection, uint64_t from_ns,
                           uint64_t to_ns, struct error *err);
void scope_deinit(struct scope *scope);

static inline const struct frame *frame_at(const struct scope *scope, uint32_t node)
{
    return &scope->selection.frames.items[scope->tree.nodes[node].frame];
}

// For each frame, whether one of the patterns matches it. The caller frees it.
MUST_CHECK bool *frames_matching(const struct scope *scope, const char *const *patterns,
                                 struct error *err);

// The first node of the tree from `node` on that has such a frame, or the number of nodes. Going on
// from the `end` of each visits the outermost matches.
uint32_t next_match(const struct scope *scope, const bool *is_match, uint32_t node);

// Watches all calls of the methods. Call watch_deinit() even if this fails.
MUST_CHECK bool watch_methods(struct watch *watch, const struct scope *scope,
                              const char *const *patterns, struct error *err);

// The stack of a node of the tree, over the whole range.
MUST_CHECK bool place_of(const struct scope *scope, uint32_t node, struct place *place_out,
                         struct error *err);
