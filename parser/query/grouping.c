#include "parser/query/grouping.h"

#include "parser/base/cancel.h"
#include "parser/base/sort.h"

// Bottom-up, the work can grow with the square of the depth, so it is limited. Top-down work stays
// far below the limit.
#define MAX_STEPS UINT64_C(300000000)

// Walks that are still together after this many rows are taken for a recursion, in which they will
// stay together until their stacks end. That tells early whether the work will pass the limit.
enum { FORECAST_ROWS = 16 };

// Reading so much of a merged tree's `waits` takes about as long as a step.
enum { WAIT_BYTES_PER_STEP = 16 };

bool grouping_init(struct grouping *grouping, const struct tree *tree, const struct query *query,
                   bool bottom_up, struct error *err)
{
    *grouping = (struct grouping){
        .tree = tree,
        .is_bottom_up = bottom_up,
        .steps_left = MAX_STEPS,
        .surpluses = {.tree = tree},
    };
    // Each thread's root has a slot after those of the frames.
    size_t slots = tree->frames->count + tree->thread_count;
    grouping->group_of_frame = allocate(slots, sizeof *grouping->group_of_frame, err);
    const char *method = bottom_up ? query->callers_of : NULL;
    grouping->is_leaf_frame = method ? frames_named(tree->frames, method, err) : NULL;
    return grouping->group_of_frame && (!method || grouping->is_leaf_frame);
}

void grouping_deinit(struct grouping *grouping)
{
    free(grouping->members.items);
    free(grouping->found.items);
    free(grouping->groups.items);
    free(grouping->group_of_frame);
    free(grouping->is_leaf_frame);
    free(grouping->depths);
    surplus_notes_deinit(&grouping->surpluses);
}

static uint32_t *slot_of_node(const struct grouping *grouping, const struct tree_node *node)
{
    return &grouping->group_of_frame[node->frame != NO_INDEX
                                         ? node->frame
                                         : grouping->tree->frames->count + node->origin];
}

static uint32_t *slot_of_group(const struct grouping *grouping, const struct group *group)
{
    return &grouping->group_of_frame[group->box.frame +
                                     (group->frame ? 0 : grouping->tree->frames->count)];
}

static bool start_group(struct grouping *grouping, const struct tree_node *node, struct error *err)
{
    struct group group = {.box = {.kind = FLAME_THREAD, .frame = node->origin}};
    if (node->frame != NO_INDEX) {
        group.box =
            (struct flame_node){.kind = FLAME_METHOD, .frame = node->frame, .origin = node->origin};
        group.frame = &grouping->tree->frames->items[node->frame];
    }
    *slot_of_node(grouping, node) = (uint32_t)grouping->groups.count + 1;
    return array_push(&grouping->groups, err, group);
}

static inline bool add_to_group(struct grouping *grouping, struct member member, struct times self,
                                struct error *err)
{
    const struct tree_node *node = &grouping->tree->nodes[member.node];
    const uint32_t *slot = slot_of_node(grouping, node);
    if (!*slot && !start_group(grouping, node, err))
        return false;
    struct group *group = &grouping->groups.items[*slot - 1];
    group->member_count++;
    group->box.flags |= member.flags;
    group->box.calls += member.calls;
    times_add(&group->box.total, member.weight);
    times_add(&group->box.self, self);
    return true;
}

static inline bool add_member(struct grouping *grouping, struct member member, struct times self,
                              struct error *err)
{
    return cancel_check_step(grouping->found.count, err) &&
           add_to_group(grouping, member, self, err) && array_push(&grouping->found, err, member);
}

static bool add_subtree(struct grouping *grouping, uint32_t number, struct error *err)
{
    const struct tree_node *node = &grouping->tree->nodes[number];
    return add_member(
        grouping, (struct member){number, node->flags, .calls = node->calls, .weight = node->total},
        node->self, err);
}

static bool add_children(struct grouping *grouping, uint32_t parent, struct error *err)
{
    const struct tree_node *nodes = grouping->tree->nodes;
    for (uint32_t child = parent + 1; child < nodes[parent].end; child = nodes[child].end)
        if (!add_subtree(grouping, child, err))
            return false;
    return true;
}

// Bottom-up, what lies below a node in the picture is its callers, so that is where a match counts.
static uint32_t bottom_up_flags(const struct grouping *grouping, const struct tree_node *node)
{
    bool matches = grouping->tree->frames->items[node->frame].matches;
    return (node->flags & ~(uint32_t)FLAG_HOLDS_MATCH) | (matches ? FLAG_HOLDS_MATCH : 0U);
}

