#include "parser/compare/ranking.h"

#include "parser/base/sort.h"
#include "parser/query/search.h"

#include <math.h>

// With too few runs for a test, the methods that took longer are what the user has come for.
static bool seems_slower(const struct changes *changes, uint32_t method)
{
    const struct method_changes *own = &changes->methods[method];
    const struct change *self = &own->of[MEASURE_SELF];
    return !changes->methods[WHOLE].of[MEASURE_TOTAL].has_interval &&
           method_changes_outcome(own) != OUTCOME_REGRESSED && change_difference(self) > 0 &&
           change_size(self) >= changes->gate.time.absolute;
}

enum measure ranking_measure(const struct changes *changes, enum method_order order,
                             uint32_t method)
{
    if (order == ORDER_CALLS || order == ORDER_SELF || order == ORDER_TOTAL)
        return order == ORDER_CALLS  ? MEASURE_CALLS
               : order == ORDER_SELF ? MEASURE_SELF
                                     : MEASURE_TOTAL;
    if (seems_slower(changes, method))
        return MEASURE_SELF;
    const struct change *own = changes->methods[method].of;
    const enum outcome outcome = method_changes_outcome(&changes->methods[method]);
    for (enum measure measure = 0; outcome >= OUTCOME_IMPROVED && measure < MEASURE_COUNT;
         measure++)
        if (own[measure].outcome == outcome)
            return measure;
    return runs_count_calls(changes->runs) && change_size(&own[MEASURE_CALLS]) ? MEASURE_CALLS
                                                                               : MEASURE_SELF;
}

struct sorting {
    const struct changes *changes;
    const struct causes *causes;
    enum method_order order;
    enum change_column column;
};

// From the last in the table to the first.
enum relevance {
    FELL,
    ROSE,
    FOLLOWS_IMPROVEMENT,
    FOLLOWS_REGRESSION,
    IMPROVED,
    SEEMS_SLOWER,
    REGRESSED,
};

// Higher comes first. The many callers whose total follows a callee's come after the methods that
// changed by themselves.
static uint64_t relevance_of(const struct sorting *by, uint32_t method)
{
    for (size_t i = 0; i < by->causes->count; i++)
        if (by->causes->items[i].method == method)
            return UINT64_MAX - i;
    const struct method_changes *own = &by->changes->methods[method];
    const enum outcome outcome = method_changes_outcome(own);
    const enum measure measure = ranking_measure(by->changes, by->order, method);
    enum relevance relevance = change_difference(&own->of[measure]) > 0 ? ROSE : FELL;
    if (seems_slower(by->changes, method))
        relevance = SEEMS_SLOWER;
    else if (outcome == OUTCOME_REGRESSED)
        relevance = own->is_implied ? FOLLOWS_REGRESSION : REGRESSED;
    else if (outcome == OUTCOME_IMPROVED)
        relevance = own->is_implied ? FOLLOWS_IMPROVEMENT : IMPROVED;
    return 2U * relevance + (measure == MEASURE_CALLS);
}

static double column_value(const struct sorting *by, uint32_t method)
{
    const struct change *change =
        &by->changes->methods[method].of[ranking_measure(by->changes, by->order, method)];
    const double difference = (double)change_difference(change);
    const double base = (double)change->medians[SIDE_BASE];
    switch (by->order == ORDER_RELEVANCE ? COLUMN_SIZE : by->column) {
    case COLUMN_INCREASE:
        return difference;
    case COLUMN_DECREASE:
        return -difference;
    case COLUMN_PERCENT:
        return base > 0 ? difference / base : difference > 0 ? INFINITY : 0;
    case COLUMN_BASE:
        return base;
    case COLUMN_HEAD:
        return (double)change->medians[SIDE_HEAD];
    case COLUMN_SIZE:
        break;
    }
    return fabs(difference);
}

