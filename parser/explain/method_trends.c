#include "parser/explain/method_trends.h"

#include "parser/base/statistics.h"
#include "parser/base/units.h"
#include "parser/findings/measurements.h"
#include "parser/query/methods.h"
#include "parser/query/selection_tree.h"
#include "parser/trends/sides.h"

void method_time_list_deinit(method_time_list *times)
{
    free(times->items);
}

// Frees the series that have been left without builds, and closes the gaps.
static void drop_empty_series(struct trends *trends)
{
    size_t kept = 0;
    for (size_t i = 0; i < trends->series.count; i++) {
        const struct trend_series series = trends->series.items[i];
        if (series.builds.count) {
            trends->series.items[kept++] = series;
            continue;
        }
        free(series.builds.items);
        free(series.steps.items);
    }
    trends->series.count = kept;
}

static bool has_traces(const struct trend_series *series)
{
    for (size_t i = 0; i < series->builds.count; i++)
        if (series->builds.items[i].trace_count)
            return true;
    return false;
}

static bool keep_one_of_each_benchmark(struct trends *trends, struct error *err)
{
    CLEANUP(string_set_deinit) struct string_set seen = {0};
    for (size_t i = 0; i < trends->series.count; i++) {
        struct trend_series *series = &trends->series.items[i];
        char key[4096] = "";
        text_join(key, "", "%s\n%s\n%s\n%s\n%s", series->variant ?: "", series->project ?: "",
                  series->branch ?: "", series->device ?: "", series->benchmark ?: "");
        if (!has_traces(series) || string_set_find(&seen, span_of(key)) != NO_INDEX)
            series->builds.count = 0;
        else if (string_set_add(&seen, span_of(key), err) == NO_INDEX)
            return false;
    }
    drop_empty_series(trends);
    return true;
}

static bool list_build(const struct trend_build *build, struct method_time place,
                       method_time_list *times, struct error *err)
{
    for (size_t profiler = 0; profiler < PROFILER_COUNT; profiler++) {
        size_t count = 0;
        for (size_t i = 0; i < build->trace_count && count < METHOD_TRACES_OF_A_BUILD; i++) {
            place.trace = &build->traces[i];
            if (strcmp(place.trace->profiler, step_profilers[profiler]) != 0)
                continue;
            if (!array_push(times, err, place))
                return false;
            count++;
        }
    }
    return true;
}

bool method_times_list(struct trends *trends, size_t max_traces, method_time_list *times_out,
                       struct error *err)
{
    if (!keep_one_of_each_benchmark(trends, err))
        return false;
    for (size_t i = 0; i < trends->series.count; i++) {
        struct trend_series *series = &trends->series.items[i];
        const size_t share =
            (max_traces - min_u64(times_out->count, max_traces)) / (trends->series.count - i);
        const size_t first = times_out->count;
        size_t build = series->builds.count;
        while (build && times_out->count - first <= share) {
            build--;
            if (!list_build(&series->builds.items[build],
                            (struct method_time){.series = i, .build = build}, times_out, err))
                return false;
        }
        series->has_earlier_builds |= build > 0;
    }
    return true;
}

bool method_time_measure(struct method_time *time, const struct index *index,
                         const struct query *query, struct error *err)
{
    CLEANUP(selection_deinit) struct selection selection = {0};
    CLEANUP(tree_deinit) struct tree tree = {0};
    CLEANUP(neighbours_deinit) struct neighbours found = {0};
    if (!selection_init(&selection, index, query, DEFAULT_ALL_THREADS, err) ||
        !tree_init(&tree, &selection, err) || !neighbours_init(&found, &tree, query, err))
        return false;
    time->is_measured = true;
    time->has_run = found.method.frame != NULL;
    time->time_ms = (double)tree_ns(&tree, found.method.total) / NS_PER_MS;
    return true;
}

// The times of one series, newest build first.
struct series_times {
    const struct method_time *first;
    const struct method_time *end;
};

// NULL if the method never ran.
static const char *choose_profiler(struct series_times times)
{
    for (size_t i = 0; i < PROFILER_COUNT; i++)
        for (const struct method_time *time = times.first; time < times.end; time++)
            if (time->has_run && strcmp(time->trace->profiler, step_profilers[i]) == 0)
                return step_profilers[i];
    return NULL;
}

// Takes the build's times off the end of `times`.
static bool measure_build(struct trend_build *build, size_t number, struct series_times *times,
                          const char *profiler, struct trends *trends, struct error *err)
{
    double runs[METHOD_TRACES_OF_A_BUILD];
    build->run_count = 0;
    const struct method_time *end = times->end;
    while (times->end > times->first && times->end[-1].build == number)
        times->end--;
    for (const struct method_time *time = times->end; time < end; time++)
        if (time->is_measured && strcmp(time->trace->profiler, profiler) == 0)
            runs[build->run_count++] = time->time_ms;
    if (!build->run_count)
        return true;
    build->runs = trends_keep(trends, runs, build->run_count * sizeof *runs, err);
    build->median = percentile_of(runs, build->run_count, 50);
    return build->runs != NULL;
}

static bool apply_to_series(struct trend_series *series, struct series_times times,
                            struct trends *trends, struct error *err)
{
    const char *profiler = choose_profiler(times);
    const char *restart = NULL; // That of a build without traces passes to the next.
    size_t kept = 0;
    for (size_t i = 0; profiler && i < series->builds.count; i++) {
        struct trend_build build = series->builds.items[i];
        restart = build.restart ?: restart;
        if (!measure_build(&build, i, &times, profiler, trends, err))
            return false;
        if (!build.run_count)
            continue;
        build.restart = kept ? restart : NULL;
        restart = NULL;
        series->builds.items[kept++] = build;
    }
    series->builds.count = kept;
    series->stored_build_count = series->id ? kept : 0;
    series->unit = "ms";
    series->is_lower_better = true;
    if (!trend_find_steps(series, false, err))
        return false;
    for (size_t i = 0; i < series->steps.count; i++)
        series->steps.items[i].profiler = profiler;
    return true;
}

bool method_times_apply(const method_time_list *times, const char *method, struct trends *trends,
                        struct error *err)
{
    const char *name = NULL;
    if (!trends_keep_text(trends, method, &name, err))
        return false;
    for (size_t i = 0, next = 0; i < trends->series.count; i++) {
        const size_t first = next;
        while (next < times->count && times->items[next].series == i)
            next++;
        trends->series.items[i].metric = name;
        if (!apply_to_series(&trends->series.items[i],
                             (struct series_times){times->items + first, times->items + next},
                             trends, err))
            return false;
    }
    drop_empty_series(trends);
    return true;
}

bool method_error_not_found(const method_time_list *times, const char *method, struct error *err)
{
    if (!times->count)
        return error_set(err, ERROR_NO_MATCH, "no_traces",
                         "These builds have no traces, so a method's time is not known.");
    return error_set(err, ERROR_NO_MATCH, "no_such_method",
                     "'%.200s' ran in none of %s traces. Give a method's full name, such as "
                     "android.view.View.draw, or a section's.",
                     method, format_count(times->count).text);
}

void method_trends_keep_page(struct trends *trends, uint64_t offset, uint64_t limit)
{
    trends->page.total = trends->series.count;
    trends->page.offset = offset;
    for (size_t i = 0; i < trends->series.count; i++)
        if (i < offset || i - offset >= limit)
            trends->series.items[i].builds.count = 0;
    drop_empty_series(trends);
}
