// The permutation test needs the same number of runs for all of its features. So the metrics are
// tested in groups of equal run counts, and the groups share alpha.
#include "parser/compare/metric_changes.h"

#include "parser/base/statistics.h"
#include "parser/base/units.h"
#include "parser/compare/permutation.h"
#include "parser/results/metric_names.h"

#include <math.h>

// A Microbenchmark's 50 runs follow one another within seconds, and neighbours are alike. So where
// there are many runs, they are cut into at least this many blocks, whose medians are tested.
enum { MIN_BLOCKS = 10, MAX_BLOCKS = 50 };

// A large change in one direction can mask a smaller one in the other, so the test is repeated
// without what it has found.
enum { MAX_ROUNDS = 3 };

// A count such as allocationCount is an average, and jitters by fractions.
#define COUNT_FLOOR 0.5

// Drift is noise that all runs of a benchmark in one build share, so their spread does not show it.
// It is estimated from so many metrics on. Changes that scatter by more than MAX_DRIFT are taken
// for real, and an interval allows for DRIFT_MARGIN standard deviations.
enum { MIN_DRIFT_METRICS = 8, DRIFT_MARGIN = 3 };
#define MAX_DRIFT 0.03

struct feature {
    struct metric_change *change;
    size_t block_runs;
    size_t block_counts[SIDE_COUNT];
    bool is_count;
    double floor;
    double scale; // What values are divided by; 0 if their logarithms are tested instead.
    double means[SIDE_COUNT];
    double variances[SIDE_COUNT]; // Of those means.
    struct feature_result result;
    double alpha; // What `result.p` is held against; 0 if it was not tested.
};

struct group {
    struct feature *features;
    size_t count;
    double alpha;
};

double metric_change_percent(const struct metric_change *change)
{
    return metric_change_has_both(change) && change->medians[SIDE_BASE] > 0
               ? 100 * metric_change_difference(change) / change->medians[SIDE_BASE]
               : (double)NAN;
}

static bool add_change(metric_changes *changes, struct measurement_key key,
                       const struct measurement *base, const struct measurement *head,
                       struct error *err)
{
    const struct metric_traits traits = metric_traits_of(key.name);
    struct metric_change change = {key,
                                   traits.unit,
                                   {base, head},
                                   .outcome = !base                    ? METRIC_NEW
                                              : !head                  ? METRIC_VANISHED
                                              : traits.is_lower_better ? METRIC_UNTESTED
                                                                       : METRIC_NO_DIRECTION};
    for (enum side side = 0; side < SIDE_COUNT; side++)
        if (change.sides[side] &&
            !measurement_median(change.sides[side], &change.medians[side], err))
            return false;
    return array_push(changes, err, change);
}

static bool pair_metrics(const struct measurements sides[SIDE_COUNT], metric_changes *changes,
                         struct error *err)
{
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        for (size_t i = 0; i < sides[side].items.count; i++) {
            const struct measurement_key key =
                measurements_key(&sides[side], &sides[side].items.items[i]);
            const struct measurement *base = measurements_find(&sides[SIDE_BASE], key);
            if ((side == SIDE_BASE || !base) &&
                !add_change(changes, key, base, measurements_find(&sides[SIDE_HEAD], key), err))
                return false;
        }
    }
    return true;
}

// Nothing here depends on which side a run is on, or the test would not be exact.
static struct feature describe_feature(struct metric_change *change, const struct gate *gate,
                                       bool floors_all_times)
{
    const size_t counts[] = {change->sides[SIDE_BASE]->runs.count,
                             change->sides[SIDE_HEAD]->runs.count};
    struct feature feature = {change, max_u64(min_u64(counts[0], counts[1]) / MIN_BLOCKS, 1),
                              .is_count = strcmp(change->unit, "count") == 0};
    bool reaches_zero = false;
    double mean_size = 0;
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        feature.block_counts[side] = min_u64(counts[side] / feature.block_runs, MAX_BLOCKS);
        for (size_t run = 0; run < counts[side]; run++) {
            const double value = change->sides[side]->runs.items[run];
            reaches_zero |= value <= 0;
            mean_size += fabs(value) / (double)(counts[0] + counts[1]);
        }
    }
    const bool is_ms = strcmp(change->unit, "ms") == 0;
    if (feature.is_count)
        feature.floor = COUNT_FLOOR;
    else if ((is_ms || strcmp(change->unit, "ns") == 0) && (reaches_zero || floors_all_times))
        feature.floor = (double)gate->time.absolute / (is_ms ? (double)NS_PER_MS : 1);
    // This makes a change by the floor count about as much as one of 10% does elsewhere.
    if (reaches_zero)
        feature.scale = fmax(mean_size + 10 * feature.floor, 1e-9);
    return feature;
}

