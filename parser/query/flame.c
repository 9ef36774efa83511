#include "parser/query/flame.h"

#include "parser/model/categories.h"
#include "parser/query/grouping.h"
#include "parser/query/paths.h"

struct layout_state {
    struct flame *flame;
    const struct query *query;
    struct flame_view view;
    struct grouping grouping;
    ARRAY(struct group) waiting; // A stack; the next in depth-first order is on top.
    struct id_map marks;         // By key.
};

static void layout_state_deinit(struct layout_state *state)
{
    grouping_deinit(&state->grouping);
    free(state->waiting.items);
    id_map_deinit(&state->marks);
}

static bool has_mark(const struct layout_state *state, uint64_t key, enum path_mark mark)
{
    uint32_t marks = state->marks.entries.count ? id_map_get(&state->marks, key) : NO_INDEX;
    return marks != NO_INDEX && marks & mark;
}

// Waiting time is a difference, so children can add up to more than their parent. They then shrink
// to fit.
static void place_groups(struct group *groups, size_t count, const struct group *parent)
{
    uint64_t sum_ns = 0;
    for (size_t i = 0; i < count; i++)
        sum_ns += groups[i].value_ns;
    uint64_t full_ns = max_u64(sum_ns, parent->value_ns);
    uint64_t start_ns = parent->box.start_ns;
    for (size_t i = 0; i < count; i++) {
        struct flame_node *box = &groups[i].box;
        box->start_ns = start_ns;
        box->width_ns = full_ns > parent->box.width_ns
                            ? scale_u64(groups[i].value_ns, parent->box.width_ns, full_ns)
                            : groups[i].value_ns;
        start_ns += box->width_ns;
    }
}

static bool is_in_view(const struct flame_view *view, const struct flame_node *box)
{
    return !view->min_ns || (box->width_ns && box->start_ns < view->right_ns &&
                             box->start_ns + box->width_ns > view->left_ns);
}

static void merge_into_block(struct flame_node *block, const struct flame_node *box)
{
    if (!block->children++)
        block->start_ns = box->start_ns;
    block->width_ns = box->start_ns + box->width_ns - block->start_ns;
    block->flags |= box->flags;
    block->calls += box->calls;
    times_add(&block->self, box->self);
    times_add(&block->total, box->total);
    block->self_surplus_ns += box->self_surplus_ns;
    block->total_surplus_ns += box->total_surplus_ns;
}

// Decides which of the groups just found are shown, and returns the block that takes the others.
static struct flame_node choose_groups(struct layout_state *state, const struct group *parent,
                                       bool is_open)
{
    const struct flame_view *view = &state->view;
    struct flame_node block = {.kind = FLAME_BLOCK};
    for (size_t i = 0; i < state->grouping.groups.count; i++) {
        struct group *group = &state->grouping.groups.items[i];
        bool is_wide = view->is_table ? is_open : group->box.width_ns >= view->min_ns;
        group->is_wanted = is_wide && is_in_view(view, &group->box);
        if (group->frame && (group->is_wanted || (is_open && state->marks.entries.count)))
            group->box.key = path_key(parent->box.key, frame_hash(group->frame));
        group->is_wanted |= has_mark(state, group->box.key, MARK_ON_SELECTED_PATH);
        if (!is_wide && !group->is_wanted && !view->is_table)
            merge_into_block(&block, &group->box);
    }
    return block;
}

static bool can_fold(const struct frame *frame)
{
    return frame && (is_framework(frame->category) || frame->category == CATEGORY_NATIVE);
}

// The one rule for folding chains of framework frames: an only child can share its parent's row if
// both are framework or native code. It keeps its own row if it matches the search, or if self time
// has made it a tenth narrower than the row, which would hide that time.
static void mark_if_foldable(struct group *child, const struct group *parent)
{
    const uint64_t row_ns = parent->box.flags & FLAG_FOLDABLE ? parent->row_ns : parent->value_ns;
    if (can_fold(parent->frame) && can_fold(child->frame) && !child->frame->matches &&
        child->value_ns >= row_ns - row_ns / 10) {
        child->box.flags |= FLAG_FOLDABLE;
        child->row_ns = row_ns;
    }
}

