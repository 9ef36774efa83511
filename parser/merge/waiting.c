#include "parser/merge/waiting.h"

#include "parser/base/cancel.h"
#include "parser/merge/trace_times.h"
#include "parser/query/surplus.h"

// Which of the tree's sums a path's self time is in. The values below these are the categories.
enum path_sum { SUM_IDLE = CATEGORY_COUNT, SUM_FILTERED, SUM_SHOWN, SUM_NONE, SUM_COUNT };

// The traces that have a surplus in some node. The others have none in any sum of nodes.
struct surplus_traces {
    ARRAY(struct set_entry) entries;
};

static void surplus_traces_deinit(struct surplus_traces *traces)
{
    free(traces->entries.items);
}

static bool is_shown(const struct tree *tree, uint32_t path)
{
    return tree->node_of[path] != NO_INDEX && tree->nodes[tree->node_of[path]].parent != NO_INDEX;
}

static void mark_shown_paths(const struct tree *tree, enum path_sum sum, uint8_t *sum_of)
{
    for (uint32_t path = 0; path < tree->index_node_count; path++)
        if (is_shown(tree, path))
            sum_of[path] = (uint8_t)sum;
}

static bool transform_again(struct tree *tree, struct query query, struct transform_options options,
                            struct error *err)
{
    for (uint32_t i = 0; i < tree->count; i++)
        tree_node_clear_sums(&tree->nodes[i]);
    return tree_transform(tree, &query, options, err);
}

// Goes step by step, to see where each path's time leaves the tree.
static bool transform_in_steps(struct tree *tree, const struct query *query,
                               struct transform_options options, uint8_t *sum_of, struct error *err)
{
    memset(sum_of, SUM_NONE, tree->index_node_count);
    mark_shown_paths(tree, SUM_IDLE, sum_of);
    if (!tree_transform(tree, &(struct query){.hide_idle = query->hide_idle}, options, err))
        return false;
    mark_shown_paths(tree, SUM_FILTERED, sum_of);
    if (!transform_again(tree, (struct query){.transforms = query->transforms}, options, err))
        return false;
    for (uint32_t path = 0; path < tree->index_node_count; path++)
        if (is_shown(tree, path))
            sum_of[path] =
                (uint8_t)tree->frames->items[tree->nodes[tree->node_of[path]].frame].category;
    return transform_again(tree, (struct query){.categories = query->categories}, options, err);
}

static void remove_surplus(struct times *sum, struct times part)
{
    sum->cpu_ns -= saturating_sub(part.cpu_ns, part.wall_ns);
}

// Returns whether any of the member's nodes has a surplus.
static bool remove_surpluses(struct tree *tree, const struct set_member *member,
                             const uint8_t *sum_of)
{
    struct times sums[SUM_COUNT] = {0};
    bool has_surplus = false;
    for (struct member_reader reader = set_member_read(member); set_member_next_node(&reader);) {
        const struct member_node node = reader.node;
        times_add(&sums[sum_of[node.path]], node.self);
        if (sum_of[node.path] < CATEGORY_COUNT)
            times_add(&sums[is_shown(tree, node.path) ? SUM_SHOWN : SUM_FILTERED], node.self);
        has_surplus |= node.self.cpu_ns > node.self.wall_ns;
    }
    for (size_t category = 0; category < CATEGORY_COUNT; category++)
        remove_surplus(&tree->by_category[category], sums[category]);
    remove_surplus(&tree->idle, sums[SUM_IDLE]);
    remove_surplus(&tree->filtered, sums[SUM_FILTERED]);
    remove_surplus(&tree->total, sums[SUM_SHOWN]);
    return has_surplus;
}

// Moves each node's place in `ends` past its entries, which are written unless `packed` is NULL.
static bool pack_traces(const struct surplus_traces *traces, struct trace_times *times,
                        size_t *ends, char *packed, struct error *err)
{
    for (size_t trace = 0; trace < traces->entries.count; trace++) {
        if (!cancel_check(err))
            return false;
        trace_times_read(times, traces->entries.items[trace].member);
        for (size_t i = 0; i < times->count; i++) {
            const struct group_time *time = &times->items[i];
            char unused[MAX_TRACE_WAIT_BYTES];
            char *to = packed ? packed + ends[time->group] : unused;
            ends[time->group] += (size_t)(trace_wait_pack(to, trace, time->self, time->total) - to);
        }
    }
    return true;
}

static bool fill_waits(struct tree *tree, const struct surplus_traces *traces, struct error *err)
{
    struct trace_waits *waits = &tree->waits;
    CLEANUP(free_pointer) uint32_t *group_of = group_each_node(tree, err);
    CLEANUP(trace_times_deinit) struct trace_times times = {0};
    if (group_of == NULL || !trace_times_init(&times, tree, group_of, tree->count, err))
        return false;
    times.sums_self = true;
    waits->trace_count = traces->entries.count;
    waits->starts = allocate((size_t)tree->count + 1, sizeof *waits->starts, err);
    if (waits->starts == NULL)
        return false;
    // A node's end is the next one's start. It holds first its size, and then where it begins.
    size_t *ends = waits->starts + 1;
    if (!pack_traces(traces, &times, ends, NULL, err))
        return false;
    size_t total_bytes = 0;
    for (uint32_t i = 0; i < tree->count; i++) {
        const size_t bytes = ends[i];
        ends[i] = total_bytes;
        total_bytes += bytes;
    }
    waits->packed = allocate_unzeroed(total_bytes, 1, err);
    return waits->packed != NULL && pack_traces(traces, &times, ends, waits->packed, err);
}

bool waiting_transform(struct tree *tree, const struct query *query,
                       struct transform_options options, struct error *err)
{
    const struct merged_set *set = tree->merged->set;
    CLEANUP(free_pointer) uint8_t *sum_of = allocate_unzeroed(tree->index_node_count, 1, err);
    if (sum_of == NULL || !transform_in_steps(tree, query, options, sum_of, err))
        return false;
    CLEANUP(surplus_traces_deinit) struct surplus_traces traces = {0};
    for (size_t i = 0; i < set->entries.count; i++) {
        const struct set_entry entry = set->entries.items[i];
        if (!cancel_check(err) ||
            (entry.is_summed && remove_surpluses(tree, entry.member, sum_of) &&
             !array_push(&traces.entries, err, entry)))
            return false;
    }
    return !traces.entries.count || fill_waits(tree, &traces, err);
}
