#include "parser/merge/spreads.h"

#include "parser/base/cancel.h"
#include "parser/base/sort.h"
#include "parser/base/statistics.h"
#include "parser/merge/trace_times.h"

// The most times that are held at once, of 8 bytes each.
enum { MAX_HELD_TIMES = 4 << 20 };

// Interpolates between the two nearest values, as Macrobenchmark does, and rounds down.
static uint64_t percentile_ns(uint64_t *values, size_t count, unsigned percent)
{
    const size_t below = (count - 1) * percent / 100;
    const size_t hundredths = (count - 1) * percent % 100;
    select_rank(values, count, below);
    uint64_t above = UINT64_MAX;
    for (size_t i = below + 1; hundredths && i < count; i++)
        above = min_u64(above, values[i]);
    return values[below] + scale_u64(above - values[below], hundredths, 100);
}

// `values` holds the times that the spread has so far. Of equally slow traces, the first counts.
static void add_time(struct spread *spread, uint64_t *values, uint64_t ns, const char *id)
{
    if (!spread->traces || ns > spread->slowest_ns) {
        spread->slowest_ns = ns;
        spread->slowest_trace = id;
    }
    values[spread->traces++] = ns;
}

static void find_percentiles(struct spread *spread, uint64_t *values)
{
    spread->p50_ns = spread->traces ? percentile_ns(values, spread->traces, 50) : 0;
    spread->p90_ns = spread->traces ? percentile_ns(values, spread->traces, 90) : 0;
}

// Fills `starts`, which has one more item than there are groups, with where each group's times
// would begin in one long array. It counts them only if the set is too large to guess generously.
static bool place_groups(const struct merged_set *set, struct trace_times *times,
                         size_t group_count, size_t *starts, struct error *err)
{
    const bool all_fit = group_count * set->trace_count <= MAX_HELD_TIMES;
    for (size_t i = 0; !all_fit && i < set->entries.count; i++) {
        if (!cancel_check(err))
            return false;
        if (!set->entries.items[i].is_summed)
            continue;
        trace_times_read(times, set->entries.items[i].member);
        for (size_t j = 0; j < times->count; j++)
            starts[times->items[j].group + 1]++;
    }
    for (size_t group = 0; group < group_count; group++)
        starts[group + 1] += starts[group] + (all_fit ? set->trace_count : 0);
    return true;
}

// One pass over the traces, for the groups from `first` to before `end`.
static bool fill_spreads(const struct merged_tree *merged, struct trace_times *times,
                         const size_t *starts, size_t first, size_t end, struct spread *spreads,
                         struct error *err)
{
    const struct merged_set *set = merged->set;
    CLEANUP(free_pointer)
    uint64_t *values = allocate_unzeroed(starts[end] - starts[first], sizeof *values, err);
    for (size_t i = 0; values && i < set->entries.count; i++) {
        const struct set_member *member = set->entries.items[i].member;
        if (!cancel_check(err))
            return false;
        if (!set->entries.items[i].is_summed)
            continue;
        trace_times_read(times, member);
        for (const struct group_time *time = times->items; time < times->items + times->count;
             time++)
            if (time->group >= first && time->group < end)
                add_time(&spreads[time->group], values + (starts[time->group] - starts[first]),
                         tree_ns(&merged->tree, time->total), member->id);
    }
    for (size_t group = first; values && group < end; group++)
        find_percentiles(&spreads[group], values + (starts[group] - starts[first]));
    return values != NULL;
}

struct spread *spreads_find(const struct merged_tree *merged, const uint32_t *group_of,
                            size_t group_count, struct error *err)
{
    CLEANUP(trace_times_deinit) struct trace_times times = {0};
    CLEANUP(free_pointer) size_t *starts = allocate(group_count + 1, sizeof *starts, err);
    if (!starts || !trace_times_init(&times, &merged->tree, group_of, group_count, err) ||
        !place_groups(merged->set, &times, group_count, starts, err))
        return NULL;
    struct spread *spreads = allocate(group_count, sizeof *spreads, err);
    for (size_t first = 0, end; spreads && first < group_count; first = end) {
        for (end = first + 1;
             end < group_count && starts[end + 1] - starts[first] <= MAX_HELD_TIMES;)
            end++;
        if (!fill_spreads(merged, &times, starts, first, end, spreads, err)) {
            free(spreads);
            return NULL;
        }
    }
    return spreads;
}

// By node: its row in the table, or NO_INDEX. The caller frees it.
static uint32_t *find_rows(const struct method_table *table, const struct tree *tree,
                           struct error *err)
{
    // By frame: its row plus one, or 0.
    CLEANUP(free_pointer) uint32_t *rows = allocate(tree->frames->count, sizeof *rows, err);
    uint32_t *row_of = rows ? allocate(tree->count, sizeof *row_of, err) : NULL;
    if (!row_of)
        return NULL;
    for (uint32_t i = 0; i < table->count; i++)
        rows[table->rows[i].frame - tree->frames->items] = i + 1;
    for (uint32_t i = 0; i < tree->count; i++) {
        const uint32_t frame = tree->nodes[i].frame;
        row_of[i] = frame == NO_INDEX ? NO_INDEX : rows[frame] - 1;
    }
    return row_of;
}

// By node: 0 if it is a call of a named frame, or else NO_INDEX. The caller frees it.
static uint32_t *group_named(const struct tree *tree, const bool *is_named, struct error *err)
{
    uint32_t *group_of = allocate(tree->count, sizeof *group_of, err);
    for (uint32_t i = 0; group_of && i < tree->count; i++)
        group_of[i] =
            tree->nodes[i].frame != NO_INDEX && is_named[tree->nodes[i].frame] ? 0 : NO_INDEX;
    return group_of;
}

