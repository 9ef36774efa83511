// `artflame profile coverage`.
#include "parser/base/units.h"
#include "parser/findings/startup_range.h"
#include "server/cli/files.h"
#include "server/cli/profile_input.h"
#include "server/cli/query_warnings.h"
#include "server/cli/trace_command.h"

#include <stdio.h>

static const struct option_spec options[] = {
    {"trace", "FILE", "The method trace", 0},
    {"apk", "APP",
     "The APK or AAB, which names a binary profile and tells native\nmethods. Repeatable, for "
     "splits. Default: PROFILE itself",
     0},
    {"startup", NULL, "Only until start-up ends with the first frame", 0},
    {"min", "PERCENT", "Exit with status 3 if fewer of the methods are covered", 0},
    {"limit", "N", "How many packages and missing methods. Default: 50; 0 for all", 0},
    {"json", NULL, "Print JSON, as the HTTP API gives it", 0},
    {"rules", NULL, "Print a rule for every missing method", 0},
    {0},
};

static const struct command_spec spec = {
    .name = "profile coverage",
    .operands = "PROFILE --trace FILE",
    .summary =
        "Says how many of the app and library methods that a trace ran are in a compilation\n"
        "profile, by count and by self time, and which are missing. Sampling misses short\n"
        "methods, and a rule does not prove that a device compiled the method.",
    .examples =
        "artflame profile coverage app-release.aab --trace startup.trace --startup --thread all\n"
        "artflame profile coverage baseline-prof.txt --trace startup.trace --min 90\n"
        "artflame profile coverage baseline-prof.txt --trace startup.trace --rules >more.txt",
    .tables = {options, selection_options},
};

enum { PERCENT_SCALE = 1000000 };

// Gives millionths of a percent, so that the gate compares whole numbers.
static bool parse_percent(const char *text, uint64_t *scaled_out)
{
    double percent;
    if (!parse_real(text, "%", &percent) || percent > 100)
        return false;
    *scaled_out = (uint64_t)(percent * PERCENT_SCALE + 0.5);
    return true;
}

static bool check_usage(const struct arguments *arguments, uint64_t *min_out, struct error *err)
{
    const char *min = arguments_value(arguments, "min");
    if (arguments->operands.count != 1 || !arguments_value(arguments, "trace"))
        return error_set(err, ERROR_USAGE, "bad_option",
                         "Name one profile, and a trace with --trace.");
    if (!check_not_both(arguments, "rules", "json", err) ||
        !check_not_both(arguments, "rules", "limit", err))
        return false;
    return !min || parse_percent(min, min_out) ||
           error_set(err, ERROR_USAGE, "bad_option", "--min must be a percentage from 0 to 100.");
}

static bool read_trace(struct trace_command *command, struct profile_input *input,
                       struct error *err)
{
    struct trace_file *trace = &command->trace;
    command->path = arguments_value(&command->arguments, "trace");
    bool is_startup = arguments_value(&command->arguments, "startup");
    if (!trace_file_init(trace, command->path,
                         is_startup || report_needs_timeline(&methods_report, &command->query),
                         err))
        return false;
    const struct input *mapping = profile_input_mapping(input);
    if (mapping &&
        !(trace->renaming = rename_methods(trace->index, *mapping, MAX_APP_UNPACKED_BYTES, err))) {
        command->path = input->mapping_path;
        return false;
    }
    command->query.renaming = trace->renaming;
    trace_file_print_warnings(trace, NULL);
    return print_query_warnings(trace->index, &command->query, err) &&
           (!is_startup || narrow_to_startup(trace->index, &command->query, err));
}

static bool print_coverage(const struct coverage *coverage, const struct arguments *arguments,
                           struct error *err)
{
    print_profile_warnings(NULL, warnings_of_coverage(coverage));
    CLEANUP(output_file_deinit) struct output_file output = {0};
    if (!output_file_init(&output, "-", 0, err))
        return false;
    if (arguments_value(arguments, "json"))
        write_coverage_json(coverage, &output.writer);
    else if (!arguments_value(arguments, "rules"))
        write_coverage_text(coverage, &output.writer);
    else if (!write_missing_rules(coverage, &output.writer, err))
        return false;
    return output_file_commit(&output, err);
}

static enum exit_status apply_gate(const struct coverage *coverage, uint64_t min)
{
    uint64_t covered = coverage->tallies[STANDING_COVERED].methods;
    uint64_t total = coverage->methods.count;
    if (!total) {
        (void)fputs(
            "artflame: No app or library method ran in the selection, so --min cannot decide.\n",
            stderr);
        return STATUS_GATE_UNDECIDED;
    }
    if (covered * 100 * PERCENT_SCALE >= min * total)
        return STATUS_DONE;
    (void)fprintf(
        stderr, "artflame: The profile covers %s of %s methods, which is less than %g%%.\n",
        format_count(covered).text, format_count(total).text, (double)min / PERCENT_SCALE);
    return STATUS_GATE_FAILED;
}

enum exit_status profile_coverage_command(int argc, char **argv)
{
    CLEANUP(trace_command_deinit) struct trace_command command = {.spec = &spec};
    const struct arguments *arguments = &command.arguments;
    enum exit_status status;
    query_init(&command.query);
    if (!arguments_init(&command.arguments, &spec, argc, argv, &status))
        return status;
    struct error err;
    uint64_t min = 0;
    if (!check_usage(arguments, &min, &err) || !fill_query(arguments, &command.query, &err))
        return trace_command_fail(&command, &err);

    CLEANUP(profile_input_deinit) struct profile_input input = EMPTY_PROFILE_INPUT;
    if (!profile_input_read(&input, arguments->operands.items[0], arguments, &err))
        return report_failure(spec.name, input.path_at_fault, &err);
    CLEANUP(selection_deinit) struct selection selection = {0};
    if (!read_trace(&command, &input, &err) ||
        !selection_init(&selection, command.trace.index, &command.query, DEFAULT_MAIN_THREAD, &err))
        return trace_command_fail(&command, &err);
    CLEANUP(known_names_deinit) struct known_names known = {0};
    CLEANUP(coverage_deinit) struct coverage coverage = {0};
    if (!known_names_init(&known, &input.file, &input.app, profile_input_mapping(&input), &err) ||
        !coverage_init(&coverage, &selection, &input.file, &known, &err))
        return report_failure(spec.name, input.path_at_fault, &err);
    if (!print_coverage(&coverage, arguments, &err))
        return report_failure(spec.name, NULL, &err);
    return arguments_value(arguments, "min") ? apply_gate(&coverage, min) : STATUS_DONE;
}
