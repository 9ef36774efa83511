#include "parser/write/comparison_reports.h"
#include "parser/write/results_reports.h"
#include "server/cli/compared_build.h"
#include "server/http/core/assets.h"

enum { DEFAULT_ROWS_FOR_PEOPLE = 12 };

enum format { FORMAT_TEXT, FORMAT_JSON, FORMAT_MARKDOWN, FORMAT_HTML };
static const char *const format_names[] = {"text", "json", "markdown", "html"};

static const struct parameter_spec options[] = {
    {"base", PARAMETER_TEXT, "FILE...", .help = "The runs of the build to compare with."},
    {"head", PARAMETER_TEXT, "FILE...", .help = "The runs of the build under test."},
    MAPPING_OPTION,
    {"base-mapping", PARAMETER_TEXT, "FILE", .help = "The base's mapping, instead of --mapping."},
    {"head-mapping", PARAMETER_TEXT, "FILE", .help = "The head's mapping, instead of --mapping."},
    JSON_OPTION,
    {"markdown", PARAMETER_FLAG, .help = "Print a comment for a pull request."},
    {"format", PARAMETER_CHOICES(format_names, 0),
     .help = "html is one page that needs no server. Default: html if the output's name ends in "
             ".html, or else text."},
    OUTPUT_OPTION,
    {0},
};

struct job {
    struct invocation *call;
    text_list paths[SIDE_COUNT];
    struct compared_build builds[SIDE_COUNT];
    struct runs runs;
    enum format format;
};

static void job_deinit(struct job *job)
{
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        free(job->paths[side].items);
        compared_build_deinit(&job->builds[side]);
    }
    runs_deinit(&job->runs);
}

