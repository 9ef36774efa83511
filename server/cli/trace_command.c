#include "server/cli/trace_command.h"

#include "server/cli/merge_files.h"

// A format in time order counts too, so that merging gets to say which formats would do.
static bool takes_several(const struct report *report)
{
    return report->write_tree || report->write_merged || report->name;
}

static bool check_operands(const struct invocation *call, bool several_fit, struct error *err)
{
    size_t count = call->arguments.operands.count;
    if (!count)
        return error_bad_option(err, "Name a trace file, or - for standard input.");
    return count == 1 || several_fit || error_bad_option(err, "Name only one trace file.");
}

static bool open_first_operand(struct invocation *call, struct trace_inputs *inputs,
                               struct error *err)
{
    call->path_at_fault = call->arguments.operands.items[0];
    return trace_inputs_init(inputs, call->path_at_fault, err);
}

static bool read_one(struct invocation *call, struct trace_inputs *inputs, enum index_detail detail,
                     struct trace_file *trace, struct error *err)
{
    CLEANUP(mapping_file_deinit) struct mapping_file mapping = {0};
    if (!mapping_file_init(&mapping, invocation_option(call, "mapping"), call, err) ||
        !trace_file_init_from(trace, inputs, detail, &mapping, call, err))
        return false;
    trace_file_print_warnings(trace, NULL);
    return trace_file_warn_of_query(trace, err);
}

bool trace_command_read(struct invocation *call, enum index_detail detail, struct trace_file *trace,
                        struct error *err)
{
    CLEANUP(trace_inputs_deinit) struct trace_inputs inputs = {0};
    return check_operands(call, false, err) && open_first_operand(call, &inputs, err) &&
           read_one(call, &inputs, detail, trace, err);
}

static bool write_report(struct invocation *call, const struct report *report, struct error *err)
{
    if (call->arguments.operands.count > 1)
        return merge_files_write(call, report, NULL, err);
    CLEANUP(trace_inputs_deinit) struct trace_inputs inputs = {0};
    if (!open_first_operand(call, &inputs, err))
        return false;
    if ((inputs.search.traces.count > 1 || query_needs_set(&call->query)) && takes_several(report))
        return merge_files_write(call, report, &inputs, err);
    CLEANUP(trace_file_deinit) struct trace_file trace = {0};
    return read_one(call, &inputs, report_index_detail(report, &call->query), &trace, err) &&
           report_write(report, trace.index, &trace.query, &call->output.writer, err);
}

bool trace_command_write(struct invocation *call, const struct report *report, uint64_t max_bytes,
                         struct error *err)
{
    const text_list *paths = &call->arguments.operands;
    if (!check_operands(call, takes_several(report), err))
        return false;
    for (size_t i = 0; i < paths->count; i++)
        if (!invocation_check_survives(call, paths->items[i], "the trace itself", err))
            return false;
    return invocation_check_survives(call, invocation_option(call, "mapping"), "the mapping",
                                     err) &&
           invocation_open_output(call, report->is_gzipped, max_bytes, err) &&
           write_report(call, report, err) && invocation_commit_output(call, err);
}
