#include "parser/query/tree.h"

#include "parser/model/limits.h"
#include "parser/query/transforms.h"
#include "parser/query/weights.h"

enum { MAX_ORIGIN = (1 << 27) - 1 };

uint32_t began_before_node(const struct selection *selection, const struct index_thread *thread)
{
    // A sampler's first round finds the calls in progress; a thread that turns up later is new.
    bool in_first_round =
        thread->start_ns <= selection->first_ns + selection->index->facts.interval_ns;
    return selection->index->facts.mode == MODE_SAMPLED && in_first_round ? thread->first_stack
                                                                          : thread->start_node;
}

static void flag_path(struct tree_node *nodes, const struct index_node *shape, uint32_t node,
                      enum node_flag flag)
{
    for (; node; node = shape[node].parent)
        nodes[node].flags |= flag & 31U;
}

// Appends the thread's nodes, without times, and returns the first.
static struct tree_node *copy_shape(struct tree *tree, const struct selection *selection,
                                    size_t position)
{
    const struct index_thread *thread = selected_thread(selection, position);
    const struct index_node *shape = selection->index->nodes + thread->nodes.first;
    uint32_t first = tree->count;
    struct tree_node *nodes = tree->nodes + first;
    nodes[0] = (struct tree_node){.parent = NONE, .frame = NONE, .origin = position & MAX_ORIGIN};
    for (uint32_t i = 1; i < thread->nodes.count; i++)
        nodes[i] = (struct tree_node){.parent = first + shape[i].parent,
                                      .frame = frame_of_method(&selection->frames, shape[i].method),
                                      .origin = i & MAX_ORIGIN};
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
        flag_path(nodes, shape, began_before_node(selection, thread), FLAG_BEGAN_BEFORE);
    }
    if (!thread->end_node)
        return;
    uint64_t added_ns = stretched_ns(selection, thread, query->hide_assumed);
    nodes[thread->end_node].self.wall_ns += added_ns;
    tree->assumed.wall_ns += stretched_ns(selection, thread, false) - added_ns;
    if (query->to_ns >= thread_close_ns(selection->index, thread))
        flag_path(nodes, shape, thread->end_node, FLAG_STILL_RUNNING);
    if (added_ns && !thread->is_main) {
        tree->kept_assumed_ns += added_ns;
        flag_path(nodes, shape, thread->end_node, FLAG_ASSUMED);
    }
}

static bool allocate_nodes(struct tree *tree, const struct selection *selection, size_t first,
                           size_t end, struct error *err)
{
    size_t count = 0;
    for (size_t i = first; i < end; i++)
        count += selected_thread(selection, i)->nodes.count;
    *tree = (struct tree){0};
    if (!check_count(count, MAX_ORIGIN, "distinct call paths", err))
        return false;
    tree->nodes = allocate_unzeroed(count, sizeof *tree->nodes, err);
    return tree->nodes != NULL;
}

bool tree_init(struct tree *tree, const struct selection *selection, struct error *err)
{
    if (!allocate_nodes(tree, selection, 0, selection->threads.count, err))
        return false;
    for (size_t i = 0; i < selection->threads.count; i++) {
        const struct index_thread *thread = selected_thread(selection, i);
        struct tree_node *nodes = copy_shape(tree, selection, i);
        if (!add_weights(selection->index, thread, selection->query->from_ns,
                         selection->query->to_ns, nodes, err))
            return false;
        add_both_ends(tree, selection, thread, nodes);
    }
    // Over the whole trace, every node has a call.
    struct transform_options options = {.drops_absent = has_range(selection->query)};
    return apply_transforms(tree, selection, options, err);
}

bool tree_init_shape(struct tree *tree, const struct selection *selection, size_t thread,
                     bool keeps_nesting, struct error *err)
{
    if (!allocate_nodes(tree, selection, thread, thread + 1, err))
        return false;
    copy_shape(tree, selection, thread);
    tree->index_node_count = tree->count;
    tree->node_of = allocate(tree->count, sizeof *tree->node_of, err);
    if (!tree->node_of)
        return false;
    for (uint32_t i = 0; i < tree->count; i++)
        tree->node_of[i] = i;
    return apply_transforms(tree, selection,
                            (struct transform_options){.keeps_nesting = keeps_nesting}, err);
}

void tree_deinit(struct tree *tree)
{
    free(tree->nodes);
    free(tree->node_of);
    *tree = (struct tree){0};
}

uint64_t *tree_keys(const struct tree *tree, const struct frames *frames, struct error *err)
{
    CLEANUP(free_pointer) uint64_t *hashes = allocate(frames->count, sizeof *hashes, err);
    uint64_t *keys = hashes ? allocate(tree->count, sizeof *keys, err) : NULL;
    for (uint32_t i = 0; keys && i < tree->count; i++) {
        const struct tree_node *node = &tree->nodes[i];
        if (node->parent == NONE)
            continue;
        if (!hashes[node->frame])
            hashes[node->frame] = frame_hash(&frames->items[node->frame]);
        keys[i] = path_key(keys[node->parent], hashes[node->frame]);
    }
    return keys;
}
