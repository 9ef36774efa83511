// Whether the head's benchmark results are worse than the base's. Their timings decide, because no
// profiler has slowed them. The traces that were recorded beside them then say why.
#pragma once
#include "parser/compare/explanation.h"
#include "parser/results/results.h"

enum { CONDITION_COUNT = LAST_CONDITION - FIRST_CONDITION + 2 };

struct compared_file {
    char id[40];    // Empty unless the file is a stored one.
    char name[256]; // Printable UTF-8.
    struct device_name device;
    uint64_t hash;
    enum duplicate_kind duplicate; // Its runs are left out unless this is DUPLICATE_NONE.
    // Those of the context, and last the warning prefixes. Empty where the file does not say.
    char conditions[CONDITION_COUNT][MAX_METRIC_NAME_BYTES + 1];
};

// The worst benchmarks are explained, each by its method traces and by its system traces.
enum { MAX_EXPLAINED_BENCHMARKS = 3, MAX_EXPLANATIONS = 2 * MAX_EXPLAINED_BENCHMARKS };

// All zeros is an empty one. It must not move once it has been judged.
struct results_comparison {
    ARRAY(struct compared_file) files[SIDE_COUNT];
    struct measurements measurements[SIDE_COUNT];

    // Set by results_comparison_judge().
    const struct query *query; // Borrowed.
    enum verdict verdict;
    metric_changes changes; // By outcome, and then by the size of the change.
    size_t outcome_counts[METRIC_OUTCOME_COUNT];
    metric_changes rows; // After the query's search and order.
    // The caller adds the traces to each, if it has any on both sides.
    struct explanation explanations[MAX_EXPLANATIONS];
    size_t explanation_count;
};

void results_comparison_deinit(struct results_comparison *comparison);

// Add the head's files before the base's: one that was added before is left out, so one that is on
// both sides counts for the head.
MUST_CHECK bool results_comparison_add(struct results_comparison *comparison, enum side side,
                                       struct run_name name, const struct results *results,
                                       struct error *err);

// See metric_changes_find() for `floors_all_times`.
MUST_CHECK bool results_comparison_judge(struct results_comparison *comparison,
                                         const struct query *query, bool floors_all_times,
                                         struct error *err);

// Fills `err` for sides of which only `side` has results, and returns false.
bool error_results_on_one_side(enum side side, struct error *err);

// How many metrics were tested.
static inline size_t results_comparison_tested(const struct results_comparison *comparison)
{
    const size_t *counts = comparison->outcome_counts;
    return counts[METRIC_REGRESSED] + counts[METRIC_IMPROVED] + counts[METRIC_UNCHANGED];
}

// The runs on each side that would let every metric be tested; 0 if none lacks runs.
size_t results_comparison_runs_needed(const struct results_comparison *comparison);
