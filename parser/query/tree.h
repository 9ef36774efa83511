// The call tree that all method tables, flame graphs and tree exports are made from. It does not
// know where it came from: one trace (selection_tree.h), or many merged (tree_merge.h).
//
// Each thread has a root, and its nodes follow in depth-first order. Siblings can have the same
// frame. A flame graph merges them, but only as deep as it shows the tree.
#pragma once
#include "parser/base/numbers.h"
#include "parser/query/frames.h"

struct times {
    uint64_t wall_ns;
    uint64_t cpu_ns;
};

static inline uint64_t times_on_clock(enum clock_kind clock, struct times times)
{
    if (clock == CLOCK_WAITING)
        return saturating_sub(times.wall_ns, times.cpu_ns);
    return clock == CLOCK_CPU ? times.cpu_ns : times.wall_ns;
}

static inline void times_add(struct times *sum, struct times times)
{
    sum->wall_ns += times.wall_ns;
    sum->cpu_ns += times.cpu_ns;
}

enum { MAX_TREE_NODES = (1 << 27) - 1 };

enum node_flag {
    FLAG_BEGAN_BEFORE = 1,
    FLAG_STILL_RUNNING = 2,
    FLAG_ASSUMED = 4,
    FLAG_FOLDABLE = 8, // Only in a flame graph.
    FLAG_HOLDS_MATCH = 16,
};

struct tree_node {
    uint32_t parent; // NO_INDEX for a root.
    uint32_t end;    // One past its last descendant.
    uint32_t frame;  // NO_INDEX for a root.
    // For a root, its place in `threads`. For another node, its number where it came from: among
    // its thread's index nodes, or among the merged paths.
    uint32_t origin : 27;
    uint32_t flags : 5;
    uint64_t calls;
    struct times self; // Zero for a root: time with an empty stack belongs to no method.
    struct times total;
};

struct tree_thread {
    const char *name; // Borrowed.
    bool is_main;
};

// How a tree's numbers were measured.
struct tree_timing {
    enum clock_kind clock; // The one to show. Never CLOCK_DEFAULT.
    enum trace_mode mode;
    bool has_wall;
    bool has_cpu;
    uint64_t interval_ns; // Of the sampler, or 0.
    uint64_t end_ns;      // Of the selected range, or of the trace if that comes first.
};

// Each trace's wall time less its CPU time in each node of a merged set's tree; see surplus.h.
struct trace_waits {
    size_t *starts; // By node, and one more: its place in `packed`. NULL if no trace has a surplus.
    char *packed;
    size_t trace_count;
};

struct tree {
    struct tree_node *nodes;
    uint32_t count;
    const struct frames *frames; // Borrowed.
    struct tree_thread *threads; // Owned. A thread's shape has none.
    uint32_t thread_count;
    struct tree_timing timing;
    const struct merged_tree *merged; // The view of a merged set that it belongs to, or NULL.
    struct trace_waits waits;         // Owned. Only where tree_sums_waiting().

    // Only in a thread's shape and in a merged set's tree. For each of its index nodes or merged
    // paths, the node that took over its time; NO_INDEX if that was dropped.
    uint32_t *node_of;
    uint32_t index_node_count;

    struct times total;
    uint64_t kept_assumed_ns; // The wall time that is assumed, before any other filter.
    struct times assumed;     // What was left out, and why.
    struct times idle;
    struct times filtered;
    struct times by_category[CATEGORY_COUNT]; // Self time before the filter by category.
};

void tree_deinit(struct tree *tree);

// Clears what tree_sum_up() fills in.
static inline void tree_node_clear_sums(struct tree_node *node)
{
    node->end = 0;
    node->total = (struct times){0};
    node->flags &= ~(unsigned)FLAG_HOLDS_MATCH & 31U;
}

// Gives each node its `end`, its total and FLAG_HOLDS_MATCH, which must all be clear, and the tree
// its `total` and `by_category`.
MUST_CHECK bool tree_sum_up(struct tree *tree, struct error *err);

// Puts a summed-up tree into depth-first order. Its parents must come before their children.
MUST_CHECK bool tree_reorder(struct tree *tree, struct error *err);

// Updates `node_of` after the nodes got new numbers.
void tree_renumber_index_nodes(struct tree *tree, const uint32_t *new_numbers);

// Each node's path key, 0 for a root. The caller frees it.
MUST_CHECK uint64_t *tree_keys(const struct tree *tree, struct error *err);

// The time on the tree's clock.
static inline uint64_t tree_ns(const struct tree *tree, struct times times)
{
    return times_on_clock(tree->timing.clock, times);
}

// Whether it shows waiting time that is summed over many traces.
static inline bool tree_sums_waiting(const struct tree *tree)
{
    return tree->merged && tree->timing.clock == CLOCK_WAITING;
}

static inline bool tree_has_calls(const struct tree *tree)
{
    return tree->timing.mode != MODE_SAMPLED;
}
