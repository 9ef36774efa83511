// One thread over one range, with its tree: what every part of the findings works on.
#pragma once
#include "parser/index/system.h"
#include "parser/query/selection_tree.h"

// A range and a stack, for a link into the viewer.
struct place {
    uint64_t from_ns;
    uint64_t to_ns;
    uint64_t key; // Of the stack's path without idle frames, which the viewer hides; 0 for none.
    uint32_t thread_id; // 0 for the selection's first thread.
};

// It points into itself, so it must not be moved.
struct scope {
    struct query query;         // Without filters, so each node of the tree is one of the index.
    struct selection selection; // Borrows all that it holds.
    uint32_t thread;            // The only one of `selection`.
    struct tree tree;
};

// Call scope_deinit() even if this fails.
MUST_CHECK bool scope_init(struct scope *scope, const struct selection *selection, uint64_t from_ns,
                           uint64_t to_ns, struct error *err);

// The same for another thread, given by its place among the index's threads.
MUST_CHECK bool scope_init_thread(struct scope *scope, const struct selection *selection,
                                  uint32_t thread, uint64_t from_ns, uint64_t to_ns,
                                  struct error *err);
void scope_deinit(struct scope *scope);

static inline const struct frame *scope_frame(const struct scope *scope, uint32_t node)
{
    return &scope->selection.frames.items[scope->tree.nodes[node].frame];
}

// Whether the first thread's time can be split into the scheduler's states. A sample's stack is
// known only for an instant, so its time cannot.
static inline bool selection_has_states(const struct selection *selection)
{
    return selection_has_calls(selection) &&
           index_has_states(selection->index, selection_thread(selection, 0)->id);
}

// The stack of a node of the tree, over the whole range.
MUST_CHECK bool scope_place(const struct scope *scope, uint32_t node, struct place *place_out,
                            struct error *err);
