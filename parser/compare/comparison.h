// Whether the head's runs are slower than the base's, and which method explains it.
#pragma once
#include "parser/compare/gate.h"
#include "parser/compare/runs.h"

enum verdict { VERDICT_NO_REGRESSION, VERDICT_REGRESSED, VERDICT_INCONCLUSIVE };
extern const char *const verdict_names[];

enum outcome {
    OUTCOME_UNTESTED,  // Too few runs, or too small a method.
    OUTCOME_UNCHANGED, // Within the noise, or below a floor.
    OUTCOME_MOVED,     // More time, but taken over from other methods, as after a renaming.
    OUTCOME_IMPROVED,
    OUTCOME_REGRESSED,
};
extern const char *const outcome_names[];

struct change {
    uint64_t medians[SIDE_COUNT];
    enum outcome outcome;
    bool has_interval; // And a p. Only times have them.
    int64_t low_ns;
    int64_t high_ns;
    double p;
};

struct method_changes {
    struct change of[MEASURE_COUNT];
};

// A method that regressed, and not just because a related one did.
struct cause {
    uint32_t method;
    enum measure measure;
    uint32_t app_caller; // The app's nearest method above its most changed path, or NONE.
};

enum { MAX_CAUSES = 6 };

struct ranking {
    uint32_t *items;
    size_t count;
};

struct comparison {
    const struct runs *runs; // Borrowed.
    struct gate gate;
    enum verdict verdict;
    size_t runs_needed; // On each side, if there are too few to test times; else 0.
    size_t incomplete_counts[SIDE_COUNT]; // Of runs; see is_incomplete_run().
    struct method_changes *methods;
    struct cause causes[MAX_CAUSES]; // Call counts first, then the largest first.
    size_t cause_count;
    struct ranking ranked;   // All: regressions, then improvements, then by size of change.
    struct ranking added;    // In no run of the base and at least half of the head's.
    struct ranking vanished; // The other way round. Both are in the order of `ranked`.
};

// Each side must have a run. Call comparison_deinit() even if this fails.
MUST_CHECK bool comparison_init(struct comparison *comparison, const struct runs *runs,
                                struct gate gate, struct error *err);
void comparison_deinit(struct comparison *comparison);

static inline int64_t change_of(const struct change *change)
{
    return (int64_t)(change->medians[SIDE_HEAD] - change->medians[SIDE_BASE]);
}

static inline bool has_outcome(const struct method_changes *changes, enum measure measure,
                               enum outcome outcome)
{
    return changes->of[measure].outcome == outcome;
}

// The gravest of a method's outcomes.
static inline enum outcome overall_outcome(const struct method_changes *changes)
{
    enum outcome gravest = OUTCOME_UNTESTED;
    for (enum measure measure = 0; measure < MEASURE_COUNT; measure++)
        gravest = changes->of[measure].outcome > gravest ? changes->of[measure].outcome : gravest;
    return gravest;
}

// Of any method.
bool has_regression(const struct comparison *comparison, enum measure measure);

static inline bool has_time_regression(const struct comparison *comparison)
{
    return has_regression(comparison, MEASURE_SELF) || has_regression(comparison, MEASURE_TOTAL);
}

// The first of calls, self and total time that regressed, else that improved, else self time.
enum measure telling_measure(const struct comparison *comparison, uint32_t method);

// Whether there is a side on which no run has any time.
static inline bool has_empty_side(const struct runs *runs)
{
    const struct compared_path *whole = &runs->paths.items[WHOLE];
    return !whole->sums[SIDE_BASE][MEASURE_TOTAL] || !whole->sums[SIDE_HEAD][MEASURE_TOTAL];
}
