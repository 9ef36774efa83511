#include "parser/query/flame.h"

#include "parser/base/id_map.h"
#include "parser/model/categories.h"
#include "parser/query/grouping.h"

enum key_mark { MARK_OPEN = 1, MARK_ON_SELECTED_PATH = 2 };

// Bottom-up keys start from this, so that they differ from top-down ones.
#define BOTTOM_UP_KEY UINT64_C(1)

struct layout_state {
    struct flame *flame;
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

static bool add_mark(struct layout_state *state, uint64_t key, uint32_t mark, struct error *err)
{
    uint32_t *marks = id_map_at(&state->marks, key, 0, err);
    if (marks)
        *marks |= mark;
    return marks != NULL;
}

static bool has_mark(const struct layout_state *state, uint64_t key, enum key_mark mark)
{
    uint32_t marks = state->marks.entries.count ? id_map_get(&state->marks, key) : NONE;
    return marks != NONE && marks & mark;
}

static bool mark_selected_path(struct layout_state *state, uint64_t selected_key, struct error *err)
{
    const struct tree *tree = state->grouping.tree;
    CLEANUP(free_pointer) uint64_t *keys = tree_keys(tree, &state->grouping.selection->frames, err);
    if (!keys)
        return false;
    uint32_t selected = 0;
    while (selected < tree->count && keys[selected] != selected_key)
        selected++;
    for (uint32_t node = selected; node < tree->count && keys[node];
         node = tree->nodes[node].parent)
        if (!add_mark(state, keys[node],
                      MARK_ON_SELECTED_PATH | (node == selected ? 0U : MARK_OPEN), err))
            return false;
    return true;
}

static bool mark_keys(struct layout_state *state, const struct query *query, struct error *err)
{
    if (!id_map_init(&state->marks, err))
        return false;
    for (size_t i = 0; i < query->open_keys.count; i++)
        if (!add_mark(state, query->open_keys.items[i], MARK_OPEN, err))
            return false;
    return !query->selected_key || state->grouping.is_bottom_up ||
           mark_selected_path(state, query->selected_key, err);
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
    return !view->min_ns || view->open_children ||
           (box->width_ns && box->start_ns < view->right_ns &&
            box->start_ns + box->width_ns > view->left_ns);
}

static void merge_into_block(struct flame_node *block, const struct flame_node *box)
{
    if (!block->children++)
        block->start_ns = box->start_ns;
    block->width_ns = box->start_ns + box->width_ns - block->start_ns;
    block->flags |= box->flags;
    block->calls += box->calls;
    add_times(&block->self, box->self);
    add_times(&block->total, box->total);
}

// Decides which of the groups just found are shown, and returns the block that takes the others.
static struct flame_node choose_groups(struct layout_state *state, const struct group *parent,
                                       bool is_open)
{
    const struct flame_view *view = &state->view;
    struct flame_node block = {.kind = FLAME_BLOCK};
    for (size_t i = 0; i < state->grouping.groups.count; i++) {
        struct group *group = &state->grouping.groups.items[i];
        bool is_wide = view->open_children ? is_open && i < view->open_children
                                           : group->box.width_ns >= view->min_ns;
        group->is_wanted = is_wide && is_in_view(view, &group->box);
        if (group->frame && (group->is_wanted || (is_open && state->marks.entries.count)))
            group->box.key = path_key(parent->box.key, frame_hash(group->frame));
        group->is_wanted |= has_mark(state, group->box.key, MARK_ON_SELECTED_PATH);
        if (!is_wide && !group->is_wanted && (is_open || !view->open_children))
            merge_into_block(&block, &group->box);
    }
    return block;
}

static bool can_fold(const struct frame *frame)
{
    return frame && (is_framework(frame->category) || frame->category == CATEGORY_NATIVE);
}

// Lays out the groups just found below `parent`, which is `parent_number` in the flame graph, and
// puts those to be shown in line.
static bool queue_groups(struct layout_state *state, const struct group *parent,
                         uint32_t parent_number, uint32_t depth, struct error *err)
{
    struct group *groups = state->grouping.groups.items;
    size_t count = state->grouping.groups.count;
    place_groups(groups, count, parent);
    bool is_open = depth == 0 || has_mark(state, parent->box.key, MARK_OPEN);
    struct group block = {.box = choose_groups(state, parent, is_open)};
    if (depth >= state->view.top_row + state->view.row_count) {
        state->flame->is_deeper |= count && (is_open || !state->view.open_children);
        for (size_t i = 0; i < count; i++)
            groups[i].is_wanted = false;
        block.box.children = 0;
    }
    if (count == 1 && can_fold(parent->frame) && can_fold(groups[0].frame))
        groups[0].box.flags |= FLAG_FOLDABLE;
    if (!keep_wanted_members(&state->grouping, err) ||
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
        if (!find_groups_below(&state->grouping, &group, err))
            return false;
        group.box.children = (uint32_t)state->grouping.groups.count;
    }
    uint32_t number = NONE;
    if (group.box.depth >= state->view.top_row) {
        number = (uint32_t)flame->nodes.count;
        if (!array_push(&flame->nodes, err, group.box))
            return false;
        if (group.box.key && group.box.key == state->grouping.selection->query->selected_key)
            flame->selected = number;
    }
    return is_block || queue_groups(state, &group, number, group.box.depth + 1, err);
}

bool flame_init(struct flame *flame, const struct selection *selection, const struct tree *tree,
                struct flame_view view, struct error *err)
{
    *flame = (struct flame){.selected = NONE};
    CLEANUP(layout_state_deinit) struct layout_state state = {.flame = flame, .view = view};
    struct group top = {0};
    if (!grouping_init(&state.grouping, selection, tree,
                       is_bottom_up(selection->query) && !view.has_thread_rows, err) ||
        !mark_keys(&state, selection->query, err))
        return false;
    // Narrow siblings go into one block, so they must lie together, even if they are threads. Their
    // order matters only if one is marked to be shown in its place.
    bool shows_narrow = state.marks.entries.count && !view.has_thread_rows;
    state.grouping.min_sorted_ns = shows_narrow ? 0 : view.min_ns;
    if (!find_first_groups(&state.grouping, view.has_thread_rows, &top.box.total, err))
        return false;
    flame->total_ns = top.value_ns = top.box.width_ns = on_clock(selection->clock, top.box.total);
    top.box.key = state.grouping.is_bottom_up ? BOTTOM_UP_KEY : 0;
    if (!queue_groups(&state, &top, NONE, 0, err))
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

bool flame_total(const struct selection *selection, const struct tree *tree, uint64_t *total_ns_out,
                 struct error *err)
{
    CLEANUP(grouping_deinit) struct grouping grouping = {0};
    struct times total = tree->total;
    if (selection->query->callers_of && (!grouping_init(&grouping, selection, tree, true, err) ||
                                         !find_first_groups(&grouping, false, &total, err)))
        return false;
    *total_ns_out = on_clock(selection->clock, total);
    return true;
}
