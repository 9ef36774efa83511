#include "parser/base/escape.h"
#include "server/cli/trace_command.h"

static const struct parameter_spec options[] = {
    JSON_OPTION,
    MAPPING_OPTION,
    {0},
};

static bool run(struct invocation *call, struct error *err)
{
    if (!invocation_option(call, "json"))
        return trace_command_write(call, &info_text_report, 0, err);
    CLEANUP(trace_file_deinit) struct trace_file trace = {0};
    if (!trace_command_read(call, DETAIL_TIMELINE, &trace, err))
        return false;
    json_auto_t *info = report_info(trace.index, &trace.query, err);
    return info && invocation_open_output(call, false, 0, err) &&
           write_json_value(&call->output.writer, info, err) && invocation_commit_output(call, err);
}

const struct command info_command = {
    .name = "info",
    .brief = "Say what kind of trace a file is, and list its threads",
    .operands = "FILE",
    .summary = "Says what kind of trace FILE is and why, and lists its properties and threads.",
    .examples = "artflame info startup.trace\n"
                "artflame info startup.trace --json",
    .tables = {options},
    .reports = FOR_INFO,
    .run = run,
};
