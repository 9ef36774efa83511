#include "server/cli/trace_command.h"

static const struct parameter_spec options[] = {
    JSON_OPTION,
    {"markdown", PARAMETER_FLAG, .help = "Print Markdown, for an issue or a pull request."},
    MAPPING_OPTION,
    {0},
};

static bool run(struct invocation *call, struct error *err)
{
    const struct report *report = invocation_option(call, "json")       ? &findings_report
                                  : invocation_option(call, "markdown") ? &findings_markdown_report
                                                                        : &findings_text_report;
    return trace_command_write(call, report, 0, err);
}

const struct command findings_command = {
    .name = "findings",
    .brief = "Say what holds up the main thread, and which methods to blame",
    .operands = "FILE...",
    .summary =
        "Says what holds up the main thread: the phases of the start-up, known costs such as\n"
        "Binder calls and I/O, the slowest frames, and which of the app's methods to blame.\n"
        "Several files, a zip or a folder are merged.",
    .examples = "artflame findings startup.trace\n"
                "artflame findings release.trace --mapping mapping.txt --to 2s --markdown",
    .tables = {options},
    .conflicts = {{"markdown", "json"}},
    .reports = FOR_FINDINGS,
    .run = run,
};
