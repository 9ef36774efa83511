#include "parser/compare/judge.h"

#include "parser/base/cancel.h"
#include "parser/compare/permutation.h"

#include <math.h>

_Static_assert(SIDE_COUNT *MAX_RUNS_PER_SIDE <= MAX_TESTED_RUNS, "the test must hold all runs");

// A method matters from 0.5% of a run's time. Testing smaller ones would cost power and find
// little.
enum { MATTERS_DIVISOR = 200 };

// A stack can be 100,000 methods deep, and each has the same total. Only this many of the
// largest times are tested.
enum { MAX_FEATURES = 5000 };

// What choose_offset_ns() is to other times. A frame's does not grow with the recording.
enum { FRAME_OFFSET_NS = 1000000 };

// The outcome that the floors give, if the change is not noise.
static enum outcome outcome_by_floors(const struct change *change, struct floors floors)
{
    uint64_t smaller = min_u64(change->medians[SIDE_BASE], change->medians[SIDE_HEAD]);
    uint64_t size = max_u64(change->medians[SIDE_BASE], change->medians[SIDE_HEAD]) - smaller;
    if (!size || size < floors.absolute || 100 * (double)size < floors.percent * (double)smaller)
        return OUTCOME_UNCHANGED;
    return change_difference(change) > 0 ? OUTCOME_REGRESSED : OUTCOME_IMPROVED;
}

// The platform's small helpers are called more or less often from run to run, so they do not count.
// Nor does a method that one side lacks: it may just have been renamed. See judge_new_code().
static bool calls_matter(const struct changes *changes, uint32_t method)
{
    const struct change *own = changes->methods[method].of;
    bool is_large = false;
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        if (!own[MEASURE_CALLS].medians[side])
            return false;
        is_large |= own[MEASURE_TOTAL].medians[side] >=
                    changes->methods[WHOLE].of[MEASURE_TOTAL].medians[side] / MATTERS_DIVISOR;
    }
    return is_large || runs_frame(changes->runs, method).category == CATEGORY_APP;
}

// Call counts get no statistical test. They have changed if the medians pass the floors and the
// sides' ranges do not overlap, but for the allowed exceptions.
static void judge_calls(struct changes *changes, uint32_t method)
{
    uint64_t values[MAX_RUNS_PER_SIDE];
    uint64_t lows[SIDE_COUNT];
    uint64_t highs[SIDE_COUNT];
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        const size_t count = runs_sorted_values(changes->runs, side, method, MEASURE_CALLS, values);
        lows[side] = values[allowed_exceptions(count)];
        highs[side] = values[count - 1 - allowed_exceptions(count)];
    }
    struct change *change = &changes->methods[method].of[MEASURE_CALLS];
    bool are_apart = lows[SIDE_HEAD] > highs[SIDE_BASE] || lows[SIDE_BASE] > highs[SIDE_HEAD];
    change->outcome =
        are_apart ? outcome_by_floors(change, changes->gate.calls) : OUTCOME_UNCHANGED;
}

