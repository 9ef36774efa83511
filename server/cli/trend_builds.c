#include "server/cli/trend_builds.h"

#include "parser/findings/metrics.h"
#include "parser/results/metric_names.h"
#include "parser/results/trace_names.h"
#include "parser/trends/hardware.h"
#include "parser/trends/restart.h"
#include "server/cli/benchmark_files.h"
#include "server/cli/build_names.h"

#include <limits.h>
#include <stdio.h>

void trend_builds_deinit(struct trend_builds *builds)
{
    trends_deinit(&builds->trends);
    free(builds->names);
    free(builds->traces.items);
    string_set_deinit(&builds->keys);
    free(builds->conditions.items);
}

static bool name_builds(struct trend_builds *builds, text_list paths, struct error *err)
{
    const struct shared_path_parts shared = shared_path_parts_of(paths);
    builds->names = allocate(paths.count, sizeof *builds->names, err);
    for (size_t i = 0; builds->names && i < paths.count; i++)
        if (!trends_keep_text(&builds->trends, build_name_of(paths.items[i], shared).text,
                              &builds->names[i], err))
            return false;
    return builds->names != NULL;
}

static bool open_mapping(struct trend_builds *builds, size_t build,
                         struct mapping_file *mapping_out, struct error *err)
{
    static const char placeholder[] = "{build}";
    const char *rest = invocation_option(builds->call, "mapping");
    if (!rest)
        return true;
    char path[PATH_MAX] = "";
    for (const char *at; (at = strstr(rest, placeholder)); rest = at + strlen(placeholder))
        text_join(path, "", "%.*s%s", (int)(at - rest), rest, builds->names[build]);
    text_join(path, "", "%s", rest);
    const char *kept = NULL; // An error names it after this function has returned.
    return trends_keep_text(&builds->trends, path, &kept, err) &&
           mapping_file_init(mapping_out, kept, builds->call, err);
}

// A build's traces of one benchmark and device.
struct trace_group {
    ARRAY(struct trend_trace) traces;
    const struct trend_trace *kept; // The copy that the series share.
};

// One build while it is read.
struct reading {
    struct trend_builds *builds;
    size_t number;
    struct benchmark_files files;
    struct measurements list;
    ARRAY(const char *) conditions; // For each measurement.

    struct string_set owners; // The device and benchmark of each group.
    ARRAY(struct trace_group) groups;
};

static void reading_deinit(struct reading *reading)
{
    benchmark_files_deinit(&reading->files);
    measurements_deinit(&reading->list);
    free(reading->conditions.items);
    string_set_deinit(&reading->owners);
    for (size_t i = 0; i < reading->groups.count; i++)
        free(reading->groups.items[i].traces.items);
    free(reading->groups.items);
}

static uint32_t add_key(struct string_set *set, struct measurement_key key, struct error *err)
{
    char text[sizeof(struct hardware) + MAX_BENCHMARK_NAME_BYTES + 2 * MAX_METRIC_NAME_BYTES];
    const int length =
        snprintf(text, sizeof text, "%s%c%s%c%s", key.device, 0, key.benchmark, 0, key.name);
    return string_set_add(set, (struct span){text, min_u64((size_t)length, sizeof text - 1)}, err);
}

static struct trace_group *group_of(struct reading *reading, struct measurement_key key,
                                    struct error *err)
{
    key.name = "";
    const uint32_t number = add_key(&reading->owners, key, err);
    if (number == NO_INDEX || (number == reading->groups.count &&
                               !array_push(&reading->groups, err, (struct trace_group){0})))
        return NULL;
    return &reading->groups.items[number];
}

static bool add_trace(struct reading *reading, struct measurement_key key, size_t input,
                      const char *profiler, struct error *err)
{
    struct trace_group *group = group_of(reading, key, err);
    const struct trend_trace trace = {.profiler = profiler,
                                      .number = reading->builds->traces.count};
    return group && array_push(&group->traces, err, trace) &&
           array_push(&reading->builds->traces, err, (struct build_trace){reading->number, input});
}

static bool add_measurement(struct reading *reading, struct measurement_key key,
                            const struct measurement *measurement, const char *conditions,
                            struct error *err)
{
    const char *kept =
        reading->conditions.count ? reading->conditions.items[reading->conditions.count - 1] : NULL;
    return measurements_append(&reading->list, key, measurement, err) &&
           (reading->list.items.count == reading->conditions.count ||
            (((kept && strcmp(kept, conditions) == 0) ||
              trends_keep_text(&reading->builds->trends, conditions, &kept, err)) &&
             array_push(&reading->conditions, err, kept)));
}

static bool add_results(struct reading *reading, const struct results *results, struct error *err)
{
    const struct hardware device = hardware_of(results);
    for (size_t i = 0; i < results->measurements.items.count; i++) {
        const struct measurement *measurement = &results->measurements.items.items[i];
        struct measurement_key key = measurements_key(&results->measurements, measurement);
        key.device = device.text;
        if (!add_measurement(
                reading, key, measurement,
                conditions_of(results, results_benchmark_of(results, measurement)).text, err))
            return false;
    }
    return true;
}

