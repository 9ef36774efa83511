#include "parser/query/selection_tree.h"

#include "parser/base/cancel.h"
#include "parser/model/limits.h"
#include "parser/query/transforms.h"
#include "parser/query/weights.h"

uint32_t selection_began_before_node(const struct selection *selection,
                                     const struct index_thread *thread)
{
    // A sampler's first round finds the calls in progress; a thread that turns up later is new.
    bool in_first_round =
        thread->start_ns <= selection->first_ns + selection->index->metadata.interval_ns;
    return selection->index->metadata.mode == MODE_SAMPLED && in_first_round ? thread->first_stack
                                                                             : thread->start_node;
}

static void flag_path(struct tree_node *nodes, const struct index_node *shape, uint32_t node,
                      enum node_flag flag)
{
    for (; node; node = shape[node].parent)
        nodes[node].flags |= flag & 31U;
}

// Appends the thread's nodes, without times, and returns the first; NULL on failure.
static struct tree_node *copy_shape(struct tree *tree, const struct selection *selection,
                                    size_t position, struct error *err)
{
    const struct index_thread *thread = selection_thread(selection, position);
    const struct index_node *shape = selection->index->nodes + thread->nodes.first;
    uint32_t first = tree->count;
    struct tree_node *nodes = tree->nodes + first;
    nodes[0] = (struct tree_node){
        .parent = NO_INDEX, .frame = NO_INDEX, .origin = position & MAX_TREE_NODES};
    for (uint32_t i = 1; i < thread->nodes.count; i++) {
        if (!cancel_check_step(first + i, err))
            return NULL;
        nodes[i] = (struct tree_node){.parent = first + shape[i].parent,
                                      .frame = frame_of_method(&selection->frames, shape[i].method),
                                      .origin = i & MAX_TREE_NODES};
    }
    tree->count += thread->nodes.count;
    return nodes;
}

// Adds what lies outside the records: calls that began before them, and time after them.
static void add_both_ends(struct tree *tree, const struct selection *selection,
                          const struct index_thread *thread, struct tree_node *nodes)
{
    const struct query *query = selection->query;
    const struct index_node *shape = selection->index->nodes + thread->nodes.first;
    if (query->from_ns <= thread->start_ns && thread->start_ns < query->to_ns) {
        for (uint32_t node = thread->start_node; node; node = shape[node].parent)
            nodes[node].calls++;
        flag_path(nodes, shape, selection_began_before_node(selection, thread), FLAG_BEGAN_BEFORE);
    }
    if (!thread->end_node || thread->fate == FATE_ENDED)
        return;
    uint64_t added_ns = selection_counted_tail_ns(selection, thread);
    nodes[thread->end_node].self.wall_ns += added_ns;
    if (query->to_ns >= thread_close_ns(selection->index, thread))
        flag_path(nodes, shape, thread->end_node, FLAG_STILL_RUNNING);
    if (!selection_is_tail_assumed(selection, thread))
        return;
    tree->assumed.wall_ns += selection_tail_in_range_ns(selection, thread) - added_ns;
    if (added_ns) {
        tree->kept_assumed_ns += added_ns;
        flag_path(nodes, shape, thread->end_node, FLAG_ASSUMED);
    }
}

static bool allocate_nodes(struct tree *tree, const struct selection *selection, size_t first,
                           size_t end, struct error *err)
{
    size_t count = 0;
    for (size_t i = first; i < end; i++)
        count += selection_thread(selection, i)->nodes.count;
    *tree = (struct tree){.frames = &selection->frames,
                          .timing = {.clock = selection->clock,
                                     .mode = selection->mode,
                                     .has_wall = selection->index->metadata.has_wall,
                                     .has_cpu = selection->index->metadata.has_cpu,
                                     .interval_ns = selection->interval_ns,
                                     .end_ns = selection_end_ns(selection)}};
    if (!limit_check_count(count, MAX_TREE_NODES, "distinct call paths", err))
        return false;
    tree->nodes = allocate_unzeroed(count, sizeof *tree->nodes, err);
    return tree->nodes != NULL;
}

bool tree_init(struct tree *tree, const struct selection *selection, struct error *err)
{
    if (!allocate_nodes(tree, selection, 0, selection->threads.count, err) ||
        !(tree->threads = allocate(selection->threads.count, sizeof *tree->threads, err)))
        return false;
    for (size_t i = 0; i < selection->threads.count; i++) {
        const struct index_thread *thread = selection_thread(selection, i);
        tree->threads[tree->thread_count++] =
            (struct tree_thread){selection_thread_name(selection, thread), thread->is_main};
        struct tree_node *nodes = copy_shape(tree, selection, i, err);
        if (nodes == NULL || !weights_add(selection->index, thread, selection->query->from_ns,
                                          selection->query->to_ns, nodes, err))
            return false;
        add_both_ends(tree, selection, thread, nodes);
    }
    // Over the whole trace, every node has a call.
    struct transform_options options = {.named_frames = selection->transform_frames.items,
                                        .drops_absent = query_has_range(selection->query)};
    return tree_transform(tree, selection->query, options, err);
}

bool tree_init_shape(struct tree *tree, const struct selection *selection, size_t thread,
                     bool keeps_nesting, struct error *err)
{
    if (!allocate_nodes(tree, selection, thread, thread + 1, err) ||
        !copy_shape(tree, selection, thread, err))
        return false;
    tree->index_node_count = tree->count;
    tree->node_of = allocate(tree->count, sizeof *tree->node_of, err);
    if (!tree->node_of)
        return false;
    for (uint32_t i = 0; i < tree->count; i++)
        tree->node_of[i] = i;
    return tree_transform(
        tree, selection->query,
        (struct transform_options){.named_frames = selection->transform_frames.items,
                                   .keeps_nesting = keeps_nesting},
        err);
}
