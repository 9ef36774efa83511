#include "parser/compare/comparison.h"

#include "parser/compare/judge.h"
#include "parser/compare/permutation.h"

const char *const verdict_names[] = {"no regression", "regressed", "inconclusive"};
const char *const outcome_names[] = {"untested", "unchanged", "moved", "improved", "regressed"};

enum measure telling_measure(const struct comparison *comparison, uint32_t method)
{
    const struct method_changes *changes = &comparison->methods[method];
    enum outcome outcome = overall_outcome(changes);
    for (enum measure measure = 0; outcome >= OUTCOME_IMPROVED && measure < MEASURE_COUNT;
         measure++)
        if (has_outcome(changes, measure, outcome))
            return measure;
    return MEASURE_SELF;
}

static uint64_t size_of(const struct change *change)
{
    return (uint64_t)llabs(change_of(change));
}

// Higher comes first. The many callers whose total follows a callee's come after what has changed
// by itself.
static uint64_t tier_of(const struct comparison *comparison, uint32_t method)
{
    enum outcome outcome = overall_outcome(&comparison->methods[method]);
    enum measure measure = telling_measure(comparison, method);
    for (size_t i = 0; i < comparison->cause_count; i++)
        if (comparison->causes[i].method == method)
            return UINT64_MAX - i;
    if (outcome < OUTCOME_IMPROVED)
        return counts_calls(comparison->runs) &&
               change_of(&comparison->methods[method].of[MEASURE_CALLS]);
    return 2 + (outcome == OUTCOME_REGRESSED) * 2U + (measure == MEASURE_CALLS) +
           (measure != MEASURE_TOTAL) * 4U;
}

static int compare_methods(const void *left, const void *right, void *context)
{
    const struct comparison *comparison = context;
    const uint32_t a = *(const uint32_t *)left;
    const uint32_t b = *(const uint32_t *)right;
    int order = compare_u64(tier_of(comparison, b), tier_of(comparison, a));
    if (!order)
        order = compare_u64(size_of(&comparison->methods[b].of[telling_measure(comparison, b)]),
                            size_of(&comparison->methods[a].of[telling_measure(comparison, a)]));
    if (!order)
        order = compare_u64(size_of(&comparison->methods[b].of[MEASURE_TOTAL]),
                            size_of(&comparison->methods[a].of[MEASURE_TOTAL]));
    return order ? order : compare_u64(a, b);
}

static bool is_only_on(const struct runs *runs, uint32_t method, enum side side)
{
    const uint32_t *counts = runs->methods.items[method].runs;
    return !counts[!side] && 2 * (size_t)counts[side] >= runs->sides[side].count;
}

static bool rank_methods(struct comparison *comparison, struct error *err)
{
    const struct runs *runs = comparison->runs;
    struct ranking *lists[] = {&comparison->ranked, &comparison->added, &comparison->vanished};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        if (!(lists[i]->items = allocate(runs->methods.count, sizeof(uint32_t), err)))
            return false;
    struct ranking *ranked = &comparison->ranked;
    for (uint32_t method = 1; method < runs->methods.count; method++)
        ranked->items[ranked->count++] = method;
    qsort_r(ranked->items, ranked->count, sizeof *ranked->items, compare_methods, comparison);
    for (const uint32_t *method = ranked->items; method < ranked->items + ranked->count; method++) {
        if (is_only_on(runs, *method, SIDE_HEAD))
            comparison->added.items[comparison->added.count++] = *method;
        if (is_only_on(runs, *method, SIDE_BASE))
            comparison->vanished.items[comparison->vanished.count++] = *method;
    }
    return true;
}

bool has_regression(const struct comparison *comparison, enum measure measure)
{
    for (size_t method = 0; method < comparison->runs->methods.count; method++)
        if (has_outcome(&comparison->methods[method], measure, OUTCOME_REGRESSED))
            return true;
    return false;
}

// An incomplete run looks too fast. In the base it can feign a regression, so the base's other runs
// must be enough to show one. On either side it can hide one, if only by adding noise.
static enum verdict reach_verdict(const struct comparison *comparison)
{
    const struct runs *runs = comparison->runs;
    const size_t *incomplete_counts = comparison->incomplete_counts;
    size_t base_count = runs->sides[SIDE_BASE].count - incomplete_counts[SIDE_BASE];
    if ((base_count && has_regression(comparison, MEASURE_CALLS)) ||
        (can_reach(comparison->gate.alpha, base_count, runs->sides[SIDE_HEAD].count) &&
         has_time_regression(comparison)))
        return VERDICT_REGRESSED;
    return comparison->runs_needed || incomplete_counts[SIDE_BASE] || incomplete_counts[SIDE_HEAD]
               ? VERDICT_INCONCLUSIVE
               : VERDICT_NO_REGRESSION;
}

bool comparison_init(struct comparison *comparison, const struct runs *runs, struct gate gate,
                     struct error *err)
{
    *comparison = (struct comparison){.runs = runs, .gate = gate};
    comparison->methods = allocate(runs->methods.count, sizeof *comparison->methods, err);
    if (!comparison->methods)
        return false;
    for (enum side side = 0; side < SIDE_COUNT; side++)
        for (size_t i = 0; i < runs->sides[side].count; i++)
            comparison->incomplete_counts[side] += is_incomplete_run(&runs->sides[side].items[i]);
    judge_medians(comparison);
    if (!can_reach(gate.alpha, runs->sides[SIDE_BASE].count, runs->sides[SIDE_HEAD].count))
        comparison->runs_needed = runs_needed(gate.alpha);
    else if (!has_empty_side(runs) &&
             !(judge_times(comparison, err) && excuse_moved_time(comparison, err)))
        return false;
    comparison->verdict = reach_verdict(comparison);
    return find_causes(comparison, err) && rank_methods(comparison, err);
}

void comparison_deinit(struct comparison *comparison)
{
    free(comparison->methods);
    free(comparison->ranked.items);
    free(comparison->added.items);
    free(comparison->vanished.items);
}
