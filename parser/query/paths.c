#include "parser/query/paths.h"

#include "parser/base/cancel.h"
#include "parser/base/sort.h"

// A bottom-up key that is in no path is looked for along every stack, which costs the square of the
// depth. After this many steps it counts as absent.
#define MAX_STEPS UINT64_C(100000000)

static bool add_mark(struct id_map *marks, uint64_t key, uint32_t mark, struct error *err)
{
    if (!key) // The root's, and that of a box whose key was not needed.
        return true;
    uint32_t *value = id_map_at(marks, key, 0, err);
    if (value)
        *value |= mark;
    return value != NULL;
}

static bool mark_ancestors_top_down(const struct tree *tree, struct id_map *marks,
                                    struct error *err)
{
    CLEANUP(free_pointer) uint64_t *keys = tree_keys(tree, err);
    for (uint32_t i = tree->count; keys && i--;) {
        if (!cancel_check_step(i, err))
            return false;
        uint32_t mark = keys[i] ? id_map_get(marks, keys[i]) : NO_INDEX;
        if (mark != NO_INDEX &&
            !add_mark(marks, keys[tree->nodes[i].parent], mark | MARK_OPEN, err))
            return false;
    }
    return keys != NULL;
}

// A bottom-up path: the frames from `first` up to `last`.
struct walk {
    uint32_t first;
    uint32_t last;
    uint64_t key;
};

static struct walk walk_start(const struct tree *tree, uint32_t node)
{
    const struct frame *frame = &tree->frames->items[tree->nodes[node].frame];
    return (struct walk){node, node, path_key(BOTTOM_UP_KEY, frame_hash(frame))};
}

// False at the top of the stack.
static bool walk_up(const struct tree *tree, struct walk *walk)
{
    walk->last = tree->nodes[walk->last].parent;
    uint32_t frame = tree->nodes[walk->last].frame;
    if (frame != NO_INDEX)
        walk->key = path_key(walk->key, frame_hash(&tree->frames->items[frame]));
    return frame != NO_INDEX;
}

static bool mark_walk(const struct tree *tree, struct walk whole, struct id_map *marks,
                      struct error *err)
{
    uint32_t mark = id_map_get(marks, whole.key) | MARK_OPEN;
    for (struct walk walk = walk_start(tree, whole.first); walk.last != whole.last;
         walk_up(tree, &walk))
        if (!add_mark(marks, walk.key, mark, err))
            return false;
    return true;
}

// One from each call. `*count` counts them.
static bool start_walks(const struct tree *tree, struct walk *walks, size_t *count,
                        struct error *err)
{
    for (uint32_t i = 0; i < tree->count; i++) {
        if (!cancel_check_step(i, err))
            return false;
        if (tree->nodes[i].frame != NO_INDEX)
            walks[(*count)++] = walk_start(tree, i);
    }
    return true;
}

// All walks go up together, a row at a time, since the keys that are looked for are mostly near.
static bool mark_ancestors_bottom_up(const struct tree *tree, struct id_map *marks,
                                     struct error *err)
{
    CLEANUP(id_map_deinit) struct id_map is_missing = {0};
    size_t missing_count = marks->entries.count;
    for (size_t i = 0; i < missing_count; i++)
        if (!id_map_at(&is_missing, marks->entries.items[i].id, true, err))
            return false;
    CLEANUP(free_pointer) struct walk *walks = allocate(tree->count, sizeof *walks, err);
    size_t count = 0;
    if (walks == NULL || !start_walks(tree, walks, &count, err))
        return false;

    for (uint64_t steps = 0; count && missing_count && steps < MAX_STEPS;) {
        size_t kept = 0;
        for (size_t i = 0; i < count && missing_count; i++) {
            if (!cancel_check_step(steps + i, err))
                return false;
            if (id_map_get(&is_missing, walks[i].key) == true) {
                uint32_t *missing = id_map_at(&is_missing, walks[i].key, true, err);
                if (!missing || !mark_walk(tree, walks[i], marks, err))
                    return false;
                *missing = false;
                missing_count--;
            }
            if (walk_up(tree, &walks[i]))
                walks[kept++] = walks[i];
        }
        steps += count;
        count = kept;
    }
    return true;
}

bool paths_mark(const struct tree *tree, const struct query *query, bool bottom_up,
                struct id_map *marks, struct error *err)
{
    for (size_t i = 0; i < query->open_keys.count; i++)
        if (!add_mark(marks, query->open_keys.items[i], MARK_OPEN, err))
            return false;
    if (query->selected_key && !add_mark(marks, query->selected_key, MARK_ON_SELECTED_PATH, err))
        return false;
    return !marks->entries.count ||
           (bottom_up ? mark_ancestors_bottom_up : mark_ancestors_top_down)(tree, marks, err);
}