// The results have its numbers already, so it is read only if it has to explain a step.
static bool add_tied_trace(struct reading *reading, const struct output_trace *trace,
                           struct error *err)
{
    const char *suffix =
        trace_name_parse(benchmark_files_name(&reading->files, trace->input)).profiler;
    const char *profiler = strcmp(suffix, "-methodTracing") == 0 ? mode_names[MODE_INSTRUMENTED]
                           : *suffix                             ? mode_names[MODE_SAMPLED]
                                                                 : "";
    const struct hardware device = hardware_of(&trace->file->results);
    // The system trace of an iteration that was profiled is no fair run.
    return (trace->is_profiled && !*suffix) ||
           add_trace(reading, (struct measurement_key){device.text, trace->benchmark->name, ""},
                     trace->input, profiler, err);
}

// It goes by its name, if that is NAME_iter000. A profiler slows the app, so a method trace's
// numbers are kept apart from those of the benchmark's system traces.
static bool measure_trace(struct reading *reading, size_t input, const struct trace_file *trace,
                          struct error *err)
{
    const struct trace_name name = trace_name_parse(benchmark_files_name(&reading->files, input));
    char benchmark[MAX_BENCHMARK_NAME_BYTES + 1] = "";
    if (name.iteration != NO_INDEX)
        text_join(benchmark, "", "%.*s", (int)name.base_stem.length, name.base_stem.start);
    text_make_printable(benchmark);
    const bool is_system = index_has_trait(trace->index, TRAIT_SYSTEM);
    const char *profiler = is_system ? "" : mode_names[trace->index->metadata.mode];
    char conditions[64] = "";
    text_join(conditions, "", "recording=%s", is_system ? "system" : profiler);
    CLEANUP(measurements_deinit) struct measurements measured = {0};
    if (!metrics_measure(trace->index, &trace->query, "", &measured, err))
        return false;
    for (size_t i = 0; i < measured.items.count; i++) {
        char metric[MAX_METRIC_NAME_BYTES] = "";
        text_join(metric, "", "%s%s", *benchmark && !is_system ? PROFILED_PREFIX : "",
                  measurements_text(&measured, measured.items.items[i].name));
        if (!add_measurement(reading, (struct measurement_key){"", benchmark, metric},
                             &measured.items.items[i], conditions, err))
            return false;
    }
    return add_trace(reading, (struct measurement_key){"", benchmark, ""}, input, profiler, err);
}

static bool add_lone_trace(struct reading *reading, size_t input, struct error *err)
{
    struct benchmark_files *files = &reading->files;
    CLEANUP(mapping_file_deinit) struct mapping_file mapping = {0};
    CLEANUP(trace_file_deinit) struct trace_file trace = {0};
    if (!open_mapping(reading->builds, reading->number, &mapping, err))
        return false;
    if (!benchmark_files_read_trace(files, input, &mapping, reading->builds->call, &trace, err))
        return !trace.index && benchmark_files_skip(files, input, err);
    trace_file_print_warnings(&trace, benchmark_files_name(files, input));
    return measure_trace(reading, input, &trace, err) ||
           (error_is_empty_trace(err) && benchmark_files_skip(files, input, err));
}

static bool add_series(struct trend_builds *builds, struct measurement_key key, const char *unit,
                       struct error *err)
{
    struct trends *trends = &builds->trends;
    struct trend_series series = {.unit = unit,
                                  .is_lower_better = metric_traits_of(key.name).is_lower_better};
    return trends_keep_unless_empty(trends, key.device, &series.device, err) &&
           trends_keep_unless_empty(trends, key.benchmark, &series.benchmark, err) &&
           trends_keep_text(trends, key.name, &series.metric, err) &&
           array_push(&builds->conditions, err, NULL) && array_push(&trends->series, err, series);
}

// `place` is that of a measurement in the build's list.
static bool add_to_series(struct reading *reading, size_t place, struct error *err)
{
    struct trend_builds *builds = reading->builds;
    struct trends *trends = &builds->trends;
    const struct measurement *measurement = &reading->list.items.items[place];
    const struct measurement_key key = measurements_key(&reading->list, measurement);
    const uint32_t number = add_key(&builds->keys, key, err);
    struct trace_group *group = number == NO_INDEX ? NULL : group_of(reading, key, err);
    if (!group ||
        (number == trends->series.count && !add_series(builds, key, measurement->unit, err)))
        return false;
    if (!group->kept)
        group->kept = trends_keep(trends, group->traces.items,
                                  group->traces.count * sizeof *group->kept, err);
    struct trend_build build = {
        .name = builds->names[reading->number],
        .runs = trends_keep(trends, measurement->runs.items,
                            measurement->runs.count * sizeof *build.runs, err),
        .run_count = measurement->runs.count,
        .traces = group->kept,
        .trace_count = group->traces.count,
    };
    const struct restart restart =
        restart_between(builds->conditions.items[number], reading->conditions.items[place],
                        invocation_option(builds->call, "ignore-cpu-lock"));
    builds->conditions.items[number] = reading->conditions.items[place];
    return build.runs && build.traces && measurement_median(measurement, &build.median, err) &&
           trends_keep_unless_empty(trends, restart.text, &build.restart, err) &&
           array_push(&trends->series.items[number].builds, err, build);
}

