// The call tree of a selection, with its filters and transforms applied. All tables, flame graphs
// and exports are made from it.
//
// Each thread has a root, and its nodes follow in depth-first order. Siblings can have the same
// frame: whoever shows the tree merges them, and only as far as is shown.
#pragma once
#include "parser/query/selection.h"

enum node_flag {
    FLAG_BEGAN_BEFORE = 1,
    FLAG_STILL_RUNNING = 2,
    FLAG_ASSUMED = 4,
    FLAG_FOLDABLE = 8, // Only in a flame graph.
    FLAG_HOLDS_MATCH = 16,
};

struct tree_node {
    uint32_t parent; // NONE for a root.
    uint32_t end;    // One past its last descendant.
    uint32_t frame;  // NONE for a root.
    // Its number in its thread's index nodes; a root's place in the selection.
    uint32_t origin : 27;
    uint32_t flags : 5;
    uint64_t calls;
    struct times self; // Zero for a root: time with an empty stack belongs to no method.
    struct times total;
};

struct tree {
    struct tree_node *nodes;
    uint32_t count;
    // Only in a thread's shape. For each of its index nodes, the node that took over its time;
    // NONE if that was dropped.
    uint32_t *node_of;
    uint32_t index_node_count;

    struct times total;
    uint64_t kept_assumed_ns; // The wall time that is assumed, before any other filter.
    struct times assumed;     // What was left out, and why.
    struct times idle;
    struct times filtered;
    struct times by_category[CATEGORY_COUNT]; // Self time before the filter by category.
};

// The selected threads over the selected range. Call tree_deinit() even if this fails.
MUST_CHECK bool tree_init(struct tree *tree, const struct selection *selection, struct error *err);

// One selected thread's whole shape without times, for those who replay its timeline.
// `keeps_nesting` leaves each call inside its caller, at the price of folding recursion less.
MUST_CHECK bool tree_init_shape(struct tree *tree, const struct selection *selection, size_t thread,
                                bool keeps_nesting, struct error *err);
void tree_deinit(struct tree *tree);

// Each node's path key, 0 for a root. The caller frees it.
MUST_CHECK uint64_t *tree_keys(const struct tree *tree, const struct frames *frames,
                               struct error *err);

// The deepest of the thread's calls that began before the recording, or 0.
uint32_t began_before_node(const struct selection *selection, const struct index_thread *thread);
