// What lies between the axes of a series' chart: its runs, medians, steps and changes of software.
#pragma once
#include "parser/base/writer.h"
#include "parser/write/trend_axis.h"

enum { MAX_CHART_HEIGHT_PX = 2048 };

struct trend_plot {
    const struct trend_series *series;
    struct trend_axis axis;
    double left_px, top_px, right_px, bottom_px;
};

// The width that each build has.
double plot_build_width_px(const struct trend_plot *plot);

// The middle of a build's width.
double plot_x_px(const struct trend_plot *plot, size_t build);

// A value outside the axis lies on its edge.
double plot_y_px(const struct trend_plot *plot, double value);

// Marks that would cover each other are drawn once, so the size of the output follows the plot's
// area. The sizes of steps stand in a line of text above the plot.
void write_trend_plot(struct writer *out, const struct trend_plot *plot);
