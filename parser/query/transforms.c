#include "parser/query/transforms.h"

enum fate {
    KEEP,
    MERGE, // Its self time and children go to its caller.
    FOLD,  // Its self time, calls and children go to the outermost call of the pass's method.
    DROP,  // It goes, with all below it.
};

enum pass_kind { PASS_ABSENT, PASS_IDLE, PASS_TRANSFORM, PASS_CATEGORIES };

struct pass {
    enum pass_kind kind;
    const struct selection *selection;
    enum transform_kind transform;
    const bool *is_named; // By frame.
    bool keeps_nesting;
    uint32_t outermost;     // The latest named node that has no named ancestor,
    uint32_t outermost_end; // and where its subtree ends.
};

// Gives each node its `end`, its total and FLAG_HOLDS_MATCH, and the tree its sums.
static void sum_up(struct tree *tree, const struct frames *frames)
{
    memset(tree->by_category, 0, sizeof tree->by_category);
    for (uint32_t i = 0; i < tree->count; i++) {
        struct tree_node *node = &tree->nodes[i];
        if (node->parent == NONE)
            node->self = (struct times){0};
        else
            add_times(&tree->by_category[frames->items[node->frame].category], node->self);
        bool matches = node->parent != NONE && frames->items[node->frame].matches;
        node->flags =
            ((node->flags & ~(unsigned)FLAG_HOLDS_MATCH) | (matches ? FLAG_HOLDS_MATCH : 0U)) & 31U;
        node->total = node->self;
        node->end = i + 1;
    }
    tree->total = (struct times){0};
    for (uint32_t i = tree->count; i--;) {
        const struct tree_node *node = &tree->nodes[i];
        if (node->parent == NONE) {
            add_times(&tree->total, node->total);
            continue;
        }
        struct tree_node *parent = &tree->nodes[node->parent];
        add_times(&parent->total, node->total);
        parent->end += node->end - i;
        parent->flags |= node->flags & FLAG_HOLDS_MATCH;
    }
}

static enum fate transform_fate(struct pass *pass, const struct tree_node *node, uint32_t number)
{
    bool is_named = pass->is_named[node->frame];
    bool is_inside = number < pass->outermost_end;
    if (is_named && !is_inside) {
        pass->outermost = number;
        pass->outermost_end = node->end;
    }
    switch (pass->transform) {
    case TRANSFORM_FOCUS:
        return is_named || is_inside ? KEEP : MERGE;
    case TRANSFORM_MERGE:
        return is_named ? MERGE : KEEP;
    case TRANSFORM_COLLAPSE:
        return is_inside ? MERGE : KEEP;
    case TRANSFORM_DROP:
        return is_named ? DROP : KEEP;
    case TRANSFORM_RECURSION:
        return !is_named || !is_inside ? KEEP : pass->keeps_nesting ? MERGE : FOLD;
    }
    return KEEP;
}

static enum fate fate_of(struct pass *pass, const struct tree_node *node, uint32_t number)
{
    if (node->parent == NONE)
        return KEEP;
    const struct frame *frame = &pass->selection->frames.items[node->frame];
    switch (pass->kind) {
    case PASS_ABSENT:
        return node->origin ? KEEP : MERGE;
    case PASS_IDLE:
        return frame->category == CATEGORY_IDLE ? DROP : KEEP;
    case PASS_CATEGORIES:
        return pass->selection->query->categories >> frame->category & 1 ? KEEP : MERGE;
    case PASS_TRANSFORM:
        return transform_fate(pass, node, number);
    }
    return KEEP;
}

static void renumber_index_nodes(struct tree *tree, const uint32_t *new_numbers)
{
    for (uint32_t i = 0; i < tree->index_node_count; i++)
        if (tree->node_of[i] != NONE)
            tree->node_of[i] = new_numbers[tree->node_of[i]];
}

