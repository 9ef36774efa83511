#include "parser/write/findings_reports.h"
#include "server/cli/trace_command.h"

static const struct option_spec options[] = {
    {"limit", "N", "Show only the N largest findings", 0},
    {"json", NULL, "Print JSON, as the HTTP API gives it", 0},
    {"markdown", NULL, "Print Markdown, for an issue or a pull request", 0},
    {0},
};

static const struct command_spec spec = {
    .name = "findings",
    .operands = "FILE",
    .summary =
        "Says what holds up the main thread: the phases of the start-up, known costs such as\n"
        "Binder calls and I/O, the slowest frames, and which of the app's methods to blame.",
    .examples = "artflame findings startup.trace\n"
                "artflame findings release.trace --mapping mapping.txt --to 2s --markdown",
    .tables = {options, selection_options},
};

enum exit_status findings_command(int argc, char **argv)
{
    CLEANUP(trace_command_deinit) struct trace_command command = {0};
    enum exit_status status;
    if (!trace_command_init(&command, &spec, argc, argv, &status))
        return status;
    bool as_json = arguments_value(&command.arguments, "json");
    bool as_markdown = arguments_value(&command.arguments, "markdown");
    struct error err;
    if (!check_not_both(&command.arguments, "markdown", "json", &err))
        return trace_command_fail(&command, &err);
    return trace_command_run(&command, as_json       ? &findings_report
                                       : as_markdown ? &findings_markdown_report
                                                     : &findings_text_report);
}
