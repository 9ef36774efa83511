#include "parser/compare/permutation.h"

#include "parser/base/random.h"

#include <math.h>
#include <string.h>

// With more ways to deal than this, so many are drawn, from a fixed seed.
enum { MAX_DEALS = 4000 };

// Keeps runs that are exactly alike from dividing by zero.
#define MIN_VARIANCE 1e-8
// Statistics that differ only by rounding are ties, and a tie counts against significance.
#define TIE 1e-7

static double count_deals(size_t base_count, size_t head_count)
{
    double count = 1;
    for (size_t i = 1; i <= head_count; i++)
        count = count * (double)(base_count + i) / (double)i;
    return count;
}

bool can_reach(double alpha, size_t base_count, size_t head_count)
{
    return 1 / count_deals(base_count, head_count) <= alpha;
}

size_t runs_needed(double alpha)
{
    size_t count = 1;
    while (!can_reach(alpha, count, count))
        count++;
    return count;
}

// The arrays are by feature, except for the last two, which are by deal.
struct test {
    const struct samples *samples;
    size_t run_count;
    size_t feature_count;
    double *centred; // The values less their feature's mean.
    double *squares; // The sum of their squares.
    double *differences;
    double *errors;
    double *scratch;
    double *highest; // Statistic.
    double *lowest;  // With its sign turned round.
};

static void test_deinit(struct test *test)
{
    free(test->centred);
}

static bool test_init(struct test *test, const struct samples *samples, struct error *err)
{
    size_t runs = samples->base_count + samples->head_count;
    size_t features = samples->family_sizes[0] + samples->family_sizes[1];
    double *room = allocate((runs + 4) * features + 2 * (size_t)MAX_DEALS, sizeof *room, err);
    if (!room)
        return false;
    double *columns = room + runs * features;
    *test = (struct test){.samples = samples,
                          .run_count = runs,
                          .feature_count = features,
                          .centred = room,
                          .squares = columns,
                          .differences = columns + features,
                          .errors = columns + 2 * features,
                          .scratch = columns + 3 * features,
                          .highest = columns + 4 * features,
                          .lowest = columns + 4 * features + MAX_DEALS};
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

// Hoare's selection. It reorders the values.
static double middle_of(double *values, size_t count)
{
    const ptrdiff_t middle = (ptrdiff_t)count / 2;
    for (ptrdiff_t low = 0, high = (ptrdiff_t)count - 1; low < high;) {
        const double pivot = values[middle];
        ptrdiff_t left = low;
        ptrdiff_t right = high;
        while (left <= right) {
            while (values[left] < pivot)
                left++;
            while (values[right] > pivot)
                right--;
            if (left <= right) {
                double swapped = values[left];
                values[left++] = values[right];
                values[right--] = swapped;
            }
        }
        low = right < middle ? left : low;
        high = left > middle ? right : high;
    }
    return values[middle];
}

// Fills `differences` and `errors` as if the first `head_count` of `runs` were the head.
static void measure_deal(struct test *test, const size_t *runs)
{
    const struct samples *samples = test->samples;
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
        double median = size ? middle_of(test->scratch + first, size) : 0;
        for (double *error = test->errors + first; error < test->errors + first + size; error++)
            *error = sqrt(((*error + median) / 2 + MIN_VARIANCE) * weight);
    }
}

static void record_extremes(struct test *test, size_t deal)
{
    double highest = -INFINITY;
    double lowest = INFINITY;
    for (size_t feature = 0; feature < test->feature_count; feature++) {
        double statistic = test->differences[feature] / test->errors[feature];
        highest = statistic > highest ? statistic : highest;
        lowest = statistic < lowest ? statistic : lowest;
    }
    test->highest[deal] = highest;
    test->lowest[deal] = -lowest;
}

// Moves on to the next choice of `chosen` out of `count` runs, in ascending order.
static bool next_deal(size_t *runs, size_t chosen, size_t count)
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

static void deal_as_recorded(const struct test *test, size_t *runs)
{
    for (size_t i = 0; i < test->run_count; i++)
        runs[i] = (i + test->samples->base_count) % test->run_count;
}

// Returns how many deals there were. The true one is among them.
static size_t run_deals(struct test *test)
{
    const struct samples *samples = test->samples;
    size_t runs[MAX_TESTED_RUNS] = {0};
    size_t deal = 0;
    if (count_deals(samples->base_count, samples->head_count) <= MAX_DEALS) {
        for (size_t i = 0; i < samples->head_count; i++)
            runs[i] = i;
        do {
            measure_deal(test, runs);
            record_extremes(test, deal++);
        } while (next_deal(runs, samples->head_count, test->run_count));
        return deal;
    }
    deal_as_recorded(test, runs);
    for (uint64_t seed = 1; deal < MAX_DEALS; shuffle(runs, test->run_count, &seed)) {
        measure_deal(test, runs);
        record_extremes(test, deal++);
    }
    return deal;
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

bool test_features(const struct samples *samples, double alpha, struct feature_result *results_out,
                   struct error *err)
{
    CLEANUP(test_deinit) struct test test = {0};
    if (!test_init(&test, samples, err))
        return false;
    size_t deals = run_deals(&test);
    qsort(test.highest, deals, sizeof *test.highest, compare_descending);
    qsort(test.lowest, deals, sizeof *test.lowest, compare_descending);
    size_t critical = (size_t)(alpha * (double)deals + TIE);

    size_t runs[MAX_TESTED_RUNS] = {0};
    deal_as_recorded(&test, runs);
    measure_deal(&test, runs);
    for (size_t feature = 0; feature < test.feature_count; feature++) {
        double difference = test.differences[feature];
        double error = test.errors[feature];
        results_out[feature] =
            (struct feature_result){.difference = difference,
                                    .low = difference - fmax(test.highest[critical], 0) * error,
                                    .high = difference + fmax(test.lowest[critical], 0) * error,
                                    .p = share_at_least(difference < 0 ? test.lowest : test.highest,
                                                        deals, fabs(difference) / error)};
    }
    return true;
}
