#include "server/cli/trace_command.h"

static const struct parameter_spec options[] = {
    JSON_OPTION,
    {"csv", PARAMETER_FLAG, .help = "Print CSV, with times in nanoseconds."},
    MAPPING_OPTION,
    {0},
};

static const struct report *choose_report(const struct invocation *call)
{
    bool as_json = invocation_option(call, "json");
    if (call->query.method)
        return as_json ? &method_report : &method_text_report;
    if (invocation_option(call, "csv"))
        return &methods_csv_report;
    return as_json ? &methods_report : &methods_text_report;
}

static bool run(struct invocation *call, struct error *err)
{
    return trace_command_write(call, choose_report(call), 0, err);
}

const struct command top_command = {
    .name = "top",
    .brief = "List the methods that took the most time",
    .operands = "FILE...",
    .summary = "Lists the methods that took the most time. Self is the time on top of the stack;\n"
               "total includes what a method calls. Several files, a zip or a folder are merged.",
    .examples = "artflame top startup.trace --hide-idle\n"
                "artflame top startup.trace --category app --sort total --limit 10\n"
                "artflame top startup.trace --thread all --clock cpu --from 200ms --to 1s --csv\n"
                "artflame top first.trace second.trace --range startup --sort p90",
    .tables = {options},
    .conflicts = {{"csv", "json"}, {"csv", "method"}, {"sort", "method"}, {"search", "method"}},
    .reports = FOR_METHODS | FOR_METHOD,
    .run = run,
};
