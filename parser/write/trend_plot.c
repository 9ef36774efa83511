#include "parser/write/trend_plot.h"

#include "parser/base/escape.h"
#include "parser/write/svg_labels.h"
#include "parser/write/svg_style.h"
#include "parser/write/trend_words.h"

#include <math.h>

#define DOT_CELL_PX 2.0
#define MIN_BAND_PX 4.0
// Builds with less width than this get no dot of their own on the line, and smaller dots for runs.
#define ROOMY_BUILD_PX 7.0
#define LABEL_HEIGHT_PX 15.0
#define BOLD_WIDTH_FACTOR 1.08

double plot_build_width_px(const struct trend_plot *plot)
{
    return (plot->right_px - plot->left_px) / (double)plot->series->builds.count;
}

double plot_x_px(const struct trend_plot *plot, size_t build)
{
    return plot->left_px + ((double)build + 0.5) * plot_build_width_px(plot);
}

double plot_y_px(const struct trend_plot *plot, double value)
{
    double share = (value - plot->axis.low) / (plot->axis.high - plot->axis.low);
    return plot->bottom_px - fmin(fmax(share, 0), 1) * (plot->bottom_px - plot->top_px);
}

static bool is_outside(const struct trend_plot *plot, double value)
{
    return value < plot->axis.low || value > plot->axis.high;
}

// The end of the builds, from `first` on, that lie within `width_px` of it.
static size_t column_end(const struct trend_plot *plot, size_t first, double width_px)
{
    size_t count = (size_t)fmax(ceil(width_px / plot_build_width_px(plot)), 1);
    return first + count < plot->series->builds.count ? first + count : plot->series->builds.count;
}

static void write_dot(struct writer *out, double x_px, double y_px)
{
    write_format(out, "M%.1f %.1fh0", x_px, y_px);
}

static void write_runs(struct writer *out, const struct trend_plot *plot)
{
    const struct trend_build *builds = plot->series->builds.items;
    write_format(out, "<path class=\"runs%s\" d=\"",
                 plot_build_width_px(plot) < ROOMY_BUILD_PX ? " dense" : "");
    for (size_t build = 0; build < plot->series->builds.count;) {
        bool is_taken[MAX_CHART_HEIGHT_PX] = {0};
        for (size_t end = column_end(plot, build, DOT_CELL_PX); build < end; build++) {
            for (size_t run = 0; run < builds[build].run_count; run++) {
                double y_px = plot_y_px(plot, builds[build].runs[run]);
                bool *cell = &is_taken[(size_t)((y_px - plot->top_px) / DOT_CELL_PX)];
                if (*cell || is_outside(plot, builds[build].runs[run]))
                    continue;
                *cell = true;
                write_dot(out, plot_x_px(plot, build), y_px);
            }
        }
    }
    write_unescaped(out, "\"/>\n");
}

// An arrowhead stands for what these builds have beyond the axis: above it if `sign` is 1, and
// below it if that is -1. It is faint if that is only runs.
static void write_outlier(struct writer *out, const struct trend_plot *plot, size_t first,
                          size_t end, int sign)
{
    const double edge = sign > 0 ? plot->axis.high : plot->axis.low;
    size_t found = end;
    bool is_median = false;
    for (size_t i = first; i < end && !is_median; i++) {
        const struct trend_build *build = &plot->series->builds.items[i];
        is_median = sign * build->median > sign * edge;
        for (size_t run = 0; run < build->run_count; run++)
            found = sign * build->runs[run] > sign * edge ? i : found;
    }
    if (found < end)
        write_format(out, "<path class=\"outlier%s\" d=\"M%.1f %.1fl3 %dh-6z\"/>",
                     is_median ? "" : " faint", plot_x_px(plot, found),
                     plot_y_px(plot, edge) - 2 * sign, 5 * sign);
}

static void write_outliers(struct writer *out, const struct trend_plot *plot)
{
    for (size_t first = 0, end; first < plot->series->builds.count; first = end) {
        end = column_end(plot, first, ROOMY_BUILD_PX);
        write_outlier(out, plot, first, end, 1);
        write_outlier(out, plot, first, end, -1);
    }
}

static void write_point(struct writer *out, const struct trend_plot *plot, size_t build)
{
    write_format(out, "%.1f,%.1f ", plot_x_px(plot, build),
                 plot_y_px(plot, plot->series->builds.items[build].median));
}

// Of the builds that share a pixel, the line visits the lowest and the highest.
static void write_median_line(struct writer *out, const struct trend_plot *plot)
{
    const struct trend_build *builds = plot->series->builds.items;
    write_format(out, "<polyline class=\"median%s\" points=\"",
                 plot_build_width_px(plot) < ROOMY_BUILD_PX / 2 ? " dense" : "");
    for (size_t first = 0, end; first < plot->series->builds.count; first = end) {
        end = column_end(plot, first, 1);
        size_t lowest = first;
        size_t highest = first;
        for (size_t i = first; i < end; i++) {
            lowest = builds[i].median < builds[lowest].median ? i : lowest;
            highest = builds[i].median > builds[highest].median ? i : highest;
        }
        write_point(out, plot, lowest < highest ? lowest : highest);
        if (lowest != highest)
            write_point(out, plot, lowest < highest ? highest : lowest);
    }
    write_unescaped(out, "\"/>\n");
}

