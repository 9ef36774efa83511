#include "parser/compare/run_selection.h"
#include "parser/explain/method_trends.h"
#include "parser/explain/step_cause.h"
#include "parser/write/trend_reports.h"
#include "server/cli/trend_builds.h"

static const struct parameter_spec options[] = {
    JSON_OPTION,
    {"csv", PARAMETER_FLAG, .help = "Print CSV, with a row for each build of each series."},
    {"markdown", PARAMETER_FLAG, .help = "Print Markdown, such as for a job's summary."},
    {"method", PARAMETER_TEXT, "METHOD",
     .help = "Follow the time of this method or section in the traces, instead of the metrics."},
    {"mapping", PARAMETER_TEXT, "FILE",
     .help = "An R8 mapping for the traces. {build} in its path stands for each build's name."},
    {"sensitive", PARAMETER_FLAG, .help = "Find smaller steps, and raise more false alarms."},
    {"ignore-cpu-lock", PARAMETER_FLAG, .help = "Do not restart detection when cpuLocked changes."},
    {0},
};

static bool measure_method(struct trend_builds *builds, const char *method, struct error *err)
{
    CLEANUP(method_time_list_deinit) method_time_list times = {0};
    if (!method_times_list(&builds->trends, SIZE_MAX, &times, err))
        return false;
    for (size_t i = 0; i < times.count; i++) {
        CLEANUP(trace_file_deinit) struct trace_file trace = {0};
        if (!trend_builds_open_trace(builds, times.items[i].trace->number, &trace, err))
            return false;
        trace.query.method = method;
        if (trace.index && !method_time_measure(&times.items[i], trace.index, &trace.query, err))
            return false;
    }
    builds->call->path_at_fault = NULL;
    return method_times_apply(&times, method, &builds->trends, err) &&
           (builds->trends.series.count || method_error_not_found(&times, method, err));
}

static bool add_run(void *context, const struct trend_trace *listed, const struct query *query,
                    struct runs *runs, enum side side, struct error *err)
{
    CLEANUP(trace_file_deinit) struct trace_file trace = {0};
    if (!trend_builds_open_trace(context, listed->number, &trace, err))
        return false;
    struct query renamed = *query;
    renamed.renaming = trace.renaming;
    return !trace.index ||
           runs_add_trace(runs, side, (struct run_name){.title = ""}, trace.index, &renamed, err);
}

// The metrics of a benchmark tend to step together, and then one comparison serves them all.
struct known_causes {
    struct string_set keys;
    ARRAY(struct step_cause) causes;
};

static void known_causes_deinit(struct known_causes *known)
{
    string_set_deinit(&known->keys);
    free(known->causes.items);
}

static bool explain(struct trend_builds *builds, const struct trend_series *series,
                    struct trend_step *step, struct known_causes *known, struct error *err)
{
    struct {
        struct step_sides sides[PROFILER_COUNT];
        size_t is_rise;
    } key = {.is_rise = step->found.after > step->found.before};
    for (size_t i = 0; i < PROFILER_COUNT; i++)
        step_sides_of_profiler(series, step, step_profilers[i], &key.sides[i]);
    const uint32_t number =
        string_set_add(&known->keys, (struct span){(const char *)&key, sizeof key}, err);
    if (number == NO_INDEX)
        return false;
    struct step_cause cause;
    if (number == known->causes.count &&
        !(step_cause_find(series, step, (struct step_reader){add_run, builds}, &cause, err) &&
          array_push(&known->causes, err, cause)))
        return false;
    return step_cause_apply(&known->causes.items[number], step, &builds->trends, err);
}

static bool find_steps(struct trend_builds *builds, struct error *err)
{
    CLEANUP(known_causes_deinit) struct known_causes known = {0};
    for (size_t i = 0; i < builds->trends.series.count; i++) {
        struct trend_series *series = &builds->trends.series.items[i];
        if (!trend_find_steps(series, invocation_option(builds->call, "sensitive"), err))
            return false;
        for (size_t step = 0; step < series->steps.count && series->is_lower_better; step++)
            if (!explain(builds, series, &series->steps.items[step], &known, err))
                return false;
        // A report lists traces by their ids, which files lack.
        for (size_t build = 0; build < series->builds.count; build++)
            series->builds.items[build].traces = NULL;
    }
    builds->call->path_at_fault = NULL;
    return true;
}

// A shell's pattern puts 10 before 9. The order stays the user's, since numbers need not be times.
static void warn_of_alphabetical_order(text_list paths)
{
    size_t misplaced = 0;
    for (size_t i = 1; i < paths.count; i++) {
        if (strcmp(paths.items[i - 1], paths.items[i]) > 0)
            return;
        if (!misplaced && strverscmp(paths.items[i - 1], paths.items[i]) > 0)
            misplaced = i;
    }
    if (misplaced)
        print_warning(paths.items[misplaced],
                      "This build is taken to be newer than one with a higher number. To put the "
                      "builds in the order of their numbers, name them with $(ls -dv PATTERN).");
}

static bool run(struct invocation *call, struct error *err)
{
    if (!call->arguments.operands.count)
        return error_bad_option(err, "Name the builds, oldest first. Each is a benchmarkData.json, "
                                     "a trace, or a zip or folder of them.");
    for (size_t i = 0; i < call->arguments.operands.count; i++)
        if (strcmp(call->arguments.operands.items[i], "-") == 0)
            return error_bad_option(err, "A build cannot come from standard input. Name its file.");
    warn_of_alphabetical_order(call->arguments.operands);
    trends_writer *write_trends = invocation_option(call, "json")       ? write_trends_json
                                  : invocation_option(call, "csv")      ? write_trends_csv
                                  : invocation_option(call, "markdown") ? write_trends_markdown
                                                                        : write_trends_text;
    const char *method = invocation_option(call, "method");
    CLEANUP(trend_builds_deinit) struct trend_builds builds = {.call = call};
    return trend_builds_read(&builds, err) && (!method || measure_method(&builds, method, err)) &&
           find_steps(&builds, err) && invocation_open_output(call, false, 0, err) &&
           write_trends(&builds.trends, &call->output.writer, err) &&
           invocation_commit_output(call, err);
}

const struct command trends_command = {
    .name = "trends",
    .brief = "Find the builds at which benchmarks changed, and why",
    .operands = "BUILD...",
    .summary =
        "Finds the builds at which a benchmark moved to a new level. Each BUILD is a\n"
        "benchmarkData.json, a trace, or a zip or folder of them, oldest first. It takes ten\n"
        "builds. Where they hold traces, it names the method or section that grew.",
    .examples = "artflame trends nights/*.zip\n"
                "artflame trends $(ls -dv builds/*) --markdown\n"
                "artflame trends nights/*.zip --method com.example.App.onCreate",
    .tables = {options},
    .conflicts = {{"csv", "json"}, {"markdown", "json"}, {"markdown", "csv"}},
    .run = run,
};
