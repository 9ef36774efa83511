#include "parser/findings/metrics.h"
#include "parser/results/metric_names.h"
#include "parser/results/trace_names.h"
#include "parser/write/measurements.h"
#include "server/cli/benchmark_files.h"

#include <stdio.h>

static const struct parameter_spec options[] = {
    JSON_OPTION,
    {"csv", PARAMETER_FLAG, .help = "Print CSV, with a row for each run."},
    {"budget", PARAMETER_TEXT, "[BENCHMARK:]METRIC=MAX", .is_repeatable = true,
     .help = "Exit with 3 if the metric's median is above MAX."},
    MAPPING_OPTION,
    {0},
};

struct job {
    struct invocation *call;
    struct mapping_file mapping;
    struct measurements list;
    ARRAY(struct budget) budgets;
    budget_checks checks;
};

static void job_deinit(struct job *job)
{
    mapping_file_deinit(&job->mapping);
    measurements_deinit(&job->list);
    free(job->budgets.items);
    free(job->checks.items);
}

// A trace that no results claim goes by its name, if that is NAME_iter000.
static void name_benchmark(const struct output_trace *trace, struct trace_name name, char *name_out,
                           size_t size)
{
    const struct span stem = trace->benchmark             ? span_of(trace->benchmark->name)
                             : name.iteration != NO_INDEX ? name.base_stem
                                                          : span_of("");
    (void)snprintf(name_out, size, "%.*s", (int)stem.length, stem.start);
    if (!trace->benchmark)
        text_make_printable(name_out);
}

// The results' own metrics stand, and a trace only adds others. A profiler slows the app, so the
// numbers of its traces are kept apart.
static bool add_trace_metrics(struct job *job, const struct output_trace *trace,
                              const struct index *index, const struct measurements *measured,
                              const char *file_name, struct error *err)
{
    const struct trace_name name = trace_name_parse(file_name);
    const bool is_profiled =
        trace->is_profiled || *name.profiler || !index_has_trait(index, TRAIT_SYSTEM);
    char benchmark[MAX_BENCHMARK_NAME_BYTES + 1];
    name_benchmark(trace, name, benchmark, sizeof benchmark);
    const struct device_name device =
        trace->file ? results_device_name(&trace->file->results) : (struct device_name){""};
    for (size_t i = 0; i < measured->items.count; i++) {
        char metric[MAX_METRIC_NAME_BYTES];
        (void)snprintf(metric, sizeof metric, "%s%s",
                       *benchmark && is_profiled ? PROFILED_PREFIX : "",
                       measurements_text(measured, measured->items.items[i].name));
        if (trace->file && measurements_find(&trace->file->results.measurements,
                                             (struct measurement_key){"", benchmark, metric}))
            continue;
        if (!measurements_append(&job->list,
                                 (struct measurement_key){device.text, benchmark, metric},
                                 &measured->items.items[i], err))
            return false;
    }
    return true;
}

// A trace that is unreadable or empty is skipped, unless it is all that there is. Beside results,
// so is one that lacks what the selection asks for.
static bool add_trace(struct job *job, struct benchmark_files *files,
                      const struct output_trace *listed, size_t *read_count, struct error *err)
{
    struct benchmark_output *output = &files->output;
    const char *name = benchmark_files_name(files, listed->input);
    const bool is_alone =
        job->call->arguments.operands.count == 1 && output->search.inputs.kind == INPUTS_FILE;
    CLEANUP(trace_file_deinit) struct trace_file trace = {0};
    if (!benchmark_files_read_trace(files, listed->input, &job->mapping, job->call, &trace, err))
        return !trace.index && benchmark_files_skip(files, listed->input, err);
    // Method tracing leaves a system trace of its extra iteration too.
    if (listed->benchmark && listed->is_profiled && trace.index->source == SOURCE_SECTIONS)
        return true;
    trace_file_print_warnings(&trace, is_alone ? NULL : name);
    CLEANUP(measurements_deinit) struct measurements measured = {0};
    if (metrics_measure(trace.index, &trace.query, "", &measured, err)) {
        ++*read_count;
        return add_trace_metrics(job, listed, trace.index, &measured, is_alone ? "" : name, err);
    }
    if (error_is_empty_trace(err))
        return benchmark_files_skip(files, listed->input, err);
    if (!output->files.count || err->kind != ERROR_NO_MATCH)
        return false;
    print_warning(name, "Skipped. %s", err->message);
    return true;
}

