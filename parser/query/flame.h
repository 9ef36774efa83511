// Merges a tree into a flame graph, top-down or bottom-up, going only as deep as a view can show.
#pragma once
#include "parser/query/surplus.h"

enum flame_node_kind {
    FLAME_METHOD,
    FLAME_THREAD,
    FLAME_BLOCK, // Siblings too narrow to show.
};

struct flame_node {
    enum flame_node_kind kind;
    uint32_t frame;  // For a thread, its place in the tree's `threads`.
    uint32_t parent; // NO_INDEX in the first row of the view.
    uint32_t depth;
    uint32_t children; // How many it has, shown or not; for a block, how many it merges.
    uint32_t flags;
    uint32_t origin; // Of the first tree node that a method's box stands for.
    uint64_t key;
    uint64_t start_ns; // Its place on the x axis.
    uint64_t width_ns;
    uint64_t calls;
    struct times self;
    struct times total;
    uint64_t self_surplus_ns; // See surplus.h.
    uint64_t total_surplus_ns;
};

static inline uint64_t flame_node_self_ns(const struct tree *tree, const struct flame_node *node)
{
    return tree_summed_ns(tree, node->self, node->self_surplus_ns);
}

static inline uint64_t flame_node_total_ns(const struct tree *tree, const struct flame_node *node)
{
    return tree_summed_ns(tree, node->total, node->total_surplus_ns);
}

struct flame_view {
    uint64_t left_ns;
    uint64_t right_ns;
    uint64_t min_ns; // Narrower nodes merge into blocks.
    uint64_t top_row;
    uint64_t row_count;
    size_t max_nodes;     // Building stops with `is_full` beyond this; 0 for no limit.
    bool has_thread_rows; // Keeps threads apart, under a row of their own. Implies top-down.
    bool is_table;        // Shows the first row and the children of open nodes, and no blocks.
};

// Every node, top-down under its thread, as exports want them.
#define WHOLE_FLAME                                                                                \
    ((struct flame_view){.right_ns = END_OF_TIME, .row_count = UINT32_MAX, .has_thread_rows = true})

struct flame {
    ARRAY(struct flame_node) nodes; // Depth first, the heaviest child first.
    uint64_t total_ns;              // The length of the x axis.
    uint32_t selected;              // Or NO_INDEX.
    bool is_deeper;
    bool is_full;
};

// Uses the query's `inverted`, `callers_of`, `selected_key` and `open_keys`.
// Call flame_deinit() even if this fails.
MUST_CHECK bool flame_init(struct flame *flame, const struct tree *tree, const struct query *query,
                           struct flame_view view, struct error *err);
void flame_deinit(struct flame *flame);

// The length of the x axis that flame_init() will give.
MUST_CHECK bool flame_total(const struct tree *tree, const struct query *query,
                            uint64_t *total_ns_out, struct error *err);

// Of a method or a thread.
static inline const char *flame_node_name(const struct tree *tree, const struct flame_node *node)
{
    return node->kind == FLAME_THREAD ? tree->threads[node->frame].name
                                      : tree->frames->items[node->frame].name;
}

static inline bool is_bottom_up(const struct query *query)
{
    return query->inverted || query->callers_of;
}
