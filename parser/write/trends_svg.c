#include "parser/write/trends_svg.h"

#include "parser/base/escape.h"
#include "parser/base/numbers.h"
#include "parser/base/timestamp.h"
#include "parser/write/svg_labels.h"
#include "parser/write/svg_style.h"
#include "parser/write/trend_plot.h"
#include "parser/write/trend_words.h"

#include <math.h>
#include <stdio.h>

enum { DEFAULT_WIDTH_PX = 900, MIN_WIDTH_PX = 280, DEFAULT_HEIGHT_PX = 300, MIN_HEIGHT_PX = 140 };
enum { MARGIN_PX = 10, GAP_PX = 12, LINE_PX = 16, FOOTER_PX = 28 };
enum { TITLE_Y_PX = 21, SUBTITLE_Y_PX = 38, PLOT_TOP_PX = 62 };
// From this height on, the builds' names have their dates below them.
enum { DATED_HEIGHT_PX = 260 };
enum { MAX_BUILD_LABEL_PX = 90 };

// A heading is this much wider than the same words in the font that labels are measured in.
#define HEADING_WIDTH_FACTOR 1.44

// One series' part of the picture.
struct chart {
    struct writer *out;
    const struct trend_series *series;
    const char *title; // NULL for the series' own.
    double width_px, top_px, height_px;
};

static const struct svg_rules chart_rules = {
    .shapes =
        ".end{text-anchor:end}.middle,.step text{text-anchor:middle}.step text{font-weight:600}"
        ".step rect{opacity:.14}.step path{stroke-width:2}"
        ".runs,.medians,.median{fill:none;stroke-linecap:round;stroke-linejoin:round}"
        ".runs{stroke-width:3.5}.runs,.faint{opacity:.3}.runs.dense{stroke-width:2;opacity:.2}"
        ".median{stroke-width:1.75}.median.dense{stroke-width:1}.medians{stroke-width:5}"
        ".newest{stroke-width:1.5}.restart{stroke-dasharray:3 3}"
        ".budget path{stroke-width:1.25;stroke-dasharray:7 4}.exceeded text{font-weight:600}"
        ".budget text{paint-order:stroke;stroke-width:3;stroke-linejoin:round}",
    .colours = {".grid{stroke:#e8eaee}.restart{stroke:#59616e}.runs{stroke:#59616e}"
                ".median,.medians{stroke:#1f62d0}.newest,.outlier{fill:#1f62d0}.newest{stroke:#fff}"
                ".faint,.changed *{fill:#59616e}.changed path{stroke:#59616e}.stopped{fill:#7a4d00}"
                ".budget path{stroke:#7a4d00}.budget text{fill:#7a4d00;stroke:#fff}"
                ".exceeded path{stroke:#b42318}.exceeded text{fill:#b42318}"
                ".worse *{fill:#b42318}.worse path{stroke:#b42318}"
                ".better *{fill:#146c3e}.better path{stroke:#146c3e}",
                ".grid{stroke:#2b2f36}.restart{stroke:#a9b1bd}.runs{stroke:#a9b1bd}"
                ".median,.medians{stroke:#80b0ff}.newest,.outlier{fill:#80b0ff}"
                ".newest{stroke:#14171c}"
                ".faint,.changed *{fill:#a9b1bd}.changed path{stroke:#a9b1bd}.stopped{fill:#f0c674}"
                ".budget path{stroke:#f0c674}.budget text{fill:#f0c674;stroke:#14171c}"
                ".exceeded path{stroke:#ff9a90}.exceeded text{fill:#ff9a90}"
                ".worse *{fill:#ff9a90}.worse path{stroke:#ff9a90}"
                ".better *{fill:#7adba5}.better path{stroke:#7adba5}"},
};

static const struct trend_build *newest_build(const struct trend_series *series)
{
    return &series->builds.items[series->builds.count - 1];
}

