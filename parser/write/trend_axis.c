#include "parser/write/trend_axis.h"

#include "parser/base/statistics.h"
#include "parser/findings/measurements.h"
#include "parser/write/trend_words.h"

#include <math.h>
#include <string.h>

// Keeps the differences of any two values finite.
#define MAX_VALUE 1e100
// A range narrower than this share of its level would make noise look like change.
#define MIN_RELATIVE_SPAN 0.04
#define MIN_SPAN 1e-9
#define PADDING_SHARE 0.06
#define TICK_GAP_PX 22.0

struct range {
    double low;
    double high;
};

static void include(struct range *range, double value)
{
    value = fmax(fmin(value, MAX_VALUE), -MAX_VALUE);
    *range = (struct range){fmin(range->low, value), fmax(range->high, value)};
}

static void include_within(struct range *range, double value, struct range fence)
{
    if (value >= fence.low && value <= fence.high)
        include(range, value);
}

static struct range widened(struct range range, double margin)
{
    return (struct range){range.low - margin, range.high + margin};
}

static double level_of(struct range range)
{
    return fmax(fabs(range.low), fabs(range.high));
}

// The middle half of the builds, both sides of each step, and the newest build.
static struct range usual_range(const struct trend_series *series, double *scratch)
{
    size_t count = series->builds.count;
    for (size_t i = 0; i < count; i++)
        scratch[i] = series->builds.items[i].median;
    struct range range = {INFINITY, -INFINITY};
    include(&range, scratch[count - 1]);
    include(&range, percentile_of(scratch, count, 25));
    include(&range, percentile_of(scratch, count, 75));
    for (size_t i = 0; i < series->steps.count; i++) {
        include(&range, series->steps.items[i].found.before);
        include(&range, series->steps.items[i].found.after);
    }
    return range;
}

// How far the runs of a typical build lie from its median, on average.
static double usual_spread(const struct trend_series *series, double *scratch)
{
    for (size_t i = 0; i < series->builds.count; i++) {
        const struct trend_build *build = &series->builds.items[i];
        scratch[i] = 0;
        for (size_t run = 0; run < build->run_count; run++)
            scratch[i] += fabs(build->runs[run] - build->median) / (double)build->run_count;
    }
    return percentile_of(scratch, series->builds.count, 50);
}

static struct range shown_range(const struct trend_series *series, double *scratch)
{
    struct range range = usual_range(series, scratch);
    double spread = usual_spread(series, scratch);
    double margin = fmax(3 * fmax(range.high - range.low, spread), level_of(range) / 4);
    // Among a few builds, none is unusual. Where nearly all are zero, the others are what matters.
    struct range fence = widened(range, margin > 0 && series->builds.count > 4 ? margin : INFINITY);
    for (size_t i = 0; i < series->builds.count; i++)
        include_within(&range, series->builds.items[i].median, fence);

    // With one or two builds, the runs are the chart.
    fence =
        widened(range, series->builds.count < 3 ? INFINITY
                                                : fmax((range.high - range.low) / 2, 3 * spread));
    for (size_t i = 0; i < series->builds.count; i++)
        for (size_t run = 0; run < series->builds.items[i].run_count; run++)
            include_within(&range, series->builds.items[i].runs[run], fence);

    // A budget that is several times the level would flatten the chart.
    const double reach = level_of(range) > 0 ? level_of(range) : INFINITY;
    if (series->budget_count)
        include_within(&range, series->budgets->max, widened(range, reach));
    return range;
}

static struct range padded(struct range range)
{
    if (level_of(range) < MIN_SPAN)
        range.high = 1;
    double missing = level_of(range) * MIN_RELATIVE_SPAN - (range.high - range.low);
    range = widened(range, fmax(missing, 0) / 2);
    return widened(range, (range.high - range.low) * PADDING_SHARE);
}

// The smallest of 1, 2 and 5 times a power of ten that is `least` or more.
static double round_step(double least)
{
    double power = pow(10, floor(log10(least)));
    return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

bool trend_axis_choose(const struct trend_series *series, double height_px,
                       struct trend_axis *axis_out, struct error *err)
{
    CLEANUP(free_pointer) double *scratch = allocate(series->builds.count, sizeof *scratch, err);
    if (!scratch)
        return false;
    struct range range = padded(shown_range(series, scratch));
    // A round step is up to 2.5 times the least, so five gaps give two ticks or more.
    double gaps = fmin(fmax(height_px / TICK_GAP_PX, 5), 8);
    // The labels of these are in MB, where they should be round too.
    double factor = strcmp(series->unit, "kB") == 0 && level_of(range) >= 1024 ? 1024 : 1;
    double step = factor * round_step((range.high - range.low) / gaps / factor);
    *axis_out = (struct trend_axis){.low = range.low, .high = range.high};
    double first = ceil(range.low / step);
    for (size_t i = 0; i < MAX_AXIS_TICKS && (first + (double)i) * step <= range.high; i++) {
        double value = (first + (double)i) * step;
        axis_out->ticks[i].value = value;
        axis_out->ticks[i].label = format_trend_value(value, series->unit);
        axis_out->tick_count++;
    }
    return true;
}
