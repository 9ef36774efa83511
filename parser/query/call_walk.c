#include "parser/query/call_walk.h"

bool call_walk_init(struct call_walk *walk, const struct selection *selection, size_t thread,
                    struct error *err)
{
    *walk = (struct call_walk){0};
    span_walk_init(&walk->spans, selection, selection_thread(selection, thread));
    walk->spans.includes_instants = true;
    return tree_init_shape(&walk->shape, selection, thread, false, err) &&
           array_reserve(&walk->to_open, walk->shape.count, err);
}

void call_walk_deinit(struct call_walk *walk)
{
    tree_deinit(&walk->shape);
    free(walk->to_open.items);
}

static bool holds(const struct tree_node *nodes, uint32_t ancestor, uint32_t node)
{
    return ancestor <= node && node < nodes[ancestor].end;
}

// Adds the current span's time, and makes the next span's stack the target. False at the end.
static bool advance(struct call_walk *walk)
{
    const struct selection *selection = walk->spans.selection;
    walk->at_ns += span_weight_ns(selection, &walk->span);
    walk->cpu_ns += walk->span.cpu_ns;
    walk->span = (struct stack_span){0};
    bool has_span = span_walk_next(&walk->spans, &walk->span);
    if (!walk->has_started && selection_is_on_axis(selection))
        walk->at_ns = walk->span.start_ns;
    walk->has_started = true;
    uint32_t target = walk->shape.node_of[walk->span.node];
    walk->target = target == NO_INDEX ? 0 : target;
    // A stack that takes no time may end calls but not begin them, because other tools misorder a
    // call that opens and closes at the same time.
    if (!span_weight_ns(selection, &walk->span)) {
        uint32_t shared = walk->node;
        while (!holds(walk->shape.nodes, shared, walk->target))
            shared = walk->shape.nodes[shared].parent;
        walk->target = shared;
    }
    return has_span || walk->node;
}

bool call_walk_next(struct call_walk *walk, struct call_edge *edge_out)
{
    const struct tree_node *nodes = walk->shape.nodes;
    while (walk->node == walk->target)
        if (!advance(walk))
            return false;
    bool opens = holds(nodes, walk->node, walk->target);
    if (opens && !walk->to_open.count)
        for (uint32_t node = walk->target; node != walk->node; node = nodes[node].parent)
            walk->to_open.items[walk->to_open.count++] = node;
    uint32_t changed = opens ? walk->to_open.items[--walk->to_open.count] : walk->node;
    walk->node = opens ? changed : nodes[changed].parent;
    *edge_out = (struct call_edge){opens, nodes[changed].frame, walk->at_ns, walk->cpu_ns};
    return true;
}
