// Decides, method by method, what has changed.
#include "parser/compare/judge.h"

#include "parser/compare/permutation.h"

#include <math.h>

_Static_assert(SIDE_COUNT *MAX_RUNS_PER_SIDE <= MAX_TESTED_RUNS, "the test must hold all runs");

// A method matters from 0.5% of a run's time. Testing smaller ones would cost power and find
// little.
enum { MATTERS_DIVISOR = 200 };

// A stack can be 100,000 methods deep, and each has the same total. Beyond this many, the share
// that matters rises.
enum { MAX_FEATURES = 5000 };

static size_t sorted_values(const struct runs *runs, enum side side, uint32_t method,
                            enum measure measure, uint64_t *values_out)
{
    for (size_t i = 0; i < runs->sides[side].count; i++) {
        uint64_t value = run_value(&runs->sides[side].items[i], method, measure);
        size_t place = i;
        for (; place && values_out[place - 1] > value; place--)
            values_out[place] = values_out[place - 1];
        values_out[place] = value;
    }
    return runs->sides[side].count;
}

// What the medians say if the change is real.
static enum outcome outcome_by_floors(const struct change *change, struct floors floors)
{
    uint64_t smaller = min_u64(change->medians[SIDE_BASE], change->medians[SIDE_HEAD]);
    uint64_t size = max_u64(change->medians[SIDE_BASE], change->medians[SIDE_HEAD]) - smaller;
    if (!size || size < floors.absolute || 100 * (double)size < floors.percent * (double)smaller)
        return OUTCOME_UNCHANGED;
    return change_of(change) > 0 ? OUTCOME_REGRESSED : OUTCOME_IMPROVED;
}

// The platform's small helpers are called more or less often from run to run, so they do not count.
// Nor does a method that one side lacks: it may just have been renamed.
static bool calls_matter(const struct comparison *comparison, uint32_t method)
{
    const struct compared_method *facts = &comparison->runs->methods.items[method];
    const struct method_changes *changes = &comparison->methods[method];
    bool is_large = false;
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        if (!changes->of[MEASURE_CALLS].medians[side])
            return false;
        is_large |= changes->of[MEASURE_TOTAL].medians[side] >=
                    comparison->methods[WHOLE].of[MEASURE_TOTAL].medians[side] / MATTERS_DIVISOR;
    }
    return is_large || facts->category == CATEGORY_APP;
}

// Counts get no test: they have changed if the medians pass the floors and no two runs disagree.
static void judge_calls(struct comparison *comparison, uint32_t method)
{
    uint64_t base[MAX_RUNS_PER_SIDE] = {0};
    uint64_t head[MAX_RUNS_PER_SIDE] = {0};
    size_t base_count = sorted_values(comparison->runs, SIDE_BASE, method, MEASURE_CALLS, base);
    size_t head_count = sorted_values(comparison->runs, SIDE_HEAD, method, MEASURE_CALLS, head);
    struct change *change = &comparison->methods[method].of[MEASURE_CALLS];
    bool are_apart = head[0] > base[base_count - 1] || base[0] > head[head_count - 1];
    change->outcome =
        are_apart ? outcome_by_floors(change, comparison->gate.calls) : OUTCOME_UNCHANGED;
}

void judge_medians(struct comparison *comparison)
{
    const struct runs *runs = comparison->runs;
    uint64_t values[MAX_RUNS_PER_SIDE] = {0};
    for (uint32_t method = 0; method < runs->methods.count; method++) {
        for (enum measure measure = 0; measure < MEASURE_COUNT; measure++) {
            for (enum side side = 0; side < SIDE_COUNT; side++) {
                size_t count = sorted_values(runs, side, method, measure, values);
                comparison->methods[method].of[measure].medians[side] =
                    (values[(count - 1) / 2] + values[count / 2]) / 2;
            }
        }
        if (counts_calls(runs) && calls_matter(comparison, method))
            judge_calls(comparison, method);
    }
}

// One method's self or total time.
struct feature {
    uint32_t method;
    enum measure measure;
    double share; // What it has of the time in enough runs.
};

static const struct run *run_at(const struct runs *runs, size_t number)
{
    size_t base_count = runs->sides[SIDE_BASE].count;
    return number < base_count ? &runs->sides[SIDE_BASE].items[number]
                               : &runs->sides[SIDE_HEAD].items[number - base_count];
}

