#include "parser/query/transforms.h"

enum fate {
    KEEP,
    MERGE, // Its self time and children go to its caller.
    FOLD,  // Its self time, calls and children go to the outermost call of the pass's method.
    DROP,  // It goes, with all below it.
};

enum pass_kind { PASS_PRUNE, PASS_TRANSFORM, PASS_CATEGORIES };

struct pass {
    enum pass_kind kind;
    const struct selection *selection;
    struct times *lost; // Gains the time that leaves the tree.
    bool drops_absent;
    enum transform_kind transform;
    const bool *is_named; // By frame.
    bool keeps_nesting;
    uint32_t outermost;     // The latest named node that has no named ancestor,
    uint32_t outermost_end; // and where its subtree ends.
};

// Makes the node ready for sum_up().
static void clear_sums(struct tree_node *node)
{
    node->end = 0;
    node->total = (struct times){0};
    node->flags &= ~(unsigned)FLAG_HOLDS_MATCH & 31U;
}

// Gives each node its `end`, its total and FLAG_HOLDS_MATCH, which must all be clear, and the tree
// its sums. Until its turn comes, a node's `end` counts its descendants.
static void sum_up(struct tree *tree, const struct frames *frames)
{
    memset(tree->by_category, 0, sizeof tree->by_category);
    tree->total = (struct times){0};
    for (uint32_t i = tree->count; i--;) {
        struct tree_node *node = &tree->nodes[i];
        uint32_t size = node->end + 1;
        node->end = i + size;
        if (node->parent == NONE) {
            node->self = (struct times){0};
            add_times(&tree->total, node->total);
            continue;
        }
        const struct frame *frame = &frames->items[node->frame];
        add_times(&tree->by_category[frame->category], node->self);
        add_times(&node->total, node->self);
        struct tree_node *parent = &tree->nodes[node->parent];
        add_times(&parent->total, node->total);
        parent->end += size;
        if (frame->matches || node->flags & FLAG_HOLDS_MATCH) {
            node->flags |= FLAG_HOLDS_MATCH;
            parent->flags |= FLAG_HOLDS_MATCH;
        }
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

// Whether the node was on a stack in the range: it has a call or time, or mark_callers() found one
// below it that has.
static bool is_present(const struct tree_node *node)
{
    return node->end | node->calls | node->self.wall_ns | node->self.cpu_ns;
}

static void mark_callers(struct tree *tree)
{
    for (uint32_t i = tree->count; i--;)
        if (tree->nodes[i].parent != NONE)
            tree->nodes[tree->nodes[i].parent].end |= is_present(&tree->nodes[i]);
}

static enum fate fate_of(struct pass *pass, const struct tree_node *node, uint32_t number)
{
    if (node->parent == NONE)
        return KEEP;
    const struct frame *frame = &pass->selection->frames.items[node->frame];
    switch (pass->kind) {
    case PASS_PRUNE:
        return (pass->drops_absent && !is_present(node)) ||
                       (pass->selection->query->hide_idle && frame->category == CATEGORY_IDLE)
                   ? DROP
                   : KEEP;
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
    for (uint32_t i = 0; i < tree->count; i++)
        clear_sums(&ordered[i]);
    sum_up(tree, frames);
    return true;
}

// Leaves the tree summed up. A transform reads each node's `end`, so it must find it so too.
static bool run_pass(struct tree *tree, struct pass pass, struct error *err)
{
    CLEANUP(free_pointer) uint32_t *heirs = allocate(tree->count, sizeof *heirs, err);
    if (!heirs)
        return false;
    struct tree_node *nodes = tree->nodes;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < tree->count; i++) {
        const struct tree_node *node = &nodes[i];
        uint32_t parent = node->parent == NONE ? NONE : heirs[node->parent];
        enum fate fate = node->parent != NONE && parent == NONE ? DROP : fate_of(&pass, node, i);
        if (fate == KEEP) {
            struct tree_node *moved = &nodes[heirs[i] = kept++];
            *moved = *node;
            moved->parent = parent;
            clear_sums(moved);
            continue;
        }
        uint32_t heir = heirs[i] = fate == MERGE  ? parent
                                   : fate == FOLD ? heirs[pass.outermost]
                                                  : NONE;
        bool is_lost = heir == NONE || nodes[heir].parent == NONE;
        add_times(is_lost ? pass.lost : &nodes[heir].self, node->self);
        if (fate == FOLD && nodes[heir].frame == node->frame)
            nodes[heir].calls += node->calls;
    }
    tree->count = kept;
    renumber_index_nodes(tree, heirs);
    sum_up(tree, &pass.selection->frames);
    return true;
}

// Absent nodes have no time, so one pass can drop them with the idle ones and count what it loses.
static bool prune(struct tree *tree, const struct selection *selection, bool drops_absent,
                  struct error *err)
{
    if (!drops_absent && !selection->query->hide_idle) {
        sum_up(tree, &selection->frames);
        return true;
    }
    if (drops_absent)
        mark_callers(tree);
    return run_pass(
        tree, (struct pass){PASS_PRUNE, selection, &tree->idle, .drops_absent = drops_absent}, err);
}

static bool run_transform(struct tree *tree, const struct selection *selection, size_t number,
                          bool keeps_nesting, struct error *err)
{
    struct pass pass = {
        .kind = PASS_TRANSFORM,
        .selection = selection,
        .lost = &tree->filtered,
        .transform = selection->query->transforms.items[number].kind,
        .is_named = selection->transform_frames.items[number],
        .keeps_nesting = keeps_nesting,
    };
    bool moves_nodes = pass.transform == TRANSFORM_RECURSION && !keeps_nesting;
    return run_pass(tree, pass, err) && (!moves_nodes || reorder(tree, &selection->frames, err));
}

static bool filter_categories(struct tree *tree, const struct selection *selection,
                              struct error *err)
{
    struct times unfiltered[CATEGORY_COUNT];
    memcpy(unfiltered, tree->by_category, sizeof unfiltered);
    bool done =
        run_pass(tree, (struct pass){PASS_CATEGORIES, selection, .lost = &tree->filtered}, err);
    memcpy(tree->by_category, unfiltered, sizeof unfiltered);
    return done;
}

bool apply_transforms(struct tree *tree, const struct selection *selection,
                      struct transform_options options, struct error *err)
{
    if (!prune(tree, selection, options.drops_absent, err))
        return false;
    for (size_t i = 0; i < selection->query->transforms.count; i++)
        if (!run_transform(tree, selection, i, options.keeps_nesting, err))
            return false;
    return !selection->query->categories || filter_categories(tree, selection, err);
}
