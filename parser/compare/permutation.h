// Tests many features of two groups of runs at once, holding the chance of any false alarm among
// them to `alpha` in each direction.
//
// A feature's statistic is its difference of means over a standard error, from the average of its
// own variance and the median variance of its family. Whole runs are dealt to the groups in every
// way, and a feature is held against the largest statistic of each deal (Westfall and Young's
// max-T). That assumes nothing about the noise but that equal builds share it.
#pragma once
#include "parser/base/memory.h"

#include <stdint.h>

enum { FAMILY_COUNT = 2, MAX_TESTED_RUNS = 100 };

struct samples {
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
bool can_reach(double alpha, size_t base_count, size_t head_count);

// The fewest runs on each side that can.
size_t runs_needed(double alpha);

// `results_out` has room for each feature. The runs must be able to reach `alpha`, which lies from
// 0.001 to 0.2.
MUST_CHECK bool test_features(const struct samples *samples, double alpha,
                              struct feature_result *results_out, struct error *err);
