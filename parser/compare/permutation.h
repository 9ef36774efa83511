// A permutation test of many features at once. It keeps the chance of a false alarm on any of them
// at or below `alpha`, in each direction.
//
// A feature's statistic is the difference of the sides' means, divided by a standard error. That
// error comes from the average of the feature's own variance and its family's median variance.
// The test tries every assignment of runs to base and head, notes the largest statistic of each,
// and compares every feature with those (Westfall and Young's max-T). Its only assumption about
// the noise is that equal builds have the same noise.
#pragma once
#include "parser/base/memory.h"

#include <stdint.h>

enum { FAMILY_COUNT = 2, MAX_TESTED_RUNS = 4000 };

struct permutation_samples {
    const double *values; // For each run, the base's first, a row with each feature's value.
    size_t base_count;
    size_t head_count;
    size_t family_sizes[FAMILY_COUNT]; // A row has the features of one family after the other's.
};

struct feature_result {
    double difference; // Head minus base.
    double low;        // Bounds on it that hold for all features together.
    double high;
    double p; // Corrected, and one-sided in the direction of the difference.
};

// Whether so many runs can give a p of `alpha` or less.
bool permutation_can_reach(double alpha, size_t base_count, size_t head_count);

// The smallest p that the test can give for so many runs.
double permutation_smallest_p(size_t base_count, size_t head_count);

// The fewest runs on each side that can.
size_t permutation_runs_needed(double alpha);

// `results_out` has an entry for each feature. The runs must be able to reach `alpha`, which is
// at most 0.2.
MUST_CHECK bool permutation_test(const struct permutation_samples *samples, double alpha,
                                 struct feature_result *results_out, struct error *err);