// A walk up starts at each node with its self time, or at each outermost call of the named method
// with its total. Gives the first such node from `*next` on, and moves that past it.
static inline bool next_leaf(const struct grouping *grouping, uint32_t *next,
                             struct member *leaf_out)
{
    const bool *is_named = grouping->is_leaf_frame;
    for (uint32_t i = *next; i < grouping->tree->count; i++) {
        const struct tree_node *node = &grouping->tree->nodes[i];
        if (node->frame == NO_INDEX || (is_named && !is_named[node->frame]))
            continue;
        struct times weight = is_named ? node->total : node->self;
        if (weight.wall_ns || weight.cpu_ns || (node->calls && tree_has_calls(grouping->tree))) {
            *leaf_out = (struct member){i, bottom_up_flags(grouping, node) & 31U,
                                        i & MAX_TREE_NODES, node->calls, weight};
            *next = is_named ? node->end : i + 1;
            return true;
        }
    }
    return false;
}

static struct flame_node *box_of(const struct grouping *grouping, struct member member)
{
    const uint32_t slot = *slot_of_node(grouping, &grouping->tree->nodes[member.node]);
    return &grouping->groups.items[slot - 1].box;
}

static enum node_time leaf_time(const struct grouping *grouping)
{
    return grouping->is_leaf_frame ? NODE_TOTAL : NODE_SELF;
}

// Of the groups of the members in `found`, before they are sorted.
static bool find_surpluses(struct grouping *grouping, struct error *err)
{
    struct surplus_notes *notes = &grouping->surpluses;
    for (size_t i = 0; grouping->tree->waits.starts && i < grouping->found.count; i++) {
        const struct member member = grouping->found.items[i];
        struct flame_node *box = box_of(grouping, member);
        if (grouping->is_bottom_up) {
            surplus_notes_add(notes, &box->total_surplus_ns, member.leaf, leaf_time(grouping));
        } else {
            surplus_notes_add(notes, &box->total_surplus_ns, member.node, NODE_TOTAL);
            surplus_notes_add(notes, &box->self_surplus_ns, member.node, NODE_SELF);
        }
    }
    return surplus_notes_settle(notes, err);
}

// The same for the groups of the leaves, and for all of them together.
static bool find_leaf_surpluses(struct grouping *grouping, uint64_t *surplus_ns_out,
                                struct error *err)
{
    struct surplus_notes *notes = &grouping->surpluses;
    struct member leaf;
    for (uint32_t next = 0; next_leaf(grouping, &next, &leaf);) {
        surplus_notes_add(notes, &box_of(grouping, leaf)->total_surplus_ns, leaf.node,
                          leaf_time(grouping));
        surplus_notes_add(notes, surplus_ns_out, leaf.node, leaf_time(grouping));
    }
    if (!surplus_notes_settle(notes, err))
        return false;
    for (size_t i = 0; i < grouping->groups.count; i++) {
        struct flame_node *box = &grouping->groups.items[i].box;
        box->self_surplus_ns = box->total_surplus_ns;
    }
    return true;
}

static bool add_leaves(struct grouping *grouping, uint64_t *total_ns_out, struct error *err)
{
    struct times total = {0};
    struct member leaf;
    for (uint32_t next = 0, count = 0; next_leaf(grouping, &next, &leaf); count++) {
        if (!cancel_check_step(count, err) || !add_to_group(grouping, leaf, leaf.weight, err))
            return false;
        times_add(&total, leaf.weight);
    }
    grouping->found_leaves = true;
    uint64_t surplus_ns = 0;
    if (grouping->tree->waits.starts && !find_leaf_surpluses(grouping, &surplus_ns, err))
        return false;
    *total_ns_out = tree_summed_ns(grouping->tree, total, surplus_ns);
    return true;
}

static int compare_groups(const void *left, const void *right, void *context)
{
    (void)context;
    const struct group *a = left;
    const struct group *b = right;
    if (!a->frame)
        return compare_u64(a->box.frame, b->box.frame); // Threads keep their order.
    return a->value_ns != b->value_ns ? compare_u64(b->value_ns, a->value_ns)
                                      : frame_compare(a->frame, b->frame);
}

static bool sort_groups(struct grouping *grouping, struct error *err)
{
    struct group *groups = grouping->groups.items;
    size_t sorted_count = 0;
    for (size_t i = 0; i < grouping->groups.count; i++) {
        groups[i].value_ns = flame_node_total_ns(grouping->tree, &groups[i].box);
        if (groups[i].value_ns < grouping->min_sorted_ns)
            continue;
        struct group heavy = groups[i];
        groups[i] = groups[sorted_count];
        groups[sorted_count++] = heavy;
    }
    return sorted_count < 2 ||
           sort_cancellable(groups, sorted_count, sizeof *groups, compare_groups, NULL, err);
}

