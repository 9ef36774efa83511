// `artflame profile coverage`.
#include "parser/base/units.h"
#include "parser/findings/launch.h"
#include "server/cli/profile_input.h"

#include <stdio.h>

static const struct parameter_spec options[] = {
    {"trace", PARAMETER_TEXT, "FILE", .help = "The method trace."},
    {"apk", PARAMETER_TEXT, "APP", .is_repeatable = true,
     .help = "The APK or AAB, if that is not PROFILE itself. It has the names of a binary profile, "
             "and shows which methods are native. Name each split of the app."},
    MAPPING_OPTION,
    {"startup", PARAMETER_FLAG, .help = "Short for --range startup."},
    {"min", PARAMETER_PERCENT, .real_max = 100,
     .help = "Exit with status 3 if less than this share of the methods is covered."},
    JSON_OPTION,
    {"rules", PARAMETER_FLAG, .help = "Print a rule for every missing method."},
    {0},
};

static bool read_trace(struct trace_file *trace, struct profile_input *input,
                       struct invocation *call, struct error *err)
{
    if (invocation_option(call, "startup"))
        call->query.range = RANGE_STARTUP;
    (void)profile_input_mapping(input);
    if (!trace_file_init(trace, invocation_option(call, "trace"),
                         report_index_detail(&methods_report, &call->query), &input->mapping, call,
                         err))
        return false;
    trace_file_print_warnings(trace, NULL);
    return trace_file_warn_of_query(trace, err) &&
           launch_resolve_range(trace->index, &trace->query, err);
}

static bool print_coverage(const struct coverage *coverage, struct invocation *call,
                           struct error *err)
{
    struct writer *out = &call->output.writer;
    if (!invocation_open_output(call, false, 0, err) ||
        (invocation_option(call, "rules") && !coverage_check_names(coverage, err)))
        return false;
    print_warnings(NULL, coverage_warnings(coverage));
    if (invocation_option(call, "json"))
        write_coverage_json(coverage, out);
    else if (!invocation_option(call, "rules"))
        write_coverage_text(coverage, out);
    else if (!write_missing_rules(coverage, out, err))
        return false;
    return invocation_commit_output(call, err);
}

static enum exit_status apply_gate(const struct coverage *coverage, double min_percent)
{
    // Whole numbers are compared, so that rounding cannot fail a share that is exactly the minimum.
    enum { PERCENT_SCALE = 1000000 };
    uint64_t min = (uint64_t)(min_percent * PERCENT_SCALE + 0.5);
    uint64_t covered = coverage->totals[COVERAGE_COVERED].methods;
    uint64_t total = coverage->methods.count;
    if (!total) {
        (void)fputs(
            "artflame: No app or library method ran in the selection, so --min cannot decide.\n",
            stderr);
        return STATUS_GATE_UNDECIDED;
    }
    if (covered * 100 * PERCENT_SCALE >= min * total)
        return STATUS_DONE;
    (void)fprintf(stderr,
                  "artflame: The profile covers %s of %s methods, which is less than %g%%.\n",
                  format_count(covered).text, format_count(total).text, min_percent);
    return STATUS_GATE_FAILED;
}

static bool run(struct invocation *call, struct error *err)
{
    if (call->arguments.operands.count != 1 || !invocation_option(call, "trace"))
        return error_bad_option(err, "Name one profile, and a trace with --trace.");
    CLEANUP(trace_file_deinit) struct trace_file trace = {0};
    CLEANUP(profile_input_deinit) struct profile_input input = {0};
    CLEANUP(selection_deinit) struct selection selection = {0};
    if (!profile_input_read(&input, call, err) || !read_trace(&trace, &input, call, err) ||
        !selection_init(&selection, trace.index, &trace.query, DEFAULT_MAIN_THREAD, err))
        return false;
    CLEANUP(known_names_deinit) struct known_names known = {0};
    CLEANUP(coverage_deinit) struct coverage coverage = {0};
    if (!known_names_init(&known, &input.file, &input.app, profile_input_mapping(&input), err) ||
        !coverage_init(&coverage, &selection, &input.file, &known, err)) {
        call->path_at_fault = coverage.lacks_mapping ? NULL : call->arguments.operands.items[0];
        return false;
    }
    if (!print_coverage(&coverage, call, err))
        return false;
    const struct argument *min = argument_find(&call->arguments.options, "min");
    call->status = min ? apply_gate(&coverage, min->real) : STATUS_DONE;
    return true;
}

const struct command profile_coverage_command = {
    .name = "profile coverage",
    .brief = "Say how much of what a trace ran is in the profile",
    .operands = "PROFILE --trace FILE",
    .summary =
        "Says how many of the app and library methods that a trace ran are in a compilation\n"
        "profile, by count and by self time, and which are missing. Sampling misses short\n"
        "methods, and a rule does not prove that a device compiled the method.",
    .examples =
        "artflame profile coverage app-release.aab --trace startup.trace --startup --thread all\n"
        "artflame profile coverage baseline-prof.txt --trace startup.trace --min 90\n"
        "artflame profile coverage baseline-prof.txt --trace startup.trace --rules >more.txt",
    .tables = {options},
    .conflicts = {{"rules", "json"}, {"rules", "limit"}},
    .reports = FOR_COVERAGE,
    .run = run,
};