struct candidate {
    uint64_t key; // Top-down, that of its path. Bottom-up, its frame.
    uint32_t node;
    struct times time;
    uint64_t time_ns;
};

struct candidates {
    ARRAY(struct candidate) list;
    struct id_map index_of_key;
};

static void candidates_deinit(struct candidates *candidates)
{
    free(candidates->list.items);
    id_map_deinit(&candidates->index_of_key);
}

static bool is_in_first_row(const struct tree *tree, const struct tree_node *node)
{
    return node->self.wall_ns || node->self.cpu_ns || (node->calls && tree_has_calls(tree));
}

// Whether a bottom-up path to `node` is better than one to `other`, which has the same frame.
static bool is_better_end(const struct tree *tree, const struct tree_node *node,
                          const struct tree_node *other)
{
    return is_in_first_row(tree, node) != is_in_first_row(tree, other)
               ? is_in_first_row(tree, node)
               : tree_ns(tree, node->total) > tree_ns(tree, other->total);
}

// The key of the bottom-up path that ends at `last`, and starts at the nearest node with self time
// along its heaviest callees.
static uint64_t key_up_to(const struct tree *tree, uint32_t last)
{
    const struct tree_node *nodes = tree->nodes;
    uint32_t first = last;
    while (!is_in_first_row(tree, &nodes[first]) && nodes[first].end > first + 1) {
        uint32_t end = nodes[first++].end;
        for (uint32_t child = first; child < end; child = nodes[child].end)
            if (tree_ns(tree, nodes[child].total) > tree_ns(tree, nodes[first].total))
                first = child;
    }
    struct walk walk = walk_start(tree, first);
    while (walk.last != last)
        walk_up(tree, &walk);
    return walk.key;
}

static bool list_candidates(const struct tree *tree, const bool *is_named, bool bottom_up,
                            struct candidates *candidates, struct error *err)
{
    CLEANUP(free_pointer) uint64_t *keys = bottom_up ? NULL : tree_keys(tree, err);
    if (!bottom_up && !keys)
        return false;
    for (uint32_t i = 0; i < tree->count; i++) {
        if (!cancel_check_step(i, err))
            return false;
        const struct tree_node *node = &tree->nodes[i];
        if (node->frame == NO_INDEX ||
            !(is_named ? is_named[node->frame] : tree->frames->items[node->frame].matches))
            continue;
        uint64_t key = keys ? keys[i] : node->frame;
        const uint32_t *index =
            id_map_at(&candidates->index_of_key, key, (uint32_t)candidates->list.count, err);
        if (!index ||
            (*index == candidates->list.count &&
             !array_push(&candidates->list, err, (struct candidate){.key = key, .node = i})))
            return false;
        struct candidate *candidate = &candidates->list.items[*index];
        times_add(&candidate->time, bottom_up ? node->self : node->total);
        candidate->time_ns = tree_ns(tree, candidate->time);
        if (bottom_up && is_better_end(tree, node, &tree->nodes[candidate->node]))
            candidate->node = i;
    }
    return true;
}

// The heaviest first, and a caller before a callee that is as heavy.
static int compare_candidates(const void *left, const void *right, void *context)
{
    (void)context;
    const struct candidate *a = left;
    const struct candidate *b = right;
    return a->time_ns != b->time_ns ? compare_u64(b->time_ns, a->time_ns)
                                    : compare_u64(a->node, b->node);
}

static bool is_selected(const struct tree *tree, const struct query *query, bool bottom_up,
                        const struct candidate *candidate)
{
    if (!bottom_up)
        return candidate->key == query->selected_key;
    return query->method && frame_is_named(query->method, &tree->frames->items[candidate->key]);
}

bool paths_find(const struct tree *tree, const struct query *query, bool bottom_up,
                uint64_t *key_out, struct error *err)
{
    CLEANUP(candidates_deinit) struct candidates candidates = {0};
    CLEANUP(free_pointer)
    bool *is_named = query->find ? NULL : frames_named(tree->frames, query->method, err);
    if ((!query->find && !is_named) ||
        !list_candidates(tree, is_named, bottom_up, &candidates, err))
        return false;
    size_t count = candidates.list.count;
    if (!sort_cancellable(candidates.list.items, count, sizeof *candidates.list.items,
                          compare_candidates, NULL, err))
        return false;
    size_t chosen = query->find == FIND_PREVIOUS ? count - 1 : 0;
    for (size_t i = 0; query->find && i < count; i++)
        if (is_selected(tree, query, bottom_up, &candidates.list.items[i]))
            chosen = (query->find == FIND_NEXT ? i + 1 : i + count - 1) % count;
    *key_out = !count      ? 0
               : bottom_up ? key_up_to(tree, candidates.list.items[chosen].node)
                           : candidates.list.items[chosen].key;
    return true;
}
