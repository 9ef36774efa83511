#include "parser/trends/series.h"

#include "parser/base/numbers.h"
#include "parser/base/statistics.h"
#include "parser/base/text.h"
#include "parser/findings/measurements.h"

#include <math.h>

enum { BLOCK_BYTES = 64 << 10, ALIGNMENT_BYTES = 8 };

static const double MS_PER_DAY = 86400000;

void trends_deinit(struct trends *trends)
{
    for (size_t i = 0; i < trends->series.count; i++) {
        free(trends->series.items[i].builds.items);
        free(trends->series.items[i].steps.items);
    }
    for (size_t i = 0; i < trends->blocks.count; i++)
        free(trends->blocks.items[i]);
    free(trends->series.items);
    free(trends->blocks.items);
}

void *trends_keep(struct trends *trends, const void *bytes, size_t count, struct error *err)
{
    const size_t padded = (count + ALIGNMENT_BYTES - 1) / ALIGNMENT_BYTES * ALIGNMENT_BYTES;
    if (!trends->unused || padded > trends->unused_bytes) {
        const size_t block_bytes = max_u64(padded, BLOCK_BYTES);
        char *block =
            array_reserve(&trends->blocks, 1, err) ? allocate_unzeroed(block_bytes, 1, err) : NULL;
        if (!block)
            return NULL;
        trends->unused = trends->blocks.items[trends->blocks.count++] = block;
        trends->unused_bytes = block_bytes;
    }
    void *copy = trends->unused;
    trends->unused += padded;
    trends->unused_bytes -= padded;
    return count ? memcpy(copy, bytes, count) : copy;
}

bool trends_keep_text(struct trends *trends, const char *text, const char **copy_out,
                      struct error *err)
{
    *copy_out = text ? trends_keep(trends, text, strlen(text) + 1, err) : NULL;
    return !text || *copy_out;
}

bool trends_keep_unless_empty(struct trends *trends, const char *text, const char **copy_out,
                              struct error *err)
{
    return trends_keep_text(trends, *text ? text : NULL, copy_out, err);
}

unsigned trend_metric_rank(const char *metric)
{
    static const char *const prefixes[] = {
        "timeToInitialDisplayMs",
        "startupMs",
        "timeToFullDisplayMs",
        "timeNs",
        "frameDuration",
        "frameCpuTimeMs",
        "frameOverrunMs",
        "allocationCount",
        "launchMs",
        "busyMs",
    };
    unsigned rank = 0;
    while (rank < COUNT_OF(prefixes) && !text_starts_with(metric, prefixes[rank]))
        rank++;
    return rank;
}

static bool value_of_build(const struct trend_build *build, double *value_out, struct error *err)
{
    CLEANUP(free_pointer) double *runs = allocate_unzeroed(build->run_count, sizeof *runs, err);
    if (!runs)
        return false;
    memcpy(runs, build->runs, build->run_count * sizeof *runs);
    *value_out = scan_build_value(runs, build->run_count);
    return true;
}

static void note_undone_steps(struct trend_series *series)
{
    struct trend_step *steps = series->steps.items;
    for (size_t i = 0; i < series->steps.count; i++) {
        double later_change = 0;
        for (size_t later = i + 1; later < series->steps.count && !steps[i].undone_by; later++) {
            later_change += steps[later].found.after - steps[later].found.before;
            if (step_is_undone_by(&steps[i].found, later_change))
                steps[i].undone_by = series->builds.items[steps[later].found.index].name;
        }
    }
}

bool trend_find_steps(struct trend_series *series, bool is_sensitive, struct error *err)
{
    CLEANUP(free_pointer) double *values = allocate(series->builds.count, sizeof *values, err);
    if (!values)
        return false;
    struct scan scan = {.values = values, .unit = series->unit, .is_sensitive = is_sensitive};
    series->steps.count = 0;
    for (size_t i = 0; i < series->builds.count; i++) {
        const struct trend_build *build = &series->builds.items[i];
        struct trend_step step = {0};
        if (!value_of_build(build, &values[i], err))
            return false;
        if (scan_next(&scan, build->restart, &step.found) && !array_push(&series->steps, err, step))
            return false;
    }
    note_undone_steps(series);
    return true;
}

bool trend_is_too_short(const struct trend_series *series)
{
    const size_t count = series->builds.count;
    for (size_t i = saturating_sub(count, SCAN_MIN_BUILDS - 1); i < count; i++) {
        if (series->builds.items[i].restart)
            return true;
    }
    return count < SCAN_MIN_BUILDS && !series->has_earlier_builds;
}

enum trend_direction trend_direction_of(bool is_lower_better, const struct step *step)
{
    if (!is_lower_better)
        return TREND_UNDIRECTED;
    return step->after > step->before ? TREND_WORSE : TREND_BETTER;
}

const char *trend_direction_name(enum trend_direction direction)
{
    static const char *const names[] = {NULL, [TREND_WORSE] = "worse", [TREND_BETTER] = "better"};
    return names[direction];
}

int64_t trend_overdue_at_ms(const struct trend_series *series)
{
    const size_t count = min_u64(series->builds.count, TREND_CADENCE_BUILDS);
    const struct trend_build *builds = series->builds.items + series->builds.count - count;
    const int64_t last_ms = builds[count - 1].recorded_at_ms;
    if (!last_ms)
        return INT64_MAX;
    if (count < 3)
        return last_ms + (int64_t)(30 * MS_PER_DAY);
    double gaps_ms[TREND_CADENCE_BUILDS];
    for (size_t i = 1; i < count; i++)
        gaps_ms[i - 1] = (double)(builds[i].recorded_at_ms - builds[i - 1].recorded_at_ms);
    const double median_ms = percentile_of(gaps_ms, count - 1, 50); // This sorts them.
    return last_ms + (int64_t)fmax(4 * MS_PER_DAY, fmax(3 * median_ms, 1.5 * gaps_ms[count - 3]));
}
