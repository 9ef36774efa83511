#include "parser/model/limits.h"
#include "parser/write/comparison_reports.h"
#include "server/cli/files.h"
#include "server/cli/query_warnings.h"
#include "server/cli/trace_command.h"

enum { DEFAULT_ROWS_FOR_PEOPLE = 12 };

static const struct option_spec options[] = {
    {"base", "FILE...", "The runs of the build to compare with", 0},
    {"head", "FILE...", "The runs of the build under test", 0},
    {"base-mapping", "FILE", "The base's R8 or ProGuard mapping, in place of --mapping", 0},
    {"head-mapping", "FILE", "The head's", 0},
    {"limit", "N", "How many methods to list. Default: 12, in JSON 50; 0 for all", 0},
    {"json", NULL, "Print JSON, as the HTTP API gives it", 0},
    {"markdown", NULL, "Print a comment for a pull request", 0},
    {"category", "NAME", "Keep only frames of these categories, such as app. Repeatable", 0},
    {"transform", "KIND:METHOD", "focus, merge, collapse, drop or recursion. Repeatable", 0},
    {0},
};

static const struct option_spec gate_options[] = {
    {"min-time", "TIME", "A method must be slower by this much. Default: 1ms", 0},
    {"min-time-percent", "N", "And by this much. Default: 5", 0},
    {"min-calls", "N", "A call count must rise by this much. Default: 10", 0},
    {"min-calls-percent", "N", "And by this much. Default: 50", 0},
    {"alpha", "P", "The chance of a false alarm about times. Default: 0.025", 0},
    {"allow-inconclusive", NULL, "Exit with 0 when the runs are too few or incomplete", 0},
    {0},
};

static const struct command_spec spec = {
    .name = "compare",
    .operands = "--base FILE... --head FILE...",
    .summary =
        "Says whether the head is slower than the base, and which method explains it. Times\n"
        "need four runs a side; call counts in instrumented traces need one. Exits with 3\n"
        "if the head has regressed, and with 4 if the runs are too few or incomplete.",
    .examples = "artflame compare --base main/*.trace --head change/*.trace --markdown\n"
                "artflame compare --base old.trace --head new.trace --allow-inconclusive",
    .tables = {options, gate_options, selection_options},
};

struct job {
    struct arguments arguments;
    struct query query;
    struct gate gate;
    ARRAY(const char *) paths[SIDE_COUNT];
    const char *mapping_paths[SIDE_COUNT]; // NULL for none.
    int mapping_fds[SIDE_COUNT];
    struct runs runs;
    const char *path; // Of the file being read.
};

static void job_deinit(struct job *job)
{
    arguments_deinit(&job->arguments);
    query_deinit(&job->query);
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        free(job->paths[side].items);
        close_descriptor(&job->mapping_fds[side]);
    }
    runs_deinit(&job->runs);
}

static bool fill_gate(const struct arguments *arguments, struct gate *gate, struct error *err)
{
    for (size_t i = 0; i < arguments->options.count; i++) {
        const struct given_option *option = &arguments->options.items[i];
        if (!gate_set(gate, parameter_name(option).text, option->value, err) &&
            strcmp(err->code, "unknown_parameter") != 0)
            return refuse_option(option, err);
    }
    return true;
}

static bool take_settings(struct job *job, struct error *err)
{
    if (!arguments_value(&job->arguments, "json"))
        job->query.limit = DEFAULT_ROWS_FOR_PEOPLE;
    return check_not_both(&job->arguments, "markdown", "json", err) &&
           fill_gate(&job->arguments, &job->gate, err) &&
           fill_query(&job->arguments, &job->query, err);
}

// A file belongs to the last --base or --head before it.
static bool take_paths(struct job *job, struct error *err)
{
    const struct arguments *arguments = &job->arguments;
    enum side side = SIDE_COUNT;
    size_t operand = 0;
    for (size_t i = 0; i <= arguments->options.count; i++) {
        const struct given_option *option =
            i < arguments->options.count ? &arguments->options.items[i] : NULL;
        for (; operand < (option ? option->operands_before : arguments->operands.count);
             operand++) {
            const char *path = arguments->operands.items[operand];
            if (side == SIDE_COUNT)
                return error_set(err, ERROR_USAGE, "bad_option",
                                 "Put --base or --head before '%.200s'.", path);
            if (!array_push(&job->paths[side], err, path))
                return false;
        }
        if (!option || side_named(option->name) == SIDE_COUNT)
            continue;
        side = side_named(option->name);
        if (!array_push(&job->paths[side], err, option->value))
            return false;
    }
    for (side = 0; side < SIDE_COUNT; side++)
        if (!job->paths[side].count || job->paths[side].count > MAX_RUNS_PER_SIDE)
            return error_set(err, ERROR_USAGE, "bad_option", "Name 1 to %d trace files after --%s.",
                             MAX_RUNS_PER_SIDE, side_names[side]);
    return true;
}

