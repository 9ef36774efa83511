#include "parser/compare/permutation.h"

#include "parser/base/cancel.h"
#include "parser/base/random.h"
#include "parser/base/statistics.h"

#include <math.h>
#include <string.h>

// Where there are more permutations than this, so many are drawn at random, from a fixed seed.
enum { MAX_PERMUTATIONS = 4000 };

// Keeps runs that are exactly alike from dividing by zero.
#define MIN_VARIANCE 1e-8
// Statistics that differ only by rounding are ties, and a tie counts against significance.
#define TIE 1e-7

static double count_permutations(size_t base_count, size_t head_count)
{
    double count = 1;
    for (size_t i = 1; i <= head_count; i++)
        count = count * (double)(base_count + i) / (double)i;
    return count;
}

bool permutation_can_reach(double alpha, size_t base_count, size_t head_count)
{
    return 1 / count_permutations(base_count, head_count) <= alpha;
}

double permutation_smallest_p(size_t base_count, size_t head_count)
{
    return 1 / fmin(count_permutations(base_count, head_count), MAX_PERMUTATIONS);
}

size_t permutation_runs_needed(double alpha)
{
    size_t count = 1;
    while (!permutation_can_reach(alpha, count, count))
        count++;
    return count;
}

// The arrays are by feature, except for the last two, which are by permutation.
struct test {
    const struct permutation_samples *samples;
    size_t run_count;
    size_t feature_count;
    double *centred; // The values less their feature's mean.
    double *squares; // The sum of their squares.
    double *differences;
    double *errors;
    double *scratch;
    double *highest; // The highest statistic of any feature.
    double *lowest;  // The lowest one, negated.
};

static void test_deinit(struct test *test)
{
    free(test->centred);
}

static bool test_init(struct test *test, const struct permutation_samples *samples,
                      struct error *err)
{
    size_t runs = samples->base_count + samples->head_count;
    size_t features = samples->family_sizes[0] + samples->family_sizes[1];
    double *memory =
        allocate((runs + 4) * features + 2 * (size_t)MAX_PERMUTATIONS, sizeof *memory, err);
    if (!memory)
        return false;
    double *columns = memory + runs * features;
    *test = (struct test){.samples = samples,
                          .run_count = runs,
                          .feature_count = features,
                          .centred = memory,
                          .squares = columns,
                          .differences = columns + features,
                          .errors = columns + 2 * features,
                          .scratch = columns + 3 * features,
                          .highest = columns + 4 * features,
                          .lowest = columns + 4 * features + MAX_PERMUTATIONS};
    for (size_t feature = 0; feature < features; feature++) {
        double mean = 0;
        for (size_t run = 0; run < runs; run++)
            mean += samples->values[run * features + feature] / (double)runs;
        for (size_t at = feature; at < runs * features; at += features) {
            test->centred[at] = samples->values[at] - mean;
            test->squares[feature] += test->centred[at] * test->centred[at];
        }
    }
    return true;
}

// Fills `differences` and `errors` as if the first `head_count` of `runs` were the head.
static void measure_permutation(struct test *test, const size_t *runs)
{
    const struct permutation_samples *samples = test->samples;
    const double weight = 1 / (double)samples->base_count + 1 / (double)samples->head_count;
    const double per_freedom = 1 / (double)(test->run_count - 2);
    double *sums = test->differences;
    memset(sums, 0, test->feature_count * sizeof *sums);
    for (size_t i = 0; i < samples->head_count; i++) {
        const double *row = test->centred + runs[i] * test->feature_count;
        for (size_t feature = 0; feature < test->feature_count; feature++)
            sums[feature] += row[feature];
    }
    // The values are centred, so the base's sum is the head's with the other sign.
    for (size_t feature = 0; feature < test->feature_count; feature++) {
        double sum = sums[feature];
        test->scratch[feature] = test->errors[feature] =
            (test->squares[feature] - sum * sum * weight) * per_freedom;
        test->differences[feature] = sum * weight;
    }
    for (size_t family = 0, first = 0; family < FAMILY_COUNT;
         first += samples->family_sizes[family++]) {
        size_t size = samples->family_sizes[family];
        double median = size ? select_median(test->scratch + first, size) : 0;
        for (double *error = test->errors + first; error < test->errors + first + size; error++)
            *error = sqrt(((*error + median) / 2 + MIN_VARIANCE) * weight);
    }
}

