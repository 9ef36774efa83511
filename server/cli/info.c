#include "server/cli/trace_command.h"

#include <stdio.h>

static const struct option_spec options[] = {
    {"json", NULL, "Print JSON, as the HTTP API gives it", 0},
    {0},
};

static const struct command_spec spec = {
    .name = "info",
    .operands = "FILE",
    .summary = "Says what kind of trace FILE is and why, and lists its properties and threads.",
    .examples = "artflame info startup.trace\n"
                "artflame info startup.trace --json",
    .tables = {options, selection_options},
};

static bool print_json(struct trace_command *command, struct error *err)
{
    if (!trace_command_read(command, false, err))
        return false;
    json_auto_t *info = report_info(command->trace.index, &command->query, err);
    if (!info)
        return false;
    return (json_dumpf(info, stdout, JSON_INDENT(2)) == 0 && putchar('\n') != EOF &&
            fflush(stdout) == 0) ||
           error_from_errno(err, "Writing failed");
}

enum exit_status info_command(int argc, char **argv)
{
    CLEANUP(trace_command_deinit) struct trace_command command = {0};
    enum exit_status status;
    if (!trace_command_init(&command, &spec, argc, argv, &status))
        return status;
    if (!arguments_value(&command.arguments, "json"))
        return trace_command_run(&command, &info_text_report);
    struct error err;
    return print_json(&command, &err) ? STATUS_DONE : trace_command_fail(&command, &err);
}
