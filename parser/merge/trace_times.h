// Gives each trace's own time in groups of a merged tree's nodes, one trace after the other.
#pragma once
#include "parser/merge/merged_tree.h"

struct group_time {
    uint32_t group;
    struct times total;
    struct times self; // Only with `sums_self`.
};

// Borrows the tree.
struct trace_times {
    struct group_time *items; // The groups that ran in the trace that was read last.
    size_t count;
    bool sums_self; // May be set after trace_times_init().

    // The rest is private.
    const struct tree *tree;
    struct timed_node *nodes;
    uint32_t *visited;  // The nodes that the trace has, each after its caller.
    uint32_t *position; // By group: its place in `items`, if that holds it.
};

// A `group_of` that gives each node a group of its own. The caller frees it.
MUST_CHECK uint32_t *group_each_node(const struct tree *tree, struct error *err);

// See spreads_find() for `group_of`. Call trace_times_deinit() even if this fails.
MUST_CHECK bool trace_times_init(struct trace_times *times, const struct tree *tree,
                                 const uint32_t *group_of, size_t group_count, struct error *err);
void trace_times_deinit(struct trace_times *times);

// The member must be one of the set's summed ones.
void trace_times_read(struct trace_times *times, const struct set_member *member);