bool grouping_find_first(struct grouping *grouping, bool has_thread_rows, uint64_t *total_ns_out,
                         struct error *err)
{
    const struct tree *tree = grouping->tree;
    *total_ns_out = tree_ns(tree, tree->total);
    if (grouping->is_bottom_up && !add_leaves(grouping, total_ns_out, err))
        return false;
    for (uint32_t root = 0; !grouping->is_bottom_up && root < tree->count;
         root = tree->nodes[root].end)
        if (!(has_thread_rows ? add_subtree(grouping, root, err)
                              : add_children(grouping, root, err)))
            return false;
    return find_surpluses(grouping, err) && sort_groups(grouping, err);
}

static bool add_caller(struct grouping *grouping, struct member member, struct error *err)
{
    member.node = grouping->tree->nodes[member.node].parent;
    const struct tree_node *caller = &grouping->tree->nodes[member.node];
    if (caller->frame == NO_INDEX)
        return true;
    member.flags = ((member.flags & ~(uint32_t)FLAG_HOLDS_MATCH) |
                    (bottom_up_flags(grouping, caller) & FLAG_HOLDS_MATCH)) &
                   31U;
    return add_member(grouping, member, (struct times){0}, err);
}

static bool find_depths(struct grouping *grouping, struct error *err)
{
    const struct tree *tree = grouping->tree;
    uint32_t *depths = grouping->depths = allocate(tree->count, sizeof *depths, err);
    for (uint32_t i = 0; depths && i < tree->count; i++)
        depths[i] = tree->nodes[i].parent == NO_INDEX ? 0 : depths[tree->nodes[i].parent] + 1;
    return depths != NULL;
}

static bool check_cost(struct grouping *grouping, const struct group *parent, struct error *err)
{
    uint64_t steps = parent->member_count;
    uint64_t rows_left = saturating_sub(grouping->end_row, parent->box.depth);
    if (grouping->is_bottom_up && (parent->box.depth + 1) % FORECAST_ROWS == 0 &&
        rows_left > grouping->steps_left / max_u64(steps, 1)) {
        if (!grouping->depths && !find_depths(grouping, err))
            return false;
        const struct member *members = grouping->members.items + parent->first_member;
        for (size_t i = 0; i < parent->member_count; i++)
            steps += min_u64(grouping->depths[members[i].node], rows_left) - 1;
    }
    if (grouping->is_bottom_up)
        steps += grouping->surpluses.read_bytes / WAIT_BYTES_PER_STEP;
    if (steps > grouping->steps_left)
        return error_set(err, ERROR_TOO_LARGE, "query_too_costly",
                         "This bottom-up view is too deep to work out. Fold recursion first, or "
                         "look at fewer rows.");
    return true;
}

bool grouping_find_below(struct grouping *grouping, const struct group *parent, struct error *err)
{
    if (!cancel_check(err) || !check_cost(grouping, parent, err))
        return false;
    grouping->steps_left -= parent->member_count;
    grouping->groups.count = grouping->found.count = 0;
    grouping->found_leaves = false;
    const struct member *members = grouping->members.items + parent->first_member;
    for (size_t i = 0; i < parent->member_count; i++)
        if (!(grouping->is_bottom_up ? add_caller(grouping, members[i], err)
                                     : add_children(grouping, members[i].node, err)))
            return false;
    grouping->members.count = parent->first_member;
    // Along a chain of callers, the walks stay together and so does their time.
    if (grouping->is_bottom_up && grouping->groups.count == 1 &&
        grouping->found.count == parent->member_count)
        grouping->groups.items[0].box.total_surplus_ns = parent->box.total_surplus_ns;
    else if (!find_surpluses(grouping, err))
        return false;
    return sort_groups(grouping, err);
}

// While this runs, a wanted group's slot holds the index for its next member, plus one.
static inline void keep_if_wanted(struct grouping *grouping, struct member member)
{
    uint32_t *slot = slot_of_node(grouping, &grouping->tree->nodes[member.node]);
    if (*slot)
        grouping->members.items[(*slot)++ - 1] = member;
}

bool grouping_keep_wanted(struct grouping *grouping, struct error *err)
{
    struct group *groups = grouping->groups.items;
    size_t end = grouping->members.count;
    for (size_t i = grouping->groups.count; i--;) {
        groups[i].first_member = end;
        *slot_of_group(grouping, &groups[i]) = groups[i].is_wanted ? (uint32_t)end + 1 : 0;
        end += groups[i].is_wanted ? groups[i].member_count : 0;
    }
    if (!array_reserve(&grouping->members, end - grouping->members.count, err))
        return false;
    grouping->members.count = end;

    struct member leaf;
    for (uint32_t next = 0, count = 0;
         grouping->found_leaves && cancel_allows_step(count) && next_leaf(grouping, &next, &leaf);
         count++)
        keep_if_wanted(grouping, leaf);
    for (size_t i = 0; i < grouping->found.count && cancel_allows_step(i); i++)
        keep_if_wanted(grouping, grouping->found.items[i]);
    for (size_t i = 0; i < grouping->groups.count; i++)
        *slot_of_group(grouping, &groups[i]) = 0;
    return cancel_check(err);
}