static double smallest_p_of(const struct feature *feature)
{
    return permutation_smallest_p(feature->block_counts[SIDE_BASE],
                                  feature->block_counts[SIDE_HEAD]);
}

static int compare_run_counts(const struct feature *a, const struct feature *b)
{
    const int order = compare_u64(a->block_counts[SIDE_BASE], b->block_counts[SIDE_BASE]);
    return order ? order : compare_u64(a->block_counts[SIDE_HEAD], b->block_counts[SIDE_HEAD]);
}

// Within a group, counts come first. They are far steadier than times, and so a family of their
// own.
static int compare_features(const void *left, const void *right)
{
    const struct feature *a = left;
    const struct feature *b = right;
    int order = compare_run_counts(a, b);
    order = order ? order : b->is_count - a->is_count;
    return order ? order : (a->change > b->change) - (a->change < b->change);
}

// Writes the side's values `stride` apart. `scratch` has room for a block.
static void fill_column(struct feature *feature, enum side side, double *scratch,
                        double *column_out, size_t stride)
{
    const struct measurement *measurement = feature->change->sides[side];
    const size_t count = feature->block_counts[side];
    double mean = 0;
    for (size_t block = 0; block < count; block++) {
        memcpy(scratch, measurement->runs.items + block * measurement->runs.count / count,
               feature->block_runs * sizeof *scratch);
        const double value = percentile_of(scratch, feature->block_runs, 50);
        column_out[block * stride] = feature->scale > 0 ? value / feature->scale : log(value);
        mean += column_out[block * stride] / (double)count;
    }
    double squares = 0;
    for (size_t block = 0; block < count; block++)
        squares += pow(column_out[block * stride] - mean, 2);
    feature->means[side] = mean;
    feature->variances[side] = squares / (double)(count * max_u64(count - 1, 1));
}

static bool test_once(struct group group, struct error *err)
{
    const size_t *counts = group.features->block_counts;
    size_t most_block_runs = 0;
    for (size_t i = 0; i < group.count; i++)
        most_block_runs = max_u64(most_block_runs, group.features[i].block_runs);
    CLEANUP(free_pointer) double *scratch = allocate(most_block_runs, sizeof *scratch, err);
    CLEANUP(free_pointer)
    double *values = allocate(group.count * (counts[0] + counts[1]), sizeof *values, err);
    CLEANUP(free_pointer)
    struct feature_result *results = allocate(group.count, sizeof *results, err);
    if (!scratch || !values || !results)
        return false;
    struct permutation_samples samples = {values, counts[SIDE_BASE], counts[SIDE_HEAD], {0}};
    for (size_t i = 0; i < group.count; i++) {
        struct feature *feature = &group.features[i];
        samples.family_sizes[!feature->is_count]++;
        fill_column(feature, SIDE_BASE, scratch, values + i, group.count);
        fill_column(feature, SIDE_HEAD, scratch, values + counts[SIDE_BASE] * group.count + i,
                    group.count);
    }
    if (!permutation_test(&samples, group.alpha, results, err))
        return false;
    for (size_t i = 0; i < group.count; i++) {
        group.features[i].result = results[i];
        group.features[i].alpha = group.alpha;
    }
    return true;
}

static bool test_group(struct group group, struct error *err)
{
    for (size_t round = 0, tested = 0; round < MAX_ROUNDS && group.count && group.count != tested;
         round++) {
        if (!test_once(group, err))
            return false;
        tested = group.count;
        group.count = 0;
        for (size_t i = 0; i < tested; i++) {
            const struct feature feature = group.features[i];
            if (feature.result.p <= group.alpha)
                continue;
            group.features[i] = group.features[group.count];
            group.features[group.count++] = feature;
        }
    }
    return true;
}

static int compare_by_alpha(const void *left, const void *right)
{
    const struct group *a = left;
    const struct group *b = right;
    const int order = (a->alpha > b->alpha) - (a->alpha < b->alpha);
    return order ? order : compare_run_counts(a->features, b->features);
}