static void record_extremes(struct test *test, size_t permutation)
{
    double highest = -INFINITY;
    double lowest = INFINITY;
    for (size_t feature = 0; feature < test->feature_count; feature++) {
        double statistic = test->differences[feature] / test->errors[feature];
        highest = statistic > highest ? statistic : highest;
        lowest = statistic < lowest ? statistic : lowest;
    }
    test->highest[permutation] = highest;
    test->lowest[permutation] = -lowest;
}

// Moves on to the next choice of `chosen` out of `count` runs, in ascending order.
static bool next_permutation(size_t *runs, size_t chosen, size_t count)
{
    size_t i = chosen;
    while (i && runs[i - 1] == count - chosen + i - 1)
        i--;
    if (!i)
        return false;
    for (runs[i - 1]++; i < chosen; i++)
        runs[i] = runs[i - 1] + 1;
    return true;
}

static void shuffle(size_t *runs, size_t count, uint64_t *seed)
{
    for (size_t i = count; i > 1; i--) {
        size_t other = random_below(seed, i);
        size_t swapped = runs[other];
        runs[other] = runs[i - 1];
        runs[i - 1] = swapped;
    }
}

static void assign_as_recorded(const struct test *test, size_t *runs)
{
    for (size_t i = 0; i < test->run_count; i++)
        runs[i] = (i + test->samples->base_count) % test->run_count;
}

// Returns how many permutations it tried, or 0 on failure. The recorded assignment is among them.
static size_t run_permutations(struct test *test, struct error *err)
{
    const struct permutation_samples *samples = test->samples;
    size_t runs[MAX_TESTED_RUNS] = {0};
    size_t permutation = 0;
    if (count_permutations(samples->base_count, samples->head_count) <= MAX_PERMUTATIONS) {
        for (size_t i = 0; i < samples->head_count; i++)
            runs[i] = i;
        do {
            if (!cancel_check(err))
                return 0;
            measure_permutation(test, runs);
            record_extremes(test, permutation++);
        } while (next_permutation(runs, samples->head_count, test->run_count));
        return permutation;
    }
    assign_as_recorded(test, runs);
    for (uint64_t seed = 1; permutation < MAX_PERMUTATIONS; shuffle(runs, test->run_count, &seed)) {
        if (!cancel_check(err))
            return 0;
        measure_permutation(test, runs);
        record_extremes(test, permutation++);
    }
    return permutation;
}

static int compare_descending(const void *left, const void *right)
{
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a < b) - (a > b);
}

static double share_at_least(const double *descending, size_t count, double statistic)
{
    size_t at_least = 0;
    while (at_least < count && descending[at_least] >= statistic * (1 - TIE) - TIE)
        at_least++;
    return (double)at_least / (double)count;
}

bool permutation_test(const struct permutation_samples *samples, double alpha,
                      struct feature_result *results_out, struct error *err)
{
    CLEANUP(test_deinit) struct test test = {0};
    if (!test_init(&test, samples, err))
        return false;
    size_t permutations = run_permutations(&test, err);
    if (!permutations)
        return false;
    qsort(test.highest, permutations, sizeof *test.highest, compare_descending);
    qsort(test.lowest, permutations, sizeof *test.lowest, compare_descending);
    size_t critical = (size_t)(alpha * (double)permutations + TIE);

    size_t runs[MAX_TESTED_RUNS] = {0};
    assign_as_recorded(&test, runs);
    measure_permutation(&test, runs);
    for (size_t feature = 0; feature < test.feature_count; feature++) {
        double difference = test.differences[feature];
        double error = test.errors[feature];
        results_out[feature] =
            (struct feature_result){.difference = difference,
                                    .low = difference - fmax(test.highest[critical], 0) * error,
                                    .high = difference + fmax(test.lowest[critical], 0) * error,
                                    .p = share_at_least(difference < 0 ? test.lowest : test.highest,
                                                        permutations, fabs(difference) / error)};
    }
    return true;
}
