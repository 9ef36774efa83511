#include "parser/merge/trace_times.h"

struct timed_node {
    struct times total;
    uint32_t parent;
    uint32_t group : 30;       // Plus one; 0 for none.
    uint32_t is_outermost : 1; // It has a group, and is no call inside another of that group.
    uint32_t is_visited : 1;
};

uint32_t *group_each_node(const struct tree *tree, struct error *err)
{
    uint32_t *group_of = allocate(tree->count, sizeof *group_of, err);
    for (uint32_t i = 0; group_of && i < tree->count; i++)
        group_of[i] = i;
    return group_of;
}

bool trace_times_init(struct trace_times *times, const struct tree *tree, const uint32_t *group_of,
                      size_t group_count, struct error *err)
{
    *times = (struct trace_times){.tree = tree};
    CLEANUP(free_pointer)
    uint32_t *counted_until = allocate(group_count, sizeof *counted_until, err);
    if (!counted_until || !(times->items = allocate(group_count, sizeof *times->items, err)) ||
        !(times->position = allocate(group_count, sizeof *times->position, err)) ||
        !(times->nodes = allocate(tree->count, sizeof *times->nodes, err)) ||
        !(times->visited = allocate(tree->count, sizeof *times->visited, err)))
        return false;
    for (uint32_t i = 0; i < tree->count; i++) {
        const uint32_t group = group_of[i];
        times->nodes[i].parent = tree->nodes[i].parent;
        times->nodes[i].group = (group + 1) & INT32_MAX >> 1;
        if (group == NO_INDEX || i < counted_until[group])
            continue;
        counted_until[group] = tree->nodes[i].end;
        times->nodes[i].is_outermost = true;
    }
    return true;
}

void trace_times_deinit(struct trace_times *times)
{
    free(times->items);
    free(times->position);
    free(times->nodes);
    free(times->visited);
}

static struct group_time *time_of_group(struct trace_times *times, uint32_t group)
{
    uint32_t *position = &times->position[group];
    if (*position >= times->count || times->items[*position].group != group) {
        *position = (uint32_t)times->count++;
        times->items[*position] = (struct group_time){.group = group};
    }
    return &times->items[*position];
}

// A transform gives a path's time to its own node or to that of a caller. So the nodes that the
// trace reaches include all of their callers, and reach each caller first.
void trace_times_read(struct trace_times *times, const struct set_member *member)
{
    size_t visited_count = 0;
    times->count = 0;
    for (struct member_reader reader = set_member_read(member); set_member_next_node(&reader);) {
        const uint32_t number = times->tree->node_of[reader.node.path];
        if (number == NO_INDEX)
            continue;
        struct timed_node *node = &times->nodes[number];
        if (!node->is_visited)
            times->visited[visited_count++] = number;
        node->is_visited = true;
        if (node->parent == NO_INDEX) // What a transform gives to a root has left the tree.
            continue;
        times_add(&node->total, reader.node.self);
        if (times->sums_self && node->group)
            times_add(&time_of_group(times, node->group - 1U)->self, reader.node.self);
    }
    while (visited_count) {
        struct timed_node *node = &times->nodes[times->visited[--visited_count]];
        if (node->parent != NO_INDEX)
            times_add(&times->nodes[node->parent].total, node->total);
        if (node->is_outermost)
            times_add(&time_of_group(times, node->group - 1U)->total, node->total);
        node->total = (struct times){0};
        node->is_visited = false;
    }
}