static void write_median_dots(struct writer *out, const struct trend_plot *plot)
{
    const struct trend_build *builds = plot->series->builds.items;
    size_t newest = plot->series->builds.count - 1;
    write_unescaped(out, "<path class=\"medians\" d=\"");
    for (size_t i = 0; plot_build_width_px(plot) >= ROOMY_BUILD_PX && i < newest; i++)
        if (!is_outside(plot, builds[i].median))
            write_dot(out, plot_x_px(plot, i), plot_y_px(plot, builds[i].median));
    write_format(out, "\"/><circle class=\"newest\" cx=\"%.1f\" cy=\"%.1f\" r=\"4\"/>\n",
                 plot_x_px(plot, newest), plot_y_px(plot, builds[newest].median));
}

static void write_restarts(struct writer *out, const struct trend_plot *plot)
{
    double free_from_px = 0;
    for (size_t i = 0; i < plot->series->builds.count; i++) {
        const char *change = plot->series->builds.items[i].restart;
        double x_px = round(plot_x_px(plot, i) - plot_build_width_px(plot) / 2) + 0.5;
        if (!change || x_px < free_from_px)
            continue;
        free_from_px = x_px + MIN_BAND_PX;
        write_format(out, "<path class=\"restart\" d=\"M%.1f %.1fV%.1f\"><title>", x_px,
                     plot->top_px, plot->bottom_px);
        write_markup_text(out, change);
        write_unescaped(out, "</title></path>\n");
    }
}

// `free_until_px` is where the labels of newer steps begin. A label that finds no room is left out.
static void write_step_label(struct writer *out, const struct trend_plot *plot, const char *change,
                             double x_px, double *free_until_px)
{
    double half_px = label_estimate_width_px(change) * BOLD_WIDTH_FACTOR / 2;
    double middle_px = fmin(fmax(x_px, plot->left_px + half_px), *free_until_px - half_px);
    if (x_px - middle_px > half_px)
        return;
    *free_until_px = middle_px - half_px;
    write_format(out, "<text x=\"%.1f\" y=\"%.1f\">", middle_px, plot->top_px - 5);
    write_markup_text(out, change);
    write_unescaped(out, "</text>");
}

static void write_steps(struct writer *out, const struct trend_plot *plot)
{
    const struct trend_series *series = plot->series;
    double free_until_px = plot->right_px;
    for (size_t i = series->steps.count; i--;) {
        const struct step *step = &series->steps.items[i].found;
        double first_px = plot_x_px(plot, step->first_suspect);
        double last_px = plot_x_px(plot, step->last_suspect);
        double width_px = fmax(last_px - first_px + plot_build_width_px(plot), MIN_BAND_PX);
        // A step that someone has dealt with is grey.
        const enum step_status status = series->steps.items[i].triage.status;
        const char *direction = trend_direction_name(
            trend_direction_of(series->is_lower_better && status == STEP_OPEN, step));
        char label[64] = "";
        text_join(label, "", "%s", format_step_change(step, series->unit).text);
        if (status != STEP_OPEN)
            text_join(label, " ", "%s", step_status_names[status]);
        write_format(out,
                     "<g class=\"step %s\" data-step=\"%zu\">"
                     "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\"/>",
                     direction ? direction : "changed", i, (first_px + last_px - width_px) / 2,
                     plot->top_px, width_px, plot->bottom_px - plot->top_px);
        write_format(out, "<path d=\"M%.1f %.1fh%.1f\"/>", (first_px + last_px - width_px) / 2,
                     plot->top_px, width_px);
        write_step_label(out, plot, label, (first_px + last_px) / 2, &free_until_px);
        write_unescaped(out, "</g>\n");
    }
}

// The lowest budget. Its label is at the left, away from the newest builds, and on the side of the
// line that the first builds are not. One outside the axis has only the label, with an arrow.
static void write_budget(struct writer *out, const struct trend_plot *plot)
{
    const struct trend_series *series = plot->series;
    const double max = series->budgets->max;
    const bool is_exceeded = trend_exceeds(series, series->budgets);
    const double y_px = floor(plot_y_px(plot, max)) + 0.5;
    const bool is_label_below =
        y_px - plot->top_px < LABEL_HEIGHT_PX ||
        (series->builds.items->median > max && plot->bottom_px - y_px >= LABEL_HEIGHT_PX);
    char label[100] = "";
    text_join(label, "", "%s %s", is_exceeded ? "Over the budget of" : "Budget",
              format_trend_value(max, series->unit).text);
    write_format(out, "<g class=\"budget%s\">", is_exceeded ? " exceeded" : "");
    if (is_outside(plot, max))
        text_join(label, " ", "%s", max > plot->axis.high ? "↑" : "↓");
    else
        write_format(out, "<path d=\"M%.1f %.1fH%.1f\"/>", plot->left_px, y_px, plot->right_px);
    write_svg_text(out, "", plot->left_px + 4, y_px + (is_label_below ? 13 : -4), label);
    write_unescaped(out, "</g>\n");
}

void write_trend_plot(struct writer *out, const struct trend_plot *plot)
{
    write_steps(out, plot);
    write_restarts(out, plot);
    write_runs(out, plot);
    write_median_line(out, plot);
    write_median_dots(out, plot);
    write_outliers(out, plot);
    if (plot->series->budget_count)
        write_budget(out, plot);
}
