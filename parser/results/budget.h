// A limit on a metric's median, as users write it: [BENCHMARK:]METRIC=MAX.
#pragma once
#include "parser/results/results.h"

#include <math.h>

struct budget {
    // "[BENCHMARK:]METRIC". It stays whole, because both names can hold colons.
    char subject[MAX_BENCHMARK_NAME_BYTES + MAX_METRIC_NAME_BYTES + 16];
    double max;
    const struct budget_unit *unit; // That of `max`, or NULL if it was written without one.
};

// Fails with ERROR_USAGE.
MUST_CHECK bool budget_parse(const char *text, struct budget *budget_out, struct error *err);

// The case of letters does not matter. A benchmark may be named without its package, its class or
// its parameters. `benchmark` is empty for a trace on its own.
bool budget_matches(const struct budget *budget, const char *benchmark, const char *metric);

// The limit in the unit of a metric that the budget matches.
double budget_max_of(const struct budget *budget, const char *metric);

// A share of the limit. Converting units, and averaging the two middle runs, can leave a median
// that equals its limit a last bit above it.
#define LIMIT_TOLERANCE 1e-14

static inline bool exceeds_limit(double median, double max)
{
    return median - max > LIMIT_TOLERANCE * fabs(max);
}

// One measurement against one budget.
struct budget_check {
    const struct measurement *measurement; // Borrowed.
    double median;
    double max;
    bool is_exceeded;
};

typedef ARRAY(struct budget_check) budget_checks;

// Appends a check for each measurement that the budget matches. Fails with ERROR_NO_MATCH if there
// is none.
MUST_CHECK bool budget_check_all(const struct budget *budget, const struct measurements *list,
                                 budget_checks *checks, struct error *err);
