#include "parser/model/call_tree.h"

#include "parser/base/cancel.h"

bool call_tree_init(struct call_tree *tree, struct error *err)
{
    *tree = (struct call_tree){0};
    return table_init(&tree->children, err) &&
           array_push(&tree->nodes, err, (struct call_node){.parent = NO_INDEX});
}

void call_tree_deinit(struct call_tree *tree)
{
    free(tree->nodes.items);
    free(tree->counted_path.items);
    table_deinit(&tree->children);
    id_map_deinit(&tree->open_counts);
    *tree = (struct call_tree){0};
}

uint32_t call_tree_find(const struct call_tree *tree, uint32_t parent, uint64_t method_id)
{
    const struct call_node *nodes = tree->nodes.items;
    uint32_t node = nodes[parent].first_listed_child;
    for (unsigned left = nodes[parent].listed_count; left;
         left--, node = nodes[node].next_listed_sibling)
        if (nodes[node].method_id == method_id)
            return node;
    if (nodes[parent].listed_count < MAX_LISTED_CHILDREN)
        return NO_INDEX;
    struct probe probe =
        table_probe(&tree->children, table_hash_pair(&tree->children, method_id, parent));
    while ((node = probe_next(&probe)) != NO_INDEX)
        if (nodes[node].method_id == method_id && nodes[node].parent == parent)
            break;
    return node;
}

static bool register_child(struct call_tree *tree, uint32_t node, struct error *err)
{
    struct call_node *child = &tree->nodes.items[node];
    struct call_node *parent = &tree->nodes.items[child->parent];
    if (parent->listed_count < MAX_LISTED_CHILDREN) {
        child->next_listed_sibling = parent->first_listed_child;
        parent->first_listed_child = node;
        parent->listed_count++;
        return true;
    }
    uint32_t hash = table_hash_pair(&tree->children, child->method_id, child->parent);
    return table_insert(&tree->children, hash, node, err);
}

bool call_tree_add_child(struct call_tree *tree, uint32_t parent, uint64_t method_id,
                         struct error *err)
{
    return array_push(&tree->nodes, err,
                      (struct call_node){.method_id = method_id, .parent = parent}) &&
           register_child(tree, (uint32_t)tree->nodes.count - 1, err);
}

// Takes frames off the counted path until it ends with `node`; all of them if it is not there.
static bool uncount_down_to(struct call_tree *tree, uint32_t node, struct error *err)
{
    while (tree->counted_path.count &&
           tree->counted_path.items[tree->counted_path.count - 1] != node) {
        struct call_node *frame =
            &tree->nodes.items[tree->counted_path.items[--tree->counted_path.count]];
        uint32_t *count = id_map_at(&tree->open_counts, frame->method_id, 0, err);
        if (!count)
            return false;
        --*count;
        frame->is_counted_open = false;
    }
    return true;
}

bool call_tree_add_root(struct call_tree *tree, uint32_t root, uint64_t method_id,
                        struct error *err)
{
    if (!uncount_down_to(tree, NO_INDEX, err) ||
        !array_push(&tree->nodes, err, (struct call_node){.parent = NO_INDEX}))
        return false;
    tree->nodes.items[root].method_id = method_id;
    tree->nodes.items[root].parent = (uint32_t)tree->nodes.count - 1;
    return register_child(tree, root, err);
}

// Updates the counted path and its counts so that the path ends at `node`.
static bool count_path(struct call_tree *tree, uint32_t node, struct error *err)
{
    struct call_node *nodes = tree->nodes.items;
    uint32_t shared = node;
    size_t added = 0;
    for (; nodes[shared].parent != NO_INDEX && !nodes[shared].is_counted_open;
         shared = nodes[shared].parent)
        added++;
    if (!uncount_down_to(tree, shared, err) || !array_reserve(&tree->counted_path, added, err))
        return false;
    tree->counted_path.count += added;
    for (size_t at = tree->counted_path.count; node != shared; node = nodes[node].parent) {
        uint32_t *count = id_map_at(&tree->open_counts, nodes[node].method_id, 0, err);
        if (!count)
            return false;
        ++*count;
        nodes[node].is_counted_open = true;
        tree->counted_path.items[--at] = node;
    }
    return true;
}

bool call_tree_is_open(struct call_tree *tree, uint32_t node, uint64_t method_id, bool *answer_out,
                       struct error *err)
{
    if (!count_path(tree, node, err))
        return false;
    uint32_t count = id_map_get(&tree->open_counts, method_id);
    *answer_out = count != NO_INDEX && count > 0;
    return true;
}

// A node's entry in `sizes` is the size of its subtree until it is placed, and from then on the
// position for its next child.
static void place_node(uint32_t node, uint32_t parent, uint32_t *sizes, uint32_t *positions)
{
    positions[node] = parent == NO_INDEX ? 0 : sizes[parent];
    if (parent != NO_INDEX)
        sizes[parent] += sizes[node];
    sizes[node] = positions[node] + 1;
}

bool call_tree_preorder(const struct call_tree *tree, uint32_t *positions_out, struct error *err)
{
    uint32_t count = (uint32_t)tree->nodes.count;
    CLEANUP(free_pointer) uint32_t *parents = allocate(count, sizeof *parents, err);
    CLEANUP(free_pointer) uint32_t *sizes = allocate(count, sizeof *sizes, err);
    if (!parents || !sizes)
        return false;

    // Only a node that once was the root comes before its parent.
    for (uint32_t node = count; node--;) {
        if (!cancel_check_step(node, err))
            return false;
        parents[node] = tree->nodes.items[node].parent;
        sizes[node]++;
        if (parents[node] < node)
            sizes[parents[node]] += sizes[node];
    }
    for (uint32_t node = 0; parents[node] != NO_INDEX; node = parents[node])
        sizes[parents[node]] += sizes[node];

    for (uint32_t node = count; node--;)
        if (parents[node] > node)
            place_node(node, parents[node], sizes, positions_out);
    for (uint32_t node = 0; node < count; node++) {
        if (!cancel_check_step(node, err))
            return false;
        if (parents[node] < node)
            place_node(node, parents[node], sizes, positions_out);
    }
    return true;
}