static bool read_build(struct trend_builds *builds, size_t number, struct error *err)
{
    CLEANUP(reading_deinit) struct reading reading = {builds, .number = number};
    const struct benchmark_output *output = &reading.files.output;
    if (!benchmark_files_init(&reading.files, builds->call->arguments.operands.items[number],
                              builds->call, err))
        return false;
    for (size_t i = 0; i < output->files.count; i++)
        if (!add_results(&reading, &output->files.items[i].results, err))
            return false;
    for (size_t i = 0; i < output->traces.count; i++) {
        const struct output_trace *trace = &output->traces.items[i];
        if (!(trace->benchmark ? add_tied_trace(&reading, trace, err)
                               : add_lone_trace(&reading, trace->input, err)))
            return false;
    }
    for (size_t i = 0; i < reading.list.items.count; i++)
        if (!add_to_series(&reading, i, err))
            return false;
    return reading.list.items.count || trace_search_fail(&output->search, err);
}

static int compare_series(const void *left, const void *right)
{
    const struct trend_series *a = left;
    const struct trend_series *b = right;
    int order = strcmp(a->benchmark ?: "", b->benchmark ?: "");
    order = order ?: strcmp(a->device ?: "", b->device ?: "");
    order = order ?: compare_u64(trend_metric_rank(a->metric), trend_metric_rank(b->metric));
    return order ?: strcmp(a->metric, b->metric);
}

// The hardware of another series of the same benchmark, metric and model, or an empty text. The
// series from `first` on are sorted, and start with the benchmark of this one.
static const char *twin_of(const struct trend_series *series, const struct trend_series *first,
                           const struct trend_series *end)
{
    const size_t length = strcspn(series->device, "\n") + 1;
    for (const struct trend_series *other = first;
         other < end && strcmp(other->benchmark ?: "", series->benchmark ?: "") == 0; other++)
        if (other != series && strncmp(other->device ?: "", series->device, length) == 0 &&
            strcmp(other->metric, series->metric) == 0)
            return other->device;
    return "";
}

// Until now, a series' `device` has been all of its hardware. As on the server, it becomes the
// model, and the rest is shown only where it tells two series apart.
static bool name_devices(struct trends *trends, struct error *err)
{
    struct trend_series *const start = trends->series.items;
    struct trend_series *const end = start + trends->series.count;
    const struct trend_series *first = start;
    for (struct trend_series *series = start; series < end; series++) {
        first = strcmp(first->benchmark ?: "", series->benchmark ?: "") == 0 ? first : series;
        if (series->device &&
            !trends_keep_unless_empty(
                trends, variant_of(series->device, twin_of(series, first, end), "").text,
                &series->variant, err))
            return false;
    }
    for (struct trend_series *series = start; series < end; series++)
        if (!trends_keep_unless_empty(trends, hardware_model(series->device ?: "").text,
                                      &series->device, err))
            return false;
    return true;
}

bool trend_builds_read(struct trend_builds *builds, struct error *err)
{
    const text_list paths = builds->call->arguments.operands;
    if (!name_builds(builds, paths, err))
        return false;
    for (size_t i = 0; i < paths.count; i++)
        if (!read_build(builds, i, err))
            return false;
    builds->call->path_at_fault = NULL;
    struct trend_series *series = builds->trends.series.items;
    qsort(series, builds->trends.series.count, sizeof *series, compare_series);
    // Files have no dates, so a series has stopped when the last build lacks it.
    for (size_t i = 0; i < builds->trends.series.count; i++)
        series[i].has_stopped = series[i].builds.items[series[i].builds.count - 1].name !=
                                builds->names[paths.count - 1];
    return name_devices(&builds->trends, err);
}

static bool warn_of_damage(void *path, const char *name, const struct error *reason,
                           struct error *err)
{
    (void)err;
    print_warning(path, "Skipped %s. %s", name, reason->message);
    return true;
}

bool trend_builds_open_trace(struct trend_builds *builds, size_t number,
                             struct trace_file *trace_out, struct error *err)
{
    const struct build_trace trace = builds->traces.items[number];
    const char *path = builds->call->arguments.operands.items[trace.build];
    CLEANUP(mapping_file_deinit) struct mapping_file mapping = {0};
    CLEANUP(benchmark_files_deinit)
    struct benchmark_files files = {
        path, .fd = -1, .output.search = {.on_skip = warn_of_damage, .context = (void *)path}};
    struct trace_search *search = &files.output.search;
    if (!open_mapping(builds, trace.build, &mapping, err))
        return false;
    builds->call->path_at_fault = path;
    if (!list_inputs(&search->inputs, path, &files.fd, err))
        return false;
    if (trace.input >= search->inputs.items.count)
        return error_set(err, ERROR_DAMAGED, "changed", "It changed while it was being read.");
    return benchmark_files_read_trace(&files, trace.input, &mapping, builds->call, trace_out,
                                      err) ||
           (!trace_out->index && trace_search_skip(search, trace.input, err));
}
