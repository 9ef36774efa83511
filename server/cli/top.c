#include "server/cli/trace_command.h"

static const struct option_spec options[] = {
    {"sort", "self|total|calls|name", "Default: self", 0},
    {"limit", "N", "How many rows. Default: 50; 0 for all", 0},
    {"offset", "N", "Skip the first N rows", 0},
    {"search", "PATTERN", "List only the methods that match this regular expression", 0},
    {"method", "METHOD", "Show one method with its callers and callees", 0},
    {"json", NULL, "Print JSON, as the HTTP API gives it", 0},
    {"csv", NULL, "Print CSV, with times in nanoseconds", 0},
    {0},
};

static const struct command_spec spec = {
    .name = "top",
    .operands = "FILE",
    .summary = "Lists the methods that took the most time. Self is the time on top of the stack;\n"
               "total includes what a method calls.",
    .examples = "artflame top startup.trace --hide-idle\n"
                "artflame top startup.trace --category app --sort total --limit 10\n"
                "artflame top startup.trace --thread all --clock cpu --from 200ms --to 1s --csv",
    .tables = {options, selection_options, filter_options},
};

static bool check_options(const struct arguments *arguments, struct error *err)
{
    return check_not_both(arguments, "csv", "json", err) &&
           check_not_both(arguments, "csv", "method", err) &&
           check_not_both(arguments, "sort", "method", err) &&
           check_not_both(arguments, "search", "method", err);
}

static const struct report *choose_report(const struct trace_command *command)
{
    bool as_json = arguments_value(&command->arguments, "json");
    if (command->query.method)
        return as_json ? &method_report : &method_text_report;
    if (arguments_value(&command->arguments, "csv"))
        return &methods_csv_report;
    return as_json ? &methods_report : &methods_text_report;
}

enum exit_status top_command(int argc, char **argv)
{
    CLEANUP(trace_command_deinit) struct trace_command command = {0};
    enum exit_status status;
    if (!trace_command_init(&command, &spec, argc, argv, &status))
        return status;
    struct error err;
    return check_options(&command.arguments, &err)
               ? trace_command_run(&command, choose_report(&command))
               : trace_command_fail(&command, &err);
}
