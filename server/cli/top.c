#include "server/cli/trace_command.h"

static const struct option_spec options[] = {
    {"sort", "self|total|calls|name", "Default: self", 0},
    {"limit", "N", "How many rows. Default: 50; 0 for all", 0},
    {"offset", "N", "Skip the first N rows", 0},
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

enum exit_status top_command(int argc, char **argv)
{
    CLEANUP(trace_command_deinit) struct trace_command command = {0};
    enum exit_status status;
    if (!trace_command_init(&command, &spec, argc, argv, &status))
        return status;
    bool as_json = arguments_value(&command.arguments, "json");
    bool as_csv = arguments_value(&command.arguments, "csv");
    if (as_csv && (as_json || command.query.method)) {
        struct error err;
        error_set(&err, ERROR_USAGE, "bad_option", "--csv does not go with --%s.",
                  as_json ? "json" : "method");
        return trace_command_fail(&command, &err);
    }
    if (command.query.method)
        return trace_command_run(&command, as_json ? &method_report : &method_text_report);
    return trace_command_run(&command, as_json  ? &methods_report
                                       : as_csv ? &methods_csv_report
                                                : &methods_text_report);
}