// A file belongs to the last --base or --head before it.
static bool take_paths(struct job *job, struct error *err)
{
    const struct arguments *arguments = &job->call->arguments;
    enum side side = SIDE_COUNT;
    size_t operand = 0;
    for (size_t i = 0; i <= arguments->options.count; i++) {
        const struct argument *option =
            i < arguments->options.count ? &arguments->options.items[i] : NULL;
        for (; operand < arguments->operands.count && arguments->options_before.items[operand] == i;
             operand++) {
            const char *path = arguments->operands.items[operand];
            if (side == SIDE_COUNT)
                return error_bad_option(err, "Put --base or --head before '%.200s'.", path);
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
            return error_bad_option(err, "Name 1 to %d files after --%s.", MAX_RUNS_PER_SIDE,
                                    side_names[side]);
    return true;
}

static enum format choose_format(const struct invocation *call)
{
    for (size_t i = call->arguments.options.count; i--;)
        if (strcmp(call->arguments.options.items[i].name, "format") == 0)
            return (enum format)call->arguments.options.items[i].number;
    if (invocation_option(call, "json"))
        return FORMAT_JSON;
    if (invocation_option(call, "markdown"))
        return FORMAT_MARKDOWN;
    const char *path = invocation_option(call, "output");
    const bool is_page =
        path && (text_ends_with(path, ".html") || text_ends_with(path, ".html.gz"));
    return is_page ? FORMAT_HTML : FORMAT_TEXT;
}

static bool check_inputs_survive(const struct job *job, struct error *err)
{
    static const char *const mappings[] = {"mapping", "base-mapping", "head-mapping"};
    for (enum side side = 0; side < SIDE_COUNT; side++)
        for (size_t i = 0; i < job->paths[side].count; i++)
            if (!invocation_check_survives(job->call, job->paths[side].items[i], "a run", err))
                return false;
    for (size_t i = 0; i < COUNT_OF(mappings); i++)
        if (!invocation_check_survives(job->call, invocation_option(job->call, mappings[i]),
                                       "the mapping", err))
            return false;
    return true;
}

// A mapping for both sides is opened only once, because it may be a pipe.
static bool open_mappings(struct job *job, struct error *err)
{
    const char *shared = invocation_option(job->call, "mapping");
    const char *base = invocation_option(job->call, "base-mapping");
    const char *head = invocation_option(job->call, "head-mapping");
    if (!mapping_file_init(&job->builds[SIDE_BASE].mapping, base ? base : shared, job->call, err))
        return false;
    if (base || head)
        return mapping_file_init(&job->builds[SIDE_HEAD].mapping, head ? head : shared, job->call,
                                 err);
    job->builds[SIDE_HEAD].mapping = job->builds[SIDE_BASE].mapping;
    job->builds[SIDE_HEAD].mapping.owns_fd = false;
    return true;
}

static void set_status(struct invocation *call, enum verdict verdict)
{
    call->path_at_fault = NULL;
    if (verdict == VERDICT_REGRESSED)
        call->status = STATUS_GATE_FAILED;
    if (verdict == VERDICT_INCONCLUSIVE && !call->query.gate.allows_inconclusive)
        call->status = STATUS_GATE_UNDECIDED;
}

static bool compare_traces(struct job *job, struct error *err)
{
    struct invocation *call = job->call;
    CLEANUP(comparison_deinit) struct comparison comparison = {0};
    if (!compared_builds_add_runs(job->builds, call, &job->runs, err) ||
        !comparison_init(&comparison, &job->runs, &call->query, err) ||
        !invocation_open_output(call, false, 0, err))
        return false;
    set_status(call, comparison.verdict);
    if (job->format == FORMAT_MARKDOWN)
        write_comparison_markdown(&comparison, &call->output.writer);
    else if (job->format == FORMAT_TEXT)
        write_comparison_text(&comparison, &call->output.writer);
    else if (job->format == FORMAT_HTML
                 ? !write_comparison_html(&comparison, &call->output.writer, err)
                 : !write_comparison_json(&comparison, NO_FLAME, &call->output.writer, err))
        return false;
    return invocation_commit_output(call, err);
}

static bool compare_results(struct job *job, struct error *err)
{
    struct invocation *call = job->call;
    CLEANUP(results_comparison_deinit) struct results_comparison comparison = {0};
    if (!compared_builds_add_results(job->builds, &comparison, err) ||
        !results_comparison_judge(&comparison, &call->query,
                                  invocation_option(call, "min_time") != NULL, err))
        return false;
    for (size_t i = 0; i < comparison.explanation_count; i++)
        if (!compared_builds_explain(job->builds, call, &comparison.explanations[i], err))
            return false;
    set_status(call, comparison.verdict);
    if (!invocation_open_output(call, false, 0, err))
        return false;
    if (job->format == FORMAT_MARKDOWN)
        write_results_comparison_markdown(&comparison, NULL, &call->output.writer);
    else if (job->format == FORMAT_JSON)
        write_results_comparison_json(&comparison, &call->output.writer);
    else if (job->format == FORMAT_TEXT)
        write_results_comparison_text(&comparison, &call->output.writer);
    else if (!write_results_comparison_html(&comparison, &call->output.writer, err))
        return false;
    return invocation_commit_output(call, err);
}

static bool run(struct invocation *call, struct error *err)
{
    CLEANUP(job_deinit) struct job job = {.call = call, .format = choose_format(call)};
    call->query.page_code = asset_page_code("comparison.html");
    if (!invocation_option(call, "sort"))
        call->query.order = ORDER_RELEVANCE;
    if (!invocation_option(call, "limit") && job.format != FORMAT_JSON)
        call->query.limit = DEFAULT_ROWS_FOR_PEOPLE;
    struct compared_build *base = &job.builds[SIDE_BASE];
    struct compared_build *head = &job.builds[SIDE_HEAD];
    if (!take_paths(&job, err) || !check_inputs_survive(&job, err) || !open_mappings(&job, err) ||
        !compared_build_open(head, job.paths[SIDE_HEAD], call, err) ||
        !compared_build_open(base, job.paths[SIDE_BASE], call, err))
        return false;
    call->path_at_fault = NULL;
    if (base->has_results != head->has_results)
        return error_results_on_one_side(base->has_results ? SIDE_BASE : SIDE_HEAD, err);
    return head->has_results ? compare_results(&job, err) : compare_traces(&job, err);
}

const struct command compare_command = {
    .name = "compare",
    .brief = "Say whether one build is slower than another, and why",
    .operands = "--base FILE... --head FILE...",
    .summary =
        "Says whether the head is slower than the base, and which method explains it. A FILE is\n"
        "a trace, a benchmarkData.json, or a zip or folder of them. If there are benchmark\n"
        "results, they decide, and the traces explain. Times need four runs a side; call counts\n"
        "in instrumented traces need one. Exits with 3 if the head has regressed, and with 4 if\n"
        "the runs cannot tell.",
    .examples = "artflame compare --base main/*.trace --head change/*.trace --range startup\n"
                "artflame compare --base main-output.zip --head change-output --markdown\n"
                "artflame compare --base main/*.trace --head change/*.trace -o change.html\n"
                "artflame compare --base old.trace --head new.trace --allow-inconclusive",
    .tables = {options},
    .conflicts = {{"markdown", "json"}, {"format", "json"}, {"format", "markdown"}},
    .reports = FOR_COMPARE,
    .run = run,
};