// Each is opened once, since it may be a pipe.
static bool open_mappings(struct job *job, struct error *err)
{
    static const char *const names[SIDE_COUNT] = {"base-mapping", "head-mapping"};
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        const char *own = arguments_value(&job->arguments, names[side]);
        job->path = job->mapping_paths[side] =
            own ? own : arguments_value(&job->arguments, "mapping");
        if (!job->path)
            continue;
        uint64_t size_bytes;
        bool is_shared = side == SIDE_HEAD && job->path == job->mapping_paths[SIDE_BASE];
        job->mapping_fds[side] = is_shared ? dup(job->mapping_fds[SIDE_BASE])
                                           : open_input_file(job->path, &size_bytes, err);
        if (job->mapping_fds[side] < 0)
            return is_shared && error_from_errno(err, "Opening it failed");
    }
    return true;
}

static bool apply_mapping(struct job *job, enum side side, struct trace_file *trace,
                          struct error *err)
{
    trace->renaming = rename_methods(trace->index, input_from_descriptor(&job->mapping_fds[side]),
                                     DEFAULT_TRACE_LIMITS.max_unpacked_bytes, err);
    if (!trace->renaming)
        job->path = job->mapping_paths[side];
    return trace->renaming != NULL;
}

static bool add_run(struct job *job, enum side side, const char *path, struct error *err)
{
    CLEANUP(trace_file_deinit) struct trace_file trace = {0};
    struct query query = job->query;
    job->path = path;
    if (!trace_file_init(&trace, path, report_needs_timeline(&methods_report, &query), err) ||
        (job->mapping_paths[side] && !apply_mapping(job, side, &trace, err)))
        return false;
    trace_file_print_warnings(&trace, path);
    query.renaming = trace.renaming;
    // One run is enough to show a mistyped option.
    bool is_first_of_head = side == SIDE_HEAD && !job->runs.sides[side].count;
    return (!is_first_of_head || print_query_warnings(trace.index, &query, err)) &&
           runs_add_trace(&job->runs, side, (struct run_name){.title = path}, trace.index, &query,
                          err);
}

static bool add_runs(struct job *job, struct error *err)
{
    if (!runs_init(&job->runs, err) || !open_mappings(job, err))
        return false;
    for (enum side side = 0; side < SIDE_COUNT; side++)
        for (size_t i = 0; i < job->paths[side].count; i++)
            if (!add_run(job, side, job->paths[side].items[i], err))
                return false;
    job->path = NULL;
    return true;
}

static bool print_comparison(const struct job *job, const struct comparison *comparison,
                             struct error *err)
{
    CLEANUP(output_file_deinit) struct output_file output = {0};
    if (!output_file_init(&output, "-", 0, err))
        return false;
    if (arguments_value(&job->arguments, "markdown"))
        write_comparison_markdown(comparison, job->query.limit, &output.writer);
    else if (!arguments_value(&job->arguments, "json"))
        write_comparison_text(comparison, job->query.limit, &output.writer);
    else if (!write_comparison_json(comparison, job->query.limit, false, &output.writer, err))
        return false;
    return output_file_commit(&output, err);
}

enum exit_status compare_command(int argc, char **argv)
{
    CLEANUP(job_deinit) struct job job = {.gate = DEFAULT_GATE, .mapping_fds = {-1, -1}};
    CLEANUP(comparison_deinit) struct comparison comparison = {0};
    query_init(&job.query);
    enum exit_status status;
    if (!arguments_init(&job.arguments, &spec, argc, argv, &status))
        return status;
    struct error err;
    if (!take_settings(&job, &err) || !take_paths(&job, &err) || !add_runs(&job, &err) ||
        !comparison_init(&comparison, &job.runs, job.gate, &err) ||
        !print_comparison(&job, &comparison, &err))
        return report_failure(spec.name, job.path, &err);
    if (comparison.verdict == VERDICT_REGRESSED)
        return STATUS_GATE_FAILED;
    bool is_undecided = comparison.verdict == VERDICT_INCONCLUSIVE &&
                        !arguments_value(&job.arguments, "allow-inconclusive");
    return is_undecided ? STATUS_GATE_UNDECIDED : STATUS_DONE;
}