static uint64_t median_over_runs(const struct runs *runs, enum side side, uint32_t method,
                                 enum measure measure)
{
    // Most methods of a large set are in few of its runs.
    if (2 * (size_t)runs->methods.items[method].runs[side] < runs->sides[side].count)
        return 0;
    uint64_t values[MAX_RUNS_PER_SIDE];
    const size_t count = runs_sorted_values(runs, side, method, measure, values);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

bool judge_medians(struct changes *changes, struct error *err)
{
    const struct runs *runs = changes->runs;
    for (uint32_t method = 0; method < runs->methods.count; method++) {
        if (!cancel_check(err))
            return false;
        for (enum measure measure = 0; measure < MEASURE_COUNT; measure++)
            for (enum side side = 0; side < SIDE_COUNT; side++)
                changes->methods[method].of[measure].medians[side] =
                    median_over_runs(runs, side, method, measure);
        if (runs_count_calls(runs) && calls_matter(changes, method))
            judge_calls(changes, method);
    }
    return true;
}

// In the order of runs_at().
static void values_of_all_runs(const struct runs *runs, uint32_t method, enum measure measure,
                               uint64_t *values_out)
{
    for (enum side side = 0; side < SIDE_COUNT; side++)
        values_out += runs_values(runs, side, method, measure, values_out);
}

// One method's self or total time.
struct feature {
    uint32_t method;
    enum measure measure;
    double share; // See share_of().
};

static int compare_shares(const void *left, const void *right)
{
    return (*(const double *)left < *(const double *)right) -
           (*(const double *)left > *(const double *)right);
}

// The share of a run's time that the method reaches in at least N runs, where N is half the size of
// the smaller side; or 0 if that is too little to matter. It ignores which side those runs are on,
// or the test would not be exact.
static double share_of(const struct runs *runs, uint32_t method, enum measure measure)
{
    const size_t place =
        (min_u64(runs->sides[SIDE_BASE].count, runs->sides[SIDE_HEAD].count) - 1) / 2;
    const uint32_t *counts = runs->methods.items[method].runs;
    if (counts[SIDE_BASE] + counts[SIDE_HEAD] <= place)
        return 0;
    uint64_t values[MAX_TESTED_RUNS];
    double shares[MAX_TESTED_RUNS];
    size_t count = 0;
    values_of_all_runs(runs, method, measure, values);
    for (size_t i = 0; i < runs_count(runs); i++) {
        shares[count] = (double)values[i] / (double)max_u64(runs_at(runs, i)->total_ns, 1);
        count += shares[count] * MATTERS_DIVISOR >= 1;
    }
    if (count <= place)
        return 0;
    qsort(shares, count, sizeof *shares, compare_shares);
    return shares[place];
}

static int compare_features(const void *left, const void *right)
{
    const struct feature *a = left;
    const struct feature *b = right;
    if (a->measure != b->measure)
        return a->measure == MEASURE_SELF ? -1 : 1;
    return a->share != b->share ? (a->share < b->share ? 1 : -1)
                                : compare_u64(a->method, b->method);
}

// Self times first. At most MATTERS_DIVISOR of them fit into a run, so only totals are ever cut.
static bool choose_features(const struct runs *runs, struct feature *features_out,
                            size_t *count_out, struct error *err)
{
    size_t count = 0;
    for (uint32_t method = 0; method < runs->methods.count; method++) {
        if (!cancel_check(err))
            return false;
        // A frame is a tiny share of a run, and matters all the same.
        if (is_timing(method) && runs_have_timing(runs, method))
            features_out[count++] = (struct feature){method, MEASURE_TOTAL, INFINITY};
        if (is_timing(method))
            continue;
        for (enum measure measure = MEASURE_SELF; measure <= MEASURE_TOTAL; measure++) {
            features_out[count] =
                (struct feature){method, measure, share_of(runs, method, measure)};
            count += features_out[count].share > 0;
        }
    }
    qsort(features_out, count, sizeof *features_out, compare_features);
    *count_out = min_u64(count, MAX_FEATURES);
    return true;
}

// Added to each time before its logarithm is taken, so that zero has one, and so that one sample
// more or less is no large step.
static double choose_offset_ns(const struct runs *runs)
{
    const uint64_t mean_ns = (runs_path_sum(runs, WHOLE, SIDE_BASE, MEASURE_TOTAL) +
                              runs_path_sum(runs, WHOLE, SIDE_HEAD, MEASURE_TOTAL)) /
                             max_u64(runs_count(runs), 1);
    uint64_t offset_ns = max_u64(mean_ns / MATTERS_DIVISOR / 10, 1);
    for (size_t i = 0; i < runs_count(runs); i++)
        offset_ns = max_u64(offset_ns, runs_at(runs, i)->timing.interval_ns);
    return (double)offset_ns;
}

static int64_t bound_ns(double base_ns, double log_ratio)
{
    return llround(fmin(base_ns * expm1(log_ratio), 1e18));
}

// `base_ns` is the geometric mean of the base's times, with the offset.
static void record_result(struct change *change, const struct gate *gate,
                          struct feature_result result, double base_ns)
{
    bool is_real =
        result.p <= gate->alpha && (result.difference > 0) == (change_difference(change) > 0);
    change->outcome = is_real ? outcome_by_floors(change, gate->time) : OUTCOME_UNCHANGED;
    change->has_interval = true;
    change->low_ns = bound_ns(base_ns, result.low);
    change->high_ns = bound_ns(base_ns, result.high);
    change->p = result.p;
}

bool judge_times(struct changes *changes, struct error *err)
{
    const struct runs *runs = changes->runs;
    CLEANUP(free_pointer)
    struct feature *features = allocate(2 * runs->methods.count, sizeof *features, err);
    size_t count = 0;
    if (features == NULL || !choose_features(runs, features, &count, err))
        return false;
    CLEANUP(free_pointer) double *values = allocate(count * runs_count(runs), sizeof *values, err);
    CLEANUP(free_pointer) struct feature_result *results = allocate(count, sizeof *results, err);
    if (!values || !results)
        return false;

    const double offset_ns = choose_offset_ns(runs);
    struct permutation_samples samples = {
        values, runs->sides[SIDE_BASE].count, runs->sides[SIDE_HEAD].count, {0}};
    for (size_t i = 0; i < count; i++) {
        if (!cancel_check(err))
            return false;
        samples.family_sizes[features[i].measure == MEASURE_TOTAL]++;
        const bool is_of_frames = features[i].method >= FRAME_P50 && is_timing(features[i].method);
        uint64_t times_ns[MAX_TESTED_RUNS];
        values_of_all_runs(runs, features[i].method, features[i].measure, times_ns);
        for (size_t run = 0; run < runs_count(runs); run++)
            values[run * count + i] =
                log((double)times_ns[run] + (is_of_frames ? FRAME_OFFSET_NS : offset_ns));
    }
    if (!permutation_test(&samples, changes->gate.alpha, results, err))
        return false;
    for (size_t i = 0; i < count; i++) {
        double log_sum = 0;
        for (size_t run = 0; run < samples.base_count; run++)
            log_sum += values[run * count + i];
        record_result(&changes->methods[features[i].method].of[features[i].measure], &changes->gate,
                      results[i], exp(log_sum / (double)samples.base_count));
    }
    return true;
}
