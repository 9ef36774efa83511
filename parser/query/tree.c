#include "parser/query/tree.h"

#include "parser/base/cancel.h"

void tree_deinit(struct tree *tree)
{
    free(tree->nodes);
    free(tree->threads);
    free(tree->node_of);
    free(tree->waits.starts);
    free(tree->waits.packed);
    *tree = (struct tree){0};
}

// The loop goes backwards. Until it reaches a node, that node's `end` counts its descendants.
bool tree_sum_up(struct tree *tree, struct error *err)
{
    memset(tree->by_category, 0, sizeof tree->by_category);
    tree->total = (struct times){0};
    for (uint32_t i = tree->count; i--;) {
        if (!cancel_check_step(i, err))
            return false;
        struct tree_node *node = &tree->nodes[i];
        uint32_t size = node->end + 1;
        node->end = i + size;
        if (node->parent == NO_INDEX) {
            node->self = (struct times){0};
            times_add(&tree->total, node->total);
            continue;
        }
        const struct frame *frame = &tree->frames->items[node->frame];
        times_add(&tree->by_category[frame->category], node->self);
        times_add(&node->total, node->self);
        struct tree_node *parent = &tree->nodes[node->parent];
        times_add(&parent->total, node->total);
        parent->end += size;
        if (frame->matches || node->flags & FLAG_HOLDS_MATCH) {
            node->flags |= FLAG_HOLDS_MATCH;
            parent->flags |= FLAG_HOLDS_MATCH;
        }
    }
    return true;
}

void tree_renumber_index_nodes(struct tree *tree, const uint32_t *new_numbers)
{
    for (uint32_t i = 0; i < tree->index_node_count; i++)
        if (tree->node_of[i] != NO_INDEX)
            tree->node_of[i] = new_numbers[tree->node_of[i]];
}

bool tree_reorder(struct tree *tree, struct error *err)
{
    CLEANUP(free_pointer) uint32_t *places = allocate(tree->count, sizeof *places, err);
    struct tree_node *ordered = places ? allocate(tree->count, sizeof *ordered, err) : NULL;
    if (!ordered)
        return false;
    // tree_sum_up() left each node's size in `end`. In `ordered`, that field is the next child's
    // place.
    uint32_t next_root = 0;
    for (uint32_t i = 0; i < tree->count; i++) {
        if (!cancel_check_step(i, err)) {
            free(ordered);
            return false;
        }
        struct tree_node node = tree->nodes[i];
        uint32_t size = node.end - i;
        node.parent = node.parent == NO_INDEX ? NO_INDEX : places[node.parent];
        uint32_t *next_place = node.parent == NO_INDEX ? &next_root : &ordered[node.parent].end;
        places[i] = *next_place;
        *next_place += size;
        node.end = places[i] + 1;
        ordered[places[i]] = node;
    }
    free(tree->nodes);
    tree->nodes = ordered;
    tree_renumber_index_nodes(tree, places);
    for (uint32_t i = 0; i < tree->count && cancel_allows_step(i); i++)
        tree_node_clear_sums(&ordered[i]);
    return cancel_check(err) && tree_sum_up(tree, err);
}

uint64_t *tree_keys(const struct tree *tree, struct error *err)
{
    const struct frames *frames = tree->frames;
    CLEANUP(free_pointer) uint64_t *hashes = allocate(frames->count, sizeof *hashes, err);
    uint64_t *keys = hashes ? allocate(tree->count, sizeof *keys, err) : NULL;
    for (uint32_t i = 0; keys && i < tree->count; i++) {
        if (!cancel_check_step(i, err)) {
            free(keys);
            return NULL;
        }
        const struct tree_node *node = &tree->nodes[i];
        if (node->parent == NO_INDEX)
            continue;
        if (!hashes[node->frame])
            hashes[node->frame] = frame_hash(&frames->items[node->frame]);
        keys[i] = path_key(keys[node->parent], hashes[node->frame]);
    }
    return keys;
}