// Restores depth-first order after nodes got new parents. Parents still come before children.
static bool reorder(struct tree *tree, const struct frames *frames, struct error *err)
{
    CLEANUP(free_pointer) uint32_t *places = allocate(tree->count, sizeof *places, err);
    struct tree_node *ordered = places ? allocate(tree->count, sizeof *ordered, err) : NULL;
    if (!ordered)
        return false;
    // sum_up() left each node's size in `end`. In `ordered`, that field is the next child's place.
    uint32_t next_root = 0;
    for (uint32_t i = 0; i < tree->count; i++) {
        struct tree_node node = tree->nodes[i];
        uint32_t size = node.end - i;
        node.parent = node.parent == NONE ? NONE : places[node.parent];
        uint32_t *next_place = node.parent == NONE ? &next_root : &ordered[node.parent].end;
        places[i] = *next_place;
        *next_place += size;
        node.end = places[i] + 1;
        ordered[places[i]] = node;
    }
    free(tree->nodes);
    tree->nodes = ordered;
    renumber_index_nodes(tree, places);
    sum_up(tree, frames);
    return true;
}

// A transform reads each node's `end`, so the tree must be summed up before one.
static bool run_pass(struct tree *tree, struct pass pass, struct error *err)
{
    CLEANUP(free_pointer) uint32_t *heirs = allocate(tree->count, sizeof *heirs, err);
    if (!heirs)
        return false;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < tree->count; i++) {
        struct tree_node node = tree->nodes[i];
        uint32_t parent = node.parent == NONE ? NONE : heirs[node.parent];
        enum fate fate = node.parent != NONE && parent == NONE ? DROP : fate_of(&pass, &node, i);
        heirs[i] = fate == KEEP    ? kept++
                   : fate == MERGE ? parent
                   : fate == FOLD  ? heirs[pass.outermost]
                                   : NONE;
        if (fate == KEEP) {
            node.parent = parent;
            tree->nodes[heirs[i]] = node;
        } else if (fate != DROP) {
            struct tree_node *heir = &tree->nodes[heirs[i]];
            add_times(&heir->self, node.self);
            heir->calls += fate == FOLD && heir->frame == node.frame ? node.calls : 0;
        }
    }
    tree->count = kept;
    renumber_index_nodes(tree, heirs);
    return true;
}

bool drop_absent_nodes(struct tree *tree, const struct selection *selection, struct error *err)
{
    // A node is present if it or one below it has a call or time. Absent ones lose their origin.
    bool drops_any = false;
    for (uint32_t i = tree->count; i--;) {
        struct tree_node *node = &tree->nodes[i];
        if (node->parent == NONE)
            continue;
        if (node->end || node->calls || node->self.wall_ns || node->self.cpu_ns) {
            tree->nodes[node->parent].end = 1;
        } else {
            node->origin = 0;
            drops_any = true;
        }
    }
    return !drops_any ||
           run_pass(tree, (struct pass){.kind = PASS_ABSENT, .selection = selection}, err);
}

// Runs the pass on a summed-up tree, leaves it summed up, and adds the time that went to `lost`.
static bool run_filter(struct tree *tree, struct pass pass, struct times *lost, struct error *err)
{
    struct times before = tree->total;
    if (!run_pass(tree, pass, err))
        return false;
    sum_up(tree, &pass.selection->frames);
    add_times(lost, (struct times){before.wall_ns - tree->total.wall_ns,
                                   before.cpu_ns - tree->total.cpu_ns});
    bool moved_nodes =
        pass.kind == PASS_TRANSFORM && pass.transform == TRANSFORM_RECURSION && !pass.keeps_nesting;
    return !moved_nodes || reorder(tree, &pass.selection->frames, err);
}

bool apply_transforms(struct tree *tree, const struct selection *selection, bool keeps_nesting,
                      struct error *err)
{
    const struct query *query = selection->query;
    struct pass pass = {.kind = PASS_IDLE, .selection = selection, .keeps_nesting = keeps_nesting};
    sum_up(tree, &selection->frames);
    if (query->hide_idle && !run_filter(tree, pass, &tree->idle, err))
        return false;

    pass.kind = PASS_TRANSFORM;
    for (size_t i = 0; i < query->transforms.count; i++) {
        pass.transform = query->transforms.items[i].kind;
        pass.is_named = selection->transform_frames.items[i];
        if (!run_filter(tree, pass, &tree->filtered, err))
            return false;
    }

    if (!query->categories)
        return true;
    struct times unfiltered[CATEGORY_COUNT];
    memcpy(unfiltered, tree->by_category, sizeof unfiltered);
    pass.kind = PASS_CATEGORIES;
    bool done = run_filter(tree, pass, &tree->filtered, err);
    memcpy(tree->by_category, unfiltered, sizeof unfiltered);
    return done;
}