static bool add_spreads(struct method_table *table, const struct merged_tree *merged,
                        struct error *err)
{
    CLEANUP(free_pointer)
    uint32_t *row_of = find_rows(table, &merged->tree, err);
    if (!row_of || !(table->spreads = spreads_find(merged, row_of, table->count, err)))
        return false;
    for (size_t i = 0; i < table->count; i++)
        table->rows[i].spread = &table->spreads[i];
    return true;
}

// The spreads lie in the order of the totals, which decides between equal ones.
static int compare_spread_rows(const void *left, const void *right, void *order)
{
    const struct spread *a = ((const struct method_row *)left)->spread;
    const struct spread *b = ((const struct method_row *)right)->spread;
    const int result = spread_compare(a, b, *(const enum method_order *)order);
    return result ? result : (a > b) - (a < b);
}

static void locate(struct method_table *table, const struct query *query)
{
    for (size_t i = table->count; query->locate && i--;)
        if (frame_is_named(query->locate, table->rows[i].frame))
            table->located_offset = i;
}

static void cut(struct method_table *table, const struct query *query)
{
    const size_t skipped = min_u64(query->offset, table->count);
    table->count = min_u64(table->count - skipped, query->limit ? query->limit : UINT64_MAX);
    memmove(table->rows, table->rows + skipped, table->count * sizeof *table->rows);
}

bool method_table_init_spread(struct method_table *table, const struct tree *tree,
                              const struct query *query, struct error *err)
{
    if (!tree->merged)
        return method_table_init(table, tree, query, err);
    // Only the rows that are shown need their spreads, unless those decide which are shown.
    enum method_order order = query->order;
    if (!order_is_by_spread(order))
        return method_table_init(table, tree, query, err) && add_spreads(table, tree->merged, err);
    struct query all_rows = *query;
    all_rows.order = ORDER_TOTAL;
    all_rows.offset = all_rows.limit = 0;
    if (!method_table_init(table, tree, &all_rows, err) || !add_spreads(table, tree->merged, err) ||
        !sort_cancellable(table->rows, table->count, sizeof *table->rows, compare_spread_rows,
                          &order, err))
        return false;
    locate(table, query);
    cut(table, query);
    return true;
}

// One trace's time in the method.
struct labelled_time {
    const char *value;
    const char *id;
    bool has_run;
    uint64_t ns;
};

static int compare_values(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) : !a - !b;
}

static int compare_labelled_times(const void *left, const void *right)
{
    const struct labelled_time *a = left;
    const struct labelled_time *b = right;
    const int order = compare_values(a->value, b->value);
    return order ? order : strcmp(a->id, b->id);
}

static int compare_label_groups(const void *left, const void *right)
{
    const struct label_group *a = left;
    const struct label_group *b = right;
    const int order = compare_u64(b->spread.p50_ns, a->spread.p50_ns);
    return order ? order : compare_values(a->value, b->value);
}

static bool read_method_times(const struct merged_tree *merged, struct labelled_time *times_out,
                              struct error *err)
{
    const struct tree *tree = &merged->tree;
    CLEANUP(free_pointer) bool *is_named = frames_named(tree->frames, merged->query.method, err);
    CLEANUP(free_pointer) uint32_t *group_of = is_named ? group_named(tree, is_named, err) : NULL;
    CLEANUP(trace_times_deinit) struct trace_times times = {0};
    if (!group_of || !trace_times_init(&times, tree, group_of, 1, err))
        return false;
    for (size_t i = 0; i < merged->set->entries.count; i++) {
        const struct set_entry *entry = &merged->set->entries.items[i];
        if (!cancel_check(err))
            return false;
        if (!entry->is_summed)
            continue;
        trace_times_read(&times, entry->member);
        const char *id = entry->member->id;
        *times_out++ = (struct labelled_time){
            merged->find_label ? merged->find_label(merged->label_context, id) : NULL, id,
            times.count > 0, times.count ? tree_ns(tree, times.items[0].total) : 0};
    }
    return true;
}

// `values` is room for `count` times.
static struct label_group sum_group(const struct labelled_time *times, size_t count,
                                    uint64_t *values)
{
    struct label_group group = {.value = times->value, .trace_count = count};
    for (const struct labelled_time *time = times; time < times + count; time++) {
        group.total_ns += time->ns;
        if (time->has_run)
            add_time(&group.spread, values, time->ns, time->id);
    }
    find_percentiles(&group.spread, values);
    return group;
}

bool method_spread_init(struct method_spread *spread, const struct merged_tree *merged,
                        struct error *err)
{
    *spread = (struct method_spread){0};
    const size_t count = merged->set->trace_count;
    CLEANUP(free_pointer) struct labelled_time *times = allocate(count, sizeof *times, err);
    CLEANUP(free_pointer) uint64_t *values = allocate(count, sizeof *values, err);
    if (!times || !values || !read_method_times(merged, times, err))
        return false;
    spread->all = sum_group(times, count, values).spread;
    if (!merged->query.by_label)
        return true;
    qsort(times, count, sizeof *times, compare_labelled_times);
    for (size_t first = 0, end; first < count; first = end) {
        for (end = first; end < count && compare_values(times[first].value, times[end].value) == 0;)
            end++;
        if (!array_push(&spread->groups, err, sum_group(times + first, end - first, values)))
            return false;
    }
    qsort(spread->groups.items, spread->groups.count, sizeof *spread->groups.items,
          compare_label_groups);
    return true;
}

void method_spread_deinit(struct method_spread *spread)
{
    free(spread->groups.items);
}