static int compare_columns(const struct sorting *by, uint32_t a, uint32_t b)
{
    const double values[] = {column_value(by, a), column_value(by, b)};
    return (values[0] < values[1]) - (values[0] > values[1]);
}

static int compare_methods(const void *left, const void *right, void *context)
{
    const struct sorting *by = context;
    const uint32_t a = *(const uint32_t *)left;
    const uint32_t b = *(const uint32_t *)right;
    int order = 0;
    if (by->order == ORDER_RELEVANCE)
        order = compare_u64(relevance_of(by, b), relevance_of(by, a));
    if (!order && by->order != ORDER_NAME)
        order = compare_columns(by, a, b);
    if (!order && by->order != ORDER_NAME)
        order = compare_u64(change_size(&by->changes->methods[b].of[MEASURE_TOTAL]),
                            change_size(&by->changes->methods[a].of[MEASURE_TOTAL]));
    if (order)
        return order;
    const struct frame frames[] = {runs_frame(by->changes->runs, a),
                                   runs_frame(by->changes->runs, b)};
    return frame_compare(&frames[0], &frames[1]);
}

static bool list_matches(struct ranking *list, const struct runs *runs, const struct query *query,
                         struct error *err)
{
    CLEANUP(frames_deinit) struct frames frames = {0};
    if (!tree_merge_list_frames(&runs->merge, &frames, err))
        return false;
    if (query->search &&
        !frames_mark_matches(&frames, query->search, query->search_step_limit, err))
        return false;
    for (uint32_t method = FIRST_METHOD; method < frames.count; method++)
        if (!query->search || frames.items[method].matches)
            list->items[list->count++] = method;
    return true;
}

static bool is_only_on(const struct runs *runs, uint32_t method, enum side side)
{
    const uint32_t *counts = runs->methods.items[method].runs;
    return !counts[!side] && 2 * (size_t)counts[side] >= runs->sides[side].count;
}

bool rankings_init(struct rankings *rankings, const struct changes *changes,
                   const struct causes *causes, const struct query *query, struct error *err)
{
    const struct runs *runs = changes->runs;
    *rankings = (struct rankings){0};
    if (query->order == ORDER_CALLS && !runs_count_calls(runs))
        return error_set(err, ERROR_NO_MATCH, "no_call_counts",
                         "These runs have no call counts to sort by. Sort by self or total.");
    struct ranking *lists[] = {&rankings->all, &rankings->added, &rankings->vanished};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        if (!(lists[i]->items = allocate(runs->methods.count, sizeof(uint32_t), err)))
            return false;
    struct ranking *all = &rankings->all;
    struct sorting by = {changes, causes, query->order, query->change_column};
    if (!list_matches(all, runs, query, err) ||
        !sort_cancellable(all->items, all->count, sizeof *all->items, compare_methods, &by, err))
        return false;
    for (const uint32_t *method = all->items; method < all->items + all->count; method++) {
        if (is_only_on(runs, *method, SIDE_HEAD))
            rankings->added.items[rankings->added.count++] = *method;
        if (is_only_on(runs, *method, SIDE_BASE))
            rankings->vanished.items[rankings->vanished.count++] = *method;
    }
    return true;
}

void rankings_deinit(struct rankings *rankings)
{
    free(rankings->all.items);
    free(rankings->added.items);
    free(rankings->vanished.items);
}

uint32_t ranking_locate(struct ranking list, const struct runs *runs, const char *name)
{
    for (uint32_t place = 0; place < list.count; place++) {
        const struct frame frame = runs_frame(runs, list.items[place]);
        if (frame_is_named(name, &frame))
            return place;
    }
    return NO_INDEX;
}

struct ranking ranking_page(struct ranking list, const struct query *query)
{
    size_t skipped = min_u64(query->offset, list.count);
    return (struct ranking){list.items + skipped,
                            min_u64(list.count - skipped, query->limit ? query->limit : SIZE_MAX)};
}
