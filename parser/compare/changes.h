// How each method's calls and times differ between the sides. The judging steps fill this in.
#pragma once
#include "parser/compare/runs.h"

// From the mildest to the gravest.
enum outcome {
    OUTCOME_UNTESTED,  // Too few runs, too small a method, or a shrunk name.
    OUTCOME_UNCHANGED, // Within the noise, or below a floor.
    OUTCOME_MOVED,     // Time only passed between it and other methods, as after a renaming.
    OUTCOME_IMPROVED,
    OUTCOME_REGRESSED,
};

struct change {
    uint64_t medians[SIDE_COUNT];
    enum outcome outcome;
    bool has_interval; // And `p`. Only tested times have them.
    int64_t low_ns;
    int64_t high_ns;
    double p;
};

struct method_changes {
    struct change of[MEASURE_COUNT];
    bool is_implied; // It regressed or improved only because a caller or a callee did.
};

struct changes {
    const struct runs *runs; // Borrowed.
    struct gate gate;
    struct method_changes *methods; // By method; owned.
};

// Head minus base.
static inline int64_t change_difference(const struct change *change)
{
    return (int64_t)(change->medians[SIDE_HEAD] - change->medians[SIDE_BASE]);
}

static inline uint64_t change_size(const struct change *change)
{
    return (uint64_t)llabs(change_difference(change));
}

// 1 for OUTCOME_REGRESSED and -1 for OUTCOME_IMPROVED: the sign of such a change's difference.
static inline int64_t outcome_sign(enum outcome outcome)
{
    return outcome == OUTCOME_REGRESSED ? 1 : -1;
}

// The gravest of a method's outcomes.
static inline enum outcome method_changes_outcome(const struct method_changes *method)
{
    enum outcome gravest = OUTCOME_UNTESTED;
    for (enum measure measure = 0; measure < MEASURE_COUNT; measure++)
        gravest = method->of[measure].outcome > gravest ? method->of[measure].outcome : gravest;
    return gravest;
}

// Whether any method has this outcome, or the selection as a whole. Timings do not count.
static inline bool changes_include(const struct changes *changes, enum measure measure,
                                   enum outcome outcome)
{
    for (size_t method = 0; method < changes->runs->methods.count; method++)
        if (!is_timing(method) && changes->methods[method].of[measure].outcome == outcome)
            return true;
    return false;
}

static inline bool changes_include_time(const struct changes *changes, enum outcome outcome)
{
    return changes_include(changes, MEASURE_SELF, outcome) ||
           changes_include(changes, MEASURE_TOTAL, outcome);
}

// It has a meaning only if runs_have_timing().
static inline const struct change *changes_timing(const struct changes *changes, uint32_t timing)
{
    return &changes->methods[timing].of[MEASURE_TOTAL];
}

// Whether a time has regressed, be it a method's or a timing.
static inline bool changes_are_slower(const struct changes *changes)
{
    for (uint32_t timing = LAUNCH; timing < FIRST_METHOD; timing++)
        if (changes_timing(changes, timing)->outcome == OUTCOME_REGRESSED)
            return true;
    return changes_include_time(changes, OUTCOME_REGRESSED);
}