// Each group gets the least alpha with which it can find anything, for as long as there is enough.
// They share the rest equally. Any other group stays untested.
static bool test_features(struct feature *features, size_t count, const struct gate *gate,
                          struct error *err)
{
    CLEANUP(free_pointer) struct group *groups = allocate(count, sizeof *groups, err);
    if (!groups)
        return false;
    qsort(features, count, sizeof *features, compare_features);
    size_t group_count = 0;
    for (size_t i = 0; i < count; i++) {
        if (!i || compare_run_counts(&features[i - 1], &features[i]))
            groups[group_count++] = (struct group){features + i, 0, smallest_p_of(features + i)};
        groups[group_count - 1].count++;
    }
    qsort(groups, group_count, sizeof *groups, compare_by_alpha);
    size_t tested_count = 0;
    double spare = gate->alpha;
    while (tested_count < group_count && groups[tested_count].alpha <= spare)
        spare -= groups[tested_count++].alpha;
    for (size_t i = 0; i < tested_count; i++) {
        groups[i].alpha += spare / (double)tested_count;
        if (!test_group(groups[i], err))
            return false;
    }
    return true;
}

static bool can_drift(const struct feature *feature)
{
    return feature->alpha > 0 && !feature->is_count && feature->scale <= 0;
}

// By how much the metrics' changes scatter beyond what the noise between their runs explains. It
// takes medians, so that real changes, of a few metrics or of all alike, do not count.
static double estimate_drift(const struct feature *features, size_t count, double *scratch)
{
    const double median_of_normal_squares = 0.455;
    size_t used = 0;
    for (size_t i = 0; i < count; i++)
        if (can_drift(&features[i]))
            scratch[used++] = features[i].result.difference;
    if (used < MIN_DRIFT_METRICS)
        return 0;
    const double centre = percentile_of(scratch, used, 50);
    used = 0;
    for (const struct feature *at = features; at < features + count; at++)
        if (can_drift(at))
            scratch[used++] = pow(at->result.difference - centre, 2) / median_of_normal_squares -
                              at->variances[SIDE_BASE] - at->variances[SIDE_HEAD];
    return fmin(sqrt(fmax(percentile_of(scratch, used, 50), 0)), MAX_DRIFT);
}

static double in_own_unit(const struct feature *feature, double difference)
{
    return feature->scale > 0 ? difference * feature->scale
                              : exp(feature->means[SIDE_BASE]) * expm1(fmin(difference, 100));
}

static void record_result(const struct feature *feature, double drift, const struct gate *gate)
{
    struct metric_change *change = feature->change;
    const struct feature_result result = feature->result;
    const double margin = can_drift(feature) ? DRIFT_MARGIN * drift : 0;
    const double low = result.difference - hypot(result.difference - result.low, margin);
    const double high = result.difference + hypot(result.high - result.difference, margin);
    const bool is_real = result.p <= feature->alpha && (low >= 0 || high <= 0);
    const double difference = metric_change_difference(change);
    const double smaller = fmin(fabs(change->medians[SIDE_BASE]), fabs(change->medians[SIDE_HEAD]));
    const bool counts = is_real && difference * result.difference > 0 &&
                        fabs(difference) >= feature->floor &&
                        100 * fabs(difference) >= gate->time.percent * smaller;
    change->outcome = !counts          ? METRIC_UNCHANGED
                      : difference > 0 ? METRIC_REGRESSED
                                       : METRIC_IMPROVED;
    change->has_interval = true;
    change->low = in_own_unit(feature, low);
    change->high = in_own_unit(feature, high);
    change->p = fmin(result.p / feature->alpha * gate->alpha, 1);
}

bool metric_changes_find(const struct measurements sides[SIDE_COUNT], const struct gate *gate,
                         bool floors_all_times, metric_changes *changes_out, struct error *err)
{
    if (!pair_metrics(sides, changes_out, err))
        return false;
    CLEANUP(free_pointer)
    struct feature *features = allocate(changes_out->count, sizeof *features, err);
    if (!features)
        return false;
    size_t count = 0;
    for (size_t i = 0; i < changes_out->count; i++)
        if (changes_out->items[i].outcome == METRIC_UNTESTED)
            features[count++] = describe_feature(&changes_out->items[i], gate, floors_all_times);
    CLEANUP(free_pointer) double *scratch = allocate(count, sizeof *scratch, err);
    if (!scratch || !test_features(features, count, gate, err))
        return false;
    const double drift = estimate_drift(features, count, scratch);
    for (size_t i = 0; i < count; i++)
        if (features[i].alpha > 0)
            record_result(&features[i], drift, gate);
    return true;
}
