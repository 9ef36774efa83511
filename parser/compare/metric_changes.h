// How each metric of benchmark results differs between the sides, and whether beyond the noise.
#pragma once
#include "parser/compare/runs.h"
#include "parser/findings/measurements.h"

// In the order in which reports list them.
enum metric_outcome {
    METRIC_REGRESSED,
    METRIC_IMPROVED,
    METRIC_UNTESTED, // It has too few runs.
    METRIC_UNCHANGED,
    METRIC_NO_DIRECTION, // Neither more nor less is better, so it is not tested.
    METRIC_VANISHED,
    METRIC_NEW,
    METRIC_OUTCOME_COUNT,
};

// Its pointers are borrowed from the sides' measurements, and its numbers are in `unit`.
struct metric_change {
    struct measurement_key key;
    const char *unit;
    const struct measurement *sides[SIDE_COUNT]; // NULL where a side lacks it.
    double medians[SIDE_COUNT];
    enum metric_outcome outcome;
    bool has_interval; // And `p`.
    double low;
    double high;
    double p; // Corrected for the number of metrics.
};

typedef ARRAY(struct metric_change) metric_changes;

// Pairs the sides' metrics by device, benchmark and name, and tests them all together, so that the
// chance of any false alarm is the gate's alpha. The gate's absolute floor for times is meant for
// launches and would hide any change of a Microbenchmark. So unless `floors_all_times`, it applies
// only to times that reach zero, where a percentage means little.
MUST_CHECK bool metric_changes_find(const struct measurements sides[SIDE_COUNT],
                                    const struct gate *gate, bool floors_all_times,
                                    metric_changes *changes_out, struct error *err);

static inline bool metric_change_has_both(const struct metric_change *change)
{
    return change->sides[SIDE_BASE] && change->sides[SIDE_HEAD];
}

static inline double metric_change_difference(const struct metric_change *change)
{
    return change->medians[SIDE_HEAD] - change->medians[SIDE_BASE];
}

// NaN if a side lacks the metric, or the base's median is not above zero.
double metric_change_percent(const struct metric_change *change);