// Lays out the groups just found below `parent`, which is `parent_number` in the flame graph, and
// pushes those to be shown onto the stack.
static bool queue_groups(struct layout_state *state, const struct group *parent,
                         uint32_t parent_number, uint32_t depth, struct error *err)
{
    struct group *groups = state->grouping.groups.items;
    size_t count = state->grouping.groups.count;
    place_groups(groups, count, parent);
    bool is_open = depth == 0 || has_mark(state, parent->box.key, MARK_OPEN);
    struct group block = {.box = choose_groups(state, parent, is_open)};
    if (depth >= state->view.top_row + state->view.row_count) {
        state->flame->is_deeper |= count > 0;
        for (size_t i = 0; i < count; i++)
            groups[i].is_wanted = false;
        block.box.children = 0;
    }
    if (count == 1)
        mark_if_foldable(&groups[0], parent);
    if (!grouping_keep_wanted(&state->grouping, err) ||
        !array_reserve(&state->waiting, count + 1, err))
        return false;

    size_t first = state->waiting.count;
    if (block.box.children && is_in_view(&state->view, &block.box))
        state->waiting.items[state->waiting.count++] = block;
    for (size_t i = count; i--;)
        if (groups[i].is_wanted)
            state->waiting.items[state->waiting.count++] = groups[i];
    for (size_t i = first; i < state->waiting.count; i++) {
        state->waiting.items[i].box.parent = parent_number;
        state->waiting.items[i].box.depth = depth;
    }
    return true;
}

static bool take_next_group(struct layout_state *state, struct error *err)
{
    struct flame *flame = state->flame;
    struct group group = state->waiting.items[--state->waiting.count];
    bool is_block = group.box.kind == FLAME_BLOCK;
    if (!is_block) {
        if (!grouping_find_below(&state->grouping, &group, err))
            return false;
        group.box.children = (uint32_t)state->grouping.groups.count;
    }
    uint32_t number = NO_INDEX;
    if (group.box.depth >= state->view.top_row) {
        number = (uint32_t)flame->nodes.count;
        if (!array_push(&flame->nodes, err, group.box))
            return false;
        if (group.box.key && group.box.key == state->query->selected_key)
            flame->selected = number;
    }
    return is_block || queue_groups(state, &group, number, group.box.depth + 1, err);
}

bool flame_init(struct flame *flame, const struct tree *tree, const struct query *query,
                struct flame_view view, struct error *err)
{
    *flame = (struct flame){.selected = NO_INDEX};
    CLEANUP(layout_state_deinit)
    struct layout_state state = {.flame = flame, .query = query, .view = view};
    struct group top = {0};
    if (!grouping_init(&state.grouping, tree, query, is_bottom_up(query) && !view.has_thread_rows,
                       err) ||
        !paths_mark(tree, query, state.grouping.is_bottom_up, &state.marks, err))
        return false;
    // Narrow siblings go into one block, so they must lie together, even if they are threads. Their
    // order matters only if one is marked to be shown in its place.
    bool shows_narrow = state.marks.entries.count && !view.has_thread_rows;
    state.grouping.min_sorted_ns = shows_narrow ? 0 : view.min_ns;
    // A tree table goes only as deep as its open nodes.
    state.grouping.end_row = view.is_table ? 0 : view.top_row + view.row_count;
    if (!grouping_find_first(&state.grouping, view.has_thread_rows, &flame->total_ns, err))
        return false;
    top.value_ns = top.box.width_ns = flame->total_ns;
    top.box.key = state.grouping.is_bottom_up ? BOTTOM_UP_KEY : 0;
    if (!queue_groups(&state, &top, NO_INDEX, 0, err))
        return false;
    while (state.waiting.count && !flame->is_full) {
        if (!take_next_group(&state, err))
            return false;
        flame->is_full = view.max_nodes && flame->nodes.count > view.max_nodes;
    }
    return true;
}

void flame_deinit(struct flame *flame)
{
    free(flame->nodes.items);
    *flame = (struct flame){0};
}

bool flame_total(const struct tree *tree, const struct query *query, uint64_t *total_ns_out,
                 struct error *err)
{
    CLEANUP(grouping_deinit) struct grouping grouping = {0};
    *total_ns_out = tree_ns(tree, tree->total);
    return !query->callers_of || (grouping_init(&grouping, tree, query, true, err) &&
                                  grouping_find_first(&grouping, false, total_ns_out, err));
}
