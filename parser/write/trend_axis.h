// The y axis of a series' chart.
#pragma once
#include "parser/base/units.h"
#include "parser/trends/series.h"

enum { MAX_AXIS_TICKS = 24 };

struct trend_axis {
    double low; // Always less than `high`.
    double high;
    size_t tick_count;
    struct {
        double value;
        struct short_text label; // With its unit.
    } ticks[MAX_AXIS_TICKS];
};

// Chooses a range that holds the newest build and every step, and round ticks in it. Builds and
// runs that lie far from the rest stay outside, since they would flatten the chart.
MUST_CHECK bool trend_axis_choose(const struct trend_series *series, double height_px,
                                  struct trend_axis *axis_out, struct error *err);
