// How often a comparison of benchmark results errs, on simulated builds. SIMULATED_TRIALS=2000
// prints the rates that the manual gives.
#include "parser/base/random.h"
#include "parser/compare/results_comparison.h"
#include "tests/unit/support/test.h"

#include <stdio.h>

enum { DEFAULT_TRIALS = 120 };

struct scenario {
    const char *title;
    unsigned macrobenchmarks; // Each has two times of ten or five runs, which go together.
    unsigned microbenchmarks; // Each has a time of 50 runs, and a count of five.
    unsigned macro_runs;
    double build_noise; // What all runs of one benchmark in one build share.
    double slowdown;    // Of the first benchmark.
    double min_rate;    // Of the verdict "regressed".
    double max_rate;
    double floor_percent;
};

static const struct scenario scenarios[] = {
    {"Equal builds, no floor", 10, 5, 5, 0, 0, 0, 0.05, 0},
    {"Equal builds", 10, 5, 5, 0, 0, 0, 0.05, 5},
    {"Equal builds that drift by 1%", 10, 5, 5, 0.01, 0, 0, 0.05, 5},
    {"Equal builds that drift by 2%", 10, 5, 5, 0.02, 0, 0, 0.15, 5},
    {"20% slower, five runs", 10, 5, 5, 0.01, 0.2, 0.8, 1, 5},
    {"10% slower, ten runs", 10, 5, 10, 0.01, 0.1, 0.5, 1, 5},
    {"10% slower, a Microbenchmark", 0, 15, 0, 0.01, 0.1, 0.88, 1, 5},
};

// Runs vary by 4%, and 3% of them are 10% to 50% slow.
static double noisy(double value, uint64_t *seed)
{
    const double spike = random_fraction(seed) < 0.03 ? 1.1 + 0.4 * random_fraction(seed) : 1;
    return value * exp(0.04 * random_normal(seed)) * spike;
}

static void add(struct measurements *list, unsigned benchmark, const char *metric, double value)
{
    char name[20];
    (void)snprintf(name, sizeof name, "Test.b%u", benchmark);
    must(measurements_add(list, name, metric, "", value, &last_error));
}

static void simulate_build(const struct scenario *scenario, double slowdown,
                           struct measurements *list, uint64_t *seed)
{
    for (unsigned i = 0; i < scenario->macrobenchmarks + scenario->microbenchmarks; i++) {
        const double level =
            400 * exp(scenario->build_noise * random_normal(seed)) * (i ? 1 : 1 + slowdown);
        const bool is_macro = i < scenario->macrobenchmarks;
        for (unsigned run = 0; run < (is_macro ? scenario->macro_runs : 50); run++) {
            const double time = noisy(level, seed);
            add(list, i, is_macro ? "timeToInitialDisplayMs" : "timeNs", time);
            if (is_macro)
                add(list, i, "timeToFullDisplayMs", time + noisy(level / 4, seed));
            else if (run < 5)
                add(list, i, "allocationCount", 150 + random_fraction(seed) / 10);
        }
    }
}

// After a slowdown, only an alarm on the slower benchmark counts.
static bool raises_alarm(const struct scenario *scenario, uint64_t *seed)
{
    CLEANUP(query_deinit) struct query query;
    query_init(&query);
    query.order = ORDER_RELEVANCE;
    query.gate.time.percent = scenario->floor_percent;
    CLEANUP(results_comparison_deinit) struct results_comparison comparison = {0};
    simulate_build(scenario, 0, &comparison.measurements[SIDE_BASE], seed);
    simulate_build(scenario, scenario->slowdown, &comparison.measurements[SIDE_HEAD], seed);
    must(results_comparison_judge(&comparison, &query, false, &last_error));
    expect(comparison.verdict != VERDICT_INCONCLUSIVE, "%s is inconclusive", scenario->title);
    for (size_t i = 0; i < comparison.outcome_counts[METRIC_REGRESSED]; i++)
        if (scenario->slowdown <= 0 ||
            strcmp(comparison.changes.items[i].key.benchmark, "Test.b0") == 0)
            return true;
    return false;
}

LOOP_TEST(alarms_on_thirty_metrics_are_as_frequent_as_the_manual_says, COUNT_OF(scenarios))
{
    const struct scenario *scenario = &scenarios[_i];
    const char *asked = getenv("SIMULATED_TRIALS");
    uint64_t trials = DEFAULT_TRIALS;
    must(!asked || span_to_u64(span_of(asked), 10, &trials));
    uint64_t seed = 17 + (uint64_t)_i;
    unsigned alarms = 0;
    for (uint64_t trial = 0; trial < trials; trial++)
        alarms += raises_alarm(scenario, &seed);
    const double rate = alarms / (double)trials;
    if (asked)
        (void)fprintf(stderr, "%s: %.1f%%\n", scenario->title, 100 * rate);
    expect(rate >= scenario->min_rate && rate <= scenario->max_rate, "%s: %g", scenario->title,
           rate);
}