static size_t run_count(const struct runs *runs)
{
    return runs->sides[SIDE_BASE].count + runs->sides[SIDE_HEAD].count;
}

// The share that it reaches in as many runs as half of the smaller side. Which side those are on
// must play no part, or the test would not be exact.
static double share_of(const struct runs *runs, uint32_t method, enum measure measure)
{
    double largest[MAX_TESTED_RUNS] = {0};
    for (size_t i = 0; i < run_count(runs); i++) {
        const struct run *run = run_at(runs, i);
        double share = (double)run_value(run, method, measure) /
                       (double)max_u64(run_value(run, WHOLE, MEASURE_TOTAL), 1);
        size_t place = i;
        for (; place && largest[place - 1] < share; place--)
            largest[place] = largest[place - 1];
        largest[place] = share;
    }
    return largest[(min_u64(runs->sides[SIDE_BASE].count, runs->sides[SIDE_HEAD].count) - 1) / 2];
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
static size_t choose_features(const struct runs *runs, struct feature *features_out)
{
    size_t count = 0;
    for (uint32_t method = 0; method < runs->methods.count; method++) {
        for (enum measure measure = MEASURE_SELF; measure <= MEASURE_TOTAL; measure++) {
            features_out[count] =
                (struct feature){method, measure, share_of(runs, method, measure)};
            count += features_out[count].share * MATTERS_DIVISOR >= 1;
        }
    }
    qsort(features_out, count, sizeof *features_out, compare_features);
    return min_u64(count, MAX_FEATURES);
}

// Added to each time before its logarithm is taken, so that zero has one, and so that one sample
// more or less is no large step.
static double offset_ns(const struct runs *runs)
{
    const struct compared_path *whole = &runs->paths.items[WHOLE];
    uint64_t mean_ns = (whole->sums[SIDE_BASE][MEASURE_TOTAL] / run_count(runs)) +
                       (whole->sums[SIDE_HEAD][MEASURE_TOTAL] / run_count(runs));
    return (double)max_u64(max_u64(runs->interval_ns, mean_ns / MATTERS_DIVISOR / 10), 1);
}

static int64_t bound_ns(double base_ns, double log_ratio)
{
    return llround(fmin(base_ns * expm1(log_ratio), 1e18));
}

// `base_ns` is the geometric mean of the base's times, with the offset.
static void settle(struct change *change, const struct gate *gate, struct feature_result result,
                   double base_ns)
{
    bool is_real = result.p <= gate->alpha && (result.difference > 0) == (change_of(change) > 0);
    change->outcome = is_real ? outcome_by_floors(change, gate->time) : OUTCOME_UNCHANGED;
    change->has_interval = true;
    change->low_ns = bound_ns(base_ns, result.low);
    change->high_ns = bound_ns(base_ns, result.high);
    change->p = result.p;
}

bool judge_times(struct comparison *comparison, struct error *err)
{
    const struct runs *runs = comparison->runs;
    CLEANUP(free_pointer)
    struct feature *features = allocate(2 * runs->methods.count, sizeof *features, err);
    if (!features)
        return false;
    size_t count = choose_features(runs, features);
    CLEANUP(free_pointer) double *values = allocate(count * run_count(runs), sizeof *values, err);
    CLEANUP(free_pointer) struct feature_result *results = allocate(count, sizeof *results, err);
    if (!values || !results)
        return false;

    struct samples samples = {
        values, runs->sides[SIDE_BASE].count, runs->sides[SIDE_HEAD].count, {0}};
    for (size_t i = 0; i < count; i++) {
        samples.family_sizes[features[i].measure == MEASURE_TOTAL]++;
        for (size_t run = 0; run < run_count(runs); run++)
            values[run * count + i] =
                log((double)run_value(run_at(runs, run), features[i].method, features[i].measure) +
                    offset_ns(runs));
    }
    if (!test_features(&samples, comparison->gate.alpha, results, err))
        return false;
    for (size_t i = 0; i < count; i++) {
        double log_sum = 0;
        for (size_t run = 0; run < samples.base_count; run++)
            log_sum += values[run * count + i];
        settle(&comparison->methods[features[i].method].of[features[i].measure], &comparison->gate,
               results[i], exp(log_sum / (double)samples.base_count));
    }
    return true;
}