// "2026-03-02", or empty if the time is not known.
static struct short_text date_of(const struct trend_build *build)
{
    struct short_text date = {""};
    if (build->recorded_at_ms > 0)
        (void)snprintf(date.text, sizeof date.text, "%.10s",
                       format_timestamp((uint64_t)build->recorded_at_ms).text);
    return date;
}

// Says which build the latest value is of, or since when there has been none.
static struct label describe_newest(const struct trend_series *series, bool is_narrow)
{
    const struct trend_build *build = newest_build(series);
    struct short_text date = date_of(build);
    struct label words = {""};
    if (series->has_stopped) {
        text_join(words.text, "", "No build since %s", date.text);
        return words;
    }
    text_join(words.text, "", "build %s", label_fit(build->name, MAX_BUILD_LABEL_PX).text);
    if (*date.text && !is_narrow)
        text_join(words.text, ", ", "%s", date.text);
    return words;
}

// Where the whole title does not fit, the metric keeps the first line, since the numbers mean
// nothing without it, and the benchmark moves to the second.
static void write_header(const struct chart *chart)
{
    const struct trend_series *series = chart->series;
    double right_px = chart->width_px - MARGIN_PX;
    double available_px = right_px - MARGIN_PX - GAP_PX;
    struct short_text value = format_trend_value(newest_build(series)->median, series->unit);
    double title_px = available_px / HEADING_WIDTH_FACTOR - label_estimate_width_px(value.text);
    struct trend_title whole = trend_title(series);
    struct trend_title subtitle = {""};
    const char *title = chart->title ? chart->title : whole.text;
    if (chart->title) {
        subtitle = whole;
    } else if (label_estimate_width_px(title) > title_px && series->benchmark) {
        title = series->metric;
        text_join(subtitle.text, "", "%s", short_benchmark_name(series->benchmark));
    }
    if (*trend_subtitle(series).text)
        text_join(subtitle.text, " · ", "%s", trend_subtitle(series).text);
    struct label newest = describe_newest(series, chart->width_px < 500);

    double y_px = chart->top_px + TITLE_Y_PX;
    write_svg_text(chart->out, "heading", MARGIN_PX, y_px, label_fit(title, title_px).text);
    write_svg_text(chart->out, "heading end", right_px, y_px, value.text);
    y_px = chart->top_px + SUBTITLE_Y_PX;
    write_svg_text(
        chart->out, "note", MARGIN_PX, y_px,
        label_fit(subtitle.text, available_px - label_estimate_width_px(newest.text)).text);
    write_svg_text(chart->out, series->has_stopped ? "stopped end" : "note end", right_px, y_px,
                   newest.text);
}

static void write_y_axis(struct writer *out, const struct trend_plot *plot)
{
    for (size_t i = 0; i < plot->axis.tick_count; i++) {
        double y_px = floor(plot_y_px(plot, plot->axis.ticks[i].value)) + 0.5;
        write_format(out, "<path class=\"grid\" d=\"M%.1f %.1fH%.1f\"/>", plot->left_px, y_px,
                     plot->right_px);
        write_svg_text(out, "note end", plot->left_px - 6, y_px + 4,
                       plot->axis.ticks[i].label.text);
    }
}

// Names as many builds as fit, evenly, counting back from the newest.
static void write_x_axis(const struct chart *chart, const struct trend_plot *plot, bool has_dates)
{
    const struct trend_series *series = chart->series;
    double label_px = has_dates ? label_estimate_width_px("2026-03-02") : 0;
    for (size_t i = 0; i < series->builds.count; i++)
        label_px = fmax(label_px, label_estimate_width_px(series->builds.items[i].name));
    label_px = fmin(label_px, MAX_BUILD_LABEL_PX);
    size_t stride = (size_t)ceil((label_px * 1.5 + 2 * GAP_PX) / plot_build_width_px(plot));
    for (size_t i = (series->builds.count - 1) % stride; i < series->builds.count; i += stride) {
        const struct trend_build *build = &series->builds.items[i];
        double x_px = plot_x_px(plot, i);
        if (x_px < label_px / 2)
            continue;
        write_format(chart->out, "<path class=\"grid\" d=\"M%.1f %.1fv4\"/>", x_px,
                     plot->bottom_px);
        x_px = fmin(x_px, chart->width_px - 2 - label_px / 2);
        write_svg_text(chart->out, "note middle", x_px, plot->bottom_px + LINE_PX,
                       label_fit(build->name, MAX_BUILD_LABEL_PX).text);
        if (has_dates)
            write_svg_text(chart->out, "note middle date", x_px, plot->bottom_px + 2 * LINE_PX - 1,
                           date_of(build).text);
    }
}