static bool add_path(struct job *job, const char *path, struct error *err)
{
    CLEANUP(benchmark_files_deinit) struct benchmark_files files = {0};
    if (!benchmark_files_init(&files, path, job->call, err))
        return false;
    const struct benchmark_output *output = &files.output;
    size_t read_count = output->files.count;
    for (size_t i = 0; i < output->files.count; i++)
        if (!results_append_to(&output->files.items[i].results, &job->list, err))
            return false;
    for (size_t i = 0; i < output->traces.count; i++)
        if (!add_trace(job, &files, &output->traces.items[i], &read_count, err))
            return false;
    return read_count || trace_search_fail(&output->search, err);
}

static bool parse_budgets(struct job *job, struct error *err)
{
    const argument_list *named = &job->call->arguments.options;
    for (size_t i = 0; i < named->count; i++) {
        struct budget budget;
        if (strcmp(named->items[i].name, "budget") == 0 &&
            !(budget_parse(named->items[i].value, &budget, err) &&
              array_push(&job->budgets, err, budget)))
            return false;
    }
    return true;
}

static bool check_budgets(struct job *job, struct error *err)
{
    job->call->path_at_fault = NULL;
    for (size_t i = 0; i < job->budgets.count; i++)
        if (!budget_check_all(&job->budgets.items[i], &job->list, &job->checks, err))
            return false;
    for (size_t i = 0; i < job->checks.count; i++)
        if (job->checks.items[i].is_exceeded)
            job->call->status = STATUS_GATE_FAILED;
    return true;
}

// CSV has no place for the budgets, so they go to standard error.
static bool write_list(const struct job *job, struct writer *out, struct error *err)
{
    if (invocation_option(job->call, "json"))
        return write_checked_measurements_json(&job->list, &job->checks, out, err);
    if (!invocation_option(job->call, "csv")) {
        if (!write_measurements_text(&job->list, out, err))
            return false;
        write_unescaped(out, job->checks.count ? "\n" : "");
        write_budget_checks_text(&job->list, &job->checks, out);
        return true;
    }
    CLEANUP(writer_deinit) struct writer log = {0};
    if (!writer_init(&log, (struct writer_options){.fd = STDERR_FILENO}, err))
        return false;
    write_budget_checks_text(&job->list, &job->checks, &log);
    return writer_finish(&log, err) && write_measurements_csv(&job->list, out, err);
}

static bool run(struct invocation *call, struct error *err)
{
    const text_list paths = call->arguments.operands;
    if (!paths.count)
        return error_bad_option(err,
                                "Name a trace, a benchmarkData.json, or a zip or folder of them.");
    CLEANUP(job_deinit) struct job job = {.call = call};
    if (!parse_budgets(&job, err) ||
        !mapping_file_init(&job.mapping, invocation_option(call, "mapping"), call, err))
        return false;
    for (size_t i = 0; i < paths.count; i++)
        if (!add_path(&job, paths.items[i], err))
            return false;
    return check_budgets(&job, err) && invocation_open_output(call, false, 0, err) &&
           write_list(&job, &call->output.writer, err) && invocation_commit_output(call, err);
}

const struct command metrics_command = {
    .name = "metrics",
    .brief = "Give the numbers of traces and of benchmark results",
    .operands = "FILE...",
    .summary = "Gives a trace's numbers under Macrobenchmark's names: the times to display, the\n"
               "frames, and the time of each phase and finding. Each trace is one run. A FILE may\n"
               "also be a benchmarkData.json, or a zip or folder of results and traces.",
    .examples = "artflame metrics startup.perfetto-trace\n"
                "artflame metrics connected_android_test_additional_output --csv\n"
                "artflame metrics output.zip --budget coldStart:timeToInitialDisplayMs=500",
    .tables = {options},
    .conflicts = {{"csv", "json"}},
    .reports = FOR_INFO, // The selection alone.
    .run = run,
};
