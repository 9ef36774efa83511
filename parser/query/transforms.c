#include "parser/query/transforms.h"

#include "parser/base/cancel.h"
#include "parser/model/categories.h"

enum fate {
    KEEP,
    MERGE, // Its self time and children go to its caller.
    FOLD,  // Its self time, calls and children go to the outermost call of the pass's method.
    SKIP,  // Its self time is removed, and its children go to its caller.
    DROP,  // It is removed, with all below it.
};

enum pass_kind { PASS_PRUNE, PASS_TRANSFORM, PASS_CATEGORIES };

struct pass {
    enum pass_kind kind;
    const struct query *query;
    const struct frames *frames; // Set by run_pass().
    struct times *lost;          // Gains the time that leaves the tree.
    bool drops_absent;
    bool *is_idle; // By node, if idle time is hidden. Filled as the pass goes.
    enum transform_kind transform;
    const bool *is_named; // By frame.
    bool keeps_nesting;
    uint32_t outermost;     // The latest named node that has no named ancestor,
    uint32_t outermost_end; // and where its subtree ends.
};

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

static bool mark_callers(struct tree *tree, struct error *err)
{
    for (uint32_t i = tree->count; i-- && cancel_allows_step(i);)
        if (tree->nodes[i].parent != NO_INDEX)
            tree->nodes[tree->nodes[i].parent].end |= is_present(&tree->nodes[i]);
    return cancel_check(err);
}

static enum fate fate_of(struct pass *pass, const struct tree_node *node, uint32_t number)
{
    if (node->parent == NO_INDEX)
        return KEEP;
    const struct frame *frame = &pass->frames->items[node->frame];
    switch (pass->kind) {
    case PASS_PRUNE:
        if (pass->drops_absent && !is_present(node))
            return DROP;
        if (pass->is_idle)
            pass->is_idle[number] = category_is_idle(frame->category, pass->is_idle[node->parent]);
        return pass->is_idle && pass->is_idle[number] ? SKIP : KEEP;
    case PASS_CATEGORIES:
        return pass->query->categories >> frame->category & 1 ? KEEP : MERGE;
    case PASS_TRANSFORM:
        return transform_fate(pass, node, number);
    }
    return KEEP;
}

// Leaves the tree summed up. A transform reads each node's `end`, so it needs a summed-up tree too.
static bool run_pass(struct tree *tree, struct pass pass, struct error *err)
{
    CLEANUP(free_pointer) uint32_t *heirs = allocate(tree->count, sizeof *heirs, err);
    if (!heirs)
        return false;
    pass.frames = tree->frames;
    struct tree_node *nodes = tree->nodes;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < tree->count; i++) {
        if (!cancel_check_step(i, err))
            return false;
        const struct tree_node *node = &nodes[i];
        uint32_t parent = node->parent == NO_INDEX ? NO_INDEX : heirs[node->parent];
        enum fate fate =
            node->parent != NO_INDEX && parent == NO_INDEX ? DROP : fate_of(&pass, node, i);
        if (fate == KEEP) {
            struct tree_node *moved = &nodes[heirs[i] = kept++];
            *moved = *node;
            moved->parent = parent;
            tree_node_clear_sums(moved);
            continue;
        }
        uint32_t heir = heirs[i] = fate == DROP   ? NO_INDEX
                                   : fate == FOLD ? heirs[pass.outermost]
                                                  : parent;
        bool is_lost = fate == DROP || fate == SKIP || nodes[heir].parent == NO_INDEX;
        times_add(is_lost ? pass.lost : &nodes[heir].self, node->self);
        if (fate == FOLD && nodes[heir].frame == node->frame)
            nodes[heir].calls += node->calls;
    }
    for (uint32_t i = 0; pass.is_idle && tree->node_of && i < tree->count; i++)
        heirs[i] = pass.is_idle[i] ? NO_INDEX : heirs[i];
    tree->count = kept;
    tree_renumber_index_nodes(tree, heirs);
    return tree_sum_up(tree, err);
}

// Absent nodes have no time, so one pass can drop both them and the idle ones, and count all the
// time that it drops as idle.
static bool prune(struct tree *tree, const struct query *query, bool drops_absent,
                  struct error *err)
{
    if (!drops_absent && !query->hide_idle)
        return tree_sum_up(tree, err);
    if (drops_absent && !mark_callers(tree, err))
        return false;
    CLEANUP(free_pointer) bool *is_idle = NULL;
    if (query->hide_idle && !(is_idle = allocate(tree->count, sizeof *is_idle, err)))
        return false;
    struct pass pass = {PASS_PRUNE, query, .lost = &tree->idle, .drops_absent = drops_absent,
                        .is_idle = is_idle};
    return run_pass(tree, pass, err);
}

static bool run_transform(struct tree *tree, const struct query *query, size_t number,
                          struct transform_options options, struct error *err)
{
    struct pass pass = {
        .kind = PASS_TRANSFORM,
        .query = query,
        .lost = &tree->filtered,
        .transform = query->transforms.items[number].kind,
        .is_named = options.named_frames[number],
        .keeps_nesting = options.keeps_nesting,
    };
    bool moves_nodes = pass.transform == TRANSFORM_RECURSION && !options.keeps_nesting;
    return run_pass(tree, pass, err) && (!moves_nodes || tree_reorder(tree, err));
}

static bool filter_categories(struct tree *tree, const struct query *query, struct error *err)
{
    struct times unfiltered[CATEGORY_COUNT];
    memcpy(unfiltered, tree->by_category, sizeof unfiltered);
    bool done = run_pass(tree, (struct pass){PASS_CATEGORIES, query, .lost = &tree->filtered}, err);
    memcpy(tree->by_category, unfiltered, sizeof unfiltered);
    return done;
}

bool tree_transform(struct tree *tree, const struct query *query, struct transform_options options,
                    struct error *err)
{
    if (!cancel_check(err) || !prune(tree, query, options.drops_absent, err))
        return false;
    for (size_t i = 0; i < query->transforms.count; i++)
        if (!run_transform(tree, query, i, options, err))
            return false;
    return !query->categories || filter_categories(tree, query, err);
}
