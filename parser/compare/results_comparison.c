#include "parser/compare/results_comparison.h"

#include "parser/base/search.h"
#include "parser/compare/permutation.h"
#include "parser/query/search.h"

#include <math.h>
#include <stdio.h>

void results_comparison_deinit(struct results_comparison *comparison)
{
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        free(comparison->files[side].items);
        measurements_deinit(&comparison->measurements[side]);
    }
    free(comparison->changes.items);
    free(comparison->rows.items);
    for (size_t i = 0; i < comparison->explanation_count; i++)
        explanation_deinit(&comparison->explanations[i]);
}

static bool side_has_file(const struct results_comparison *comparison, enum side side,
                          uint64_t hash)
{
    for (size_t i = 0; i < comparison->files[side].count; i++)
        if (comparison->files[side].items[i].hash == hash)
            return true;
    return false;
}

bool results_comparison_add(struct results_comparison *comparison, enum side side,
                            struct run_name name, const struct results *results, struct error *err)
{
    struct compared_file file = {.device = results_device_name(results), .hash = results->hash};
    (void)snprintf(file.id, sizeof file.id, "%s", name.id ? name.id : "");
    (void)snprintf(file.name, sizeof file.name, "%s", name.title);
    text_make_printable(file.name);
    const char *warnings = results->benchmarks.items[0].warnings;
    for (size_t i = 0; i < CONDITION_COUNT; i++) {
        const char *text = i + 1 < CONDITION_COUNT ? results->context[FIRST_CONDITION + i]
                           : *warnings             ? warnings
                                                   : "none";
        (void)snprintf(file.conditions[i], sizeof file.conditions[i], "%s", text ? text : "");
    }
    if (side_has_file(comparison, side, file.hash))
        file.duplicate = DUPLICATE_ON_SIDE;
    else if (side == SIDE_BASE && side_has_file(comparison, SIDE_HEAD, file.hash))
        file.duplicate = DUPLICATE_OF_HEAD;
    return array_push(&comparison->files[side], err, file) &&
           (file.duplicate || results_append_to(results, &comparison->measurements[side], err));
}

static int compare_names(const struct metric_change *a, const struct metric_change *b)
{
    int order = strcmp(a->key.benchmark, b->key.benchmark);
    order = order ? order : strcmp(a->key.device, b->key.device);
    return order ? order : strcmp(a->key.name, b->key.name);
}

// From 0 to 2, also for medians of zero or less.
static double relative_size(const struct metric_change *change)
{
    const double larger = fmax(fabs(change->medians[SIDE_BASE]), fabs(change->medians[SIDE_HEAD]));
    return metric_change_has_both(change) && larger > 0
               ? fabs(metric_change_difference(change)) / larger
               : 0;
}

static int compare_sizes(const struct metric_change *a, const struct metric_change *b)
{
    const int order = (relative_size(a) < relative_size(b)) - (relative_size(a) > relative_size(b));
    return order ? order : compare_names(a, b);
}

static int compare_changes(const void *left, const void *right)
{
    const struct metric_change *a = left;
    const struct metric_change *b = right;
    return a->outcome != b->outcome ? compare_u64(a->outcome, b->outcome) : compare_sizes(a, b);
}

static int compare_rows(const void *left, const void *right, void *order)
{
    const struct metric_change *a = left;
    const struct metric_change *b = right;
    return *(enum method_order *)order == ORDER_NAME ? compare_names(a, b) : compare_sizes(a, b);
}

// A search looks at each row's benchmark, metric and device, as if they were three methods.
static bool list_rows(struct results_comparison *comparison, struct error *err)
{
    enum { NAMES = 3 };
    const struct query *query = comparison->query;
    const size_t count = comparison->changes.count;
    CLEANUP(frames_deinit) struct frames frames = {.count = (uint32_t)(NAMES * count)};
    if (!(frames.items = allocate(frames.count, sizeof *frames.items, err)))
        return false;
    for (size_t i = 0; i < frames.count; i++) {
        const struct measurement_key key = comparison->changes.items[i / NAMES].key;
        const char *const names[NAMES] = {key.benchmark, key.name, key.device};
        frames.items[i] = (struct frame){names[i % NAMES], "", .matches = true};
    }
    if (query->search &&
        !frames_mark_matches(&frames, query->search, query->search_step_limit, err))
        return false;
    for (size_t i = 0; i < count; i++) {
        const struct frame *names = &frames.items[NAMES * i];
        if ((names[0].matches || names[1].matches || names[2].matches) &&
            !array_push(&comparison->rows, err, comparison->changes.items[i]))
            return false;
    }
    enum method_order order = query->order;
    if (order != ORDER_RELEVANCE && comparison->rows.count)
        qsort_r(comparison->rows.items, comparison->rows.count, sizeof *comparison->rows.items,
                compare_rows, &order);
    return true;
}

static bool is_explained(const struct results_comparison *comparison, struct measurement_key key)
{
    for (size_t i = 0; i < comparison->explanation_count; i++)
        if (explanation_is_of(&comparison->explanations[i], key.device, key.benchmark))
            return true;
    return false;
}

static void choose_explanations(struct results_comparison *comparison)
{
    for (size_t i = 0; i < comparison->outcome_counts[METRIC_REGRESSED] &&
                       comparison->explanation_count < MAX_EXPLANATIONS;
         i++) {
        const struct metric_change *change = &comparison->changes.items[i];
        if (is_explained(comparison, change->key))
            continue;
        for (int is_profiled = 1; is_profiled >= 0; is_profiled--)
            explanation_init(&comparison->explanations[comparison->explanation_count++], change,
                             is_profiled, comparison->query);
    }
}

bool results_comparison_judge(struct results_comparison *comparison, const struct query *query,
                              bool floors_all_times, struct error *err)
{
    comparison->query = query;
    if (!metric_changes_find(comparison->measurements, &query->gate, floors_all_times,
                             &comparison->changes, err))
        return false;
    array_sort(&comparison->changes, compare_changes);
    size_t *counts = comparison->outcome_counts;
    for (size_t i = 0; i < comparison->changes.count; i++)
        counts[comparison->changes.items[i].outcome]++;
    const bool is_in_doubt = counts[METRIC_UNTESTED] || !results_comparison_tested(comparison);
    comparison->verdict = counts[METRIC_REGRESSED] ? VERDICT_REGRESSED
                          : is_in_doubt            ? VERDICT_INCONCLUSIVE
                                                   : VERDICT_NO_REGRESSION;
    choose_explanations(comparison);
    return list_rows(comparison, err);
}

// Metrics that have just enough runs can still lack a share of alpha. One more run then helps.
size_t results_comparison_runs_needed(const struct results_comparison *comparison)
{
    size_t needed = 0;
    for (size_t i = 0; i < comparison->changes.count; i++) {
        const struct metric_change *change = &comparison->changes.items[i];
        if (change->outcome == METRIC_UNTESTED)
            needed = max_u64(needed, 1 + min_u64(change->sides[SIDE_BASE]->runs.count,
                                                 change->sides[SIDE_HEAD]->runs.count));
    }
    return needed ? max_u64(needed, permutation_runs_needed(comparison->query->gate.alpha)) : 0;
}

bool error_results_on_one_side(enum side side, struct error *err)
{
    return error_set(err, ERROR_NO_MATCH, "results_on_one_side",
                     "The %s has benchmark results, but the %s has only traces. Its benchmark may "
                     "have failed. Choose results for both sides, or traces for both.",
                     side_names[side], side_names[!side]);
}