static bool write_chart(const struct chart *chart, struct error *err)
{
    const struct trend_series *series = chart->series;
    bool has_dates = chart->height_px >= DATED_HEIGHT_PX && *date_of(newest_build(series)).text;
    struct trend_plot plot = {
        .series = series,
        .top_px = chart->top_px + PLOT_TOP_PX,
        .right_px = chart->width_px - MARGIN_PX,
        .bottom_px = chart->top_px + chart->height_px - (has_dates ? 2 : 1) * LINE_PX - 8,
    };
    if (!trend_axis_choose(series, plot.bottom_px - plot.top_px, &plot.axis, err))
        return false;
    for (size_t i = 0; i < plot.axis.tick_count; i++)
        plot.left_px = fmax(plot.left_px, label_estimate_width_px(plot.axis.ticks[i].label.text));
    plot.left_px = ceil(fmin(plot.left_px + MARGIN_PX + 4, chart->width_px / 2));

    write_format(chart->out,
                 "<g class=\"series\" data-plot=\"%.0f %.0f %.0f %.0f\" data-range=\"%.9g %.9g\" "
                 "data-builds=\"%zu\">\n",
                 plot.left_px, plot.top_px, plot.right_px, plot.bottom_px, plot.axis.low,
                 plot.axis.high, series->builds.count);
    write_header(chart);
    write_y_axis(chart->out, &plot);
    write_x_axis(chart, &plot, has_dates);
    write_trend_plot(chart->out, &plot);
    write_unescaped(chart->out, "</g>\n");
    return true;
}

bool write_trends_svg(const struct trends *trends, const struct trend_picture *picture,
                      struct writer *out, struct error *err)
{
    unsigned width_px = picture->width_px ? picture->width_px : DEFAULT_WIDTH_PX;
    unsigned chart_px = picture->height_px ? picture->height_px : DEFAULT_HEIGHT_PX;
    width_px = (unsigned)max_u64(width_px, MIN_WIDTH_PX);
    chart_px = (unsigned)min_u64(max_u64(chart_px, MIN_HEIGHT_PX), MAX_CHART_HEIGHT_PX);
    unsigned charted = (unsigned)min_u64(trends->series.count, MAX_CHARTED_SERIES);
    size_t left_out = max_u64(trends->series.count, picture->series_count) - charted;
    unsigned bottom_px = (charted ? charted : 1) * chart_px;

    write_svg_start(out, width_px, bottom_px + (left_out ? FOOTER_PX : 0U), picture->theme,
                    &chart_rules);
    for (unsigned i = 0; i < charted; i++) {
        struct chart chart = {
            .out = out,
            .series = &trends->series.items[i],
            .title = charted == 1 ? picture->title : NULL,
            .width_px = width_px,
            .top_px = i * chart_px,
            .height_px = chart_px,
        };
        if (!write_chart(&chart, err))
            return false;
    }
    if (!charted)
        write_svg_text(out, "note middle", width_px / 2.0, chart_px / 2.0,
                       "There are no results to show yet.");
    if (left_out) {
        char note[64];
        (void)snprintf(note, sizeof note, "%s more series %s not shown.",
                       format_count(left_out).text, left_out == 1 ? "is" : "are");
        write_svg_text(out, "note", MARGIN_PX, bottom_px + LINE_PX, note);
    }
    write_unescaped(out, "</svg>\n");
    return true;
}
