#include "server/cli/trace_command.h"

#include "server/cli/files.h"
#include "server/cli/query_warnings.h"

#include <stdio.h>

#define DEFAULT_MAX_EXPORT "2G"

const struct option_spec selection_options[] = {
    {"thread", "NAME|ID|all", "Repeatable. Default: all for exports, else the main thread", 0},
    {"clock", "wall|cpu|waiting", "Default: wall if the trace has it. Waiting is wall minus CPU",
     0},
    {"from", "TIME", "The start of a range, such as 1.5s or 200ms", 0},
    {"to", "TIME", "The end of a range", 0},
    {"app", "PACKAGE", "The app's packages, in place of the guess. Repeatable", 0},
    {"mapping", "FILE", "An R8 or ProGuard mapping.txt, to restore the original names", 0},
    {"mode", "sampled|instrumented", "In place of the guess", 0},
    {"interval", "TIME", "The sampling interval, in place of the estimate", 0},
    {0},
};

const struct option_spec filter_options[] = {
    {"hide-idle", NULL, "Leave out the time that a thread waits for messages", 0},
    {"hide-assumed", NULL, "Leave out the time after a thread's last record", 0},
    {"category", "NAME",
     "Keep only frames of a category: app, other, android, androidx,\njava, kotlin, native, "
     "blocked or idle. Repeatable",
     0},
    {"transform", "KIND:METHOD",
     "KIND is focus, merge, collapse, drop or recursion, and METHOD\nis like "
     "android.view.View.draw. Repeatable",
     0},
    {0},
};

struct short_text parameter_name(const struct given_option *option)
{
    struct short_text name;
    (void)snprintf(name.text, sizeof name.text, "%s", option->name);
    for (char *dash = name.text; (dash = strchr(dash, '-'));)
        *dash = '_';
    return name;
}

bool refuse_option(const struct given_option *option, struct error *err)
{
    struct short_text name = parameter_name(option);
    struct error refusal = *err;
    return text_starts_with(refusal.message, name.text) &&
           error_set(err, refusal.kind, refusal.code, "--%s%s", option->name,
                     refusal.message + strlen(name.text));
}

bool fill_query(const struct arguments *arguments, struct query *query, struct error *err)
{
    for (size_t i = 0; i < arguments->options.count; i++) {
        const struct given_option *option = &arguments->options.items[i];
        if (!query_set(query, parameter_name(option).text, option->value, err) &&
            strcmp(err->code, "unknown_parameter") != 0)
            return refuse_option(option, err);
    }
    return true;
}

static bool find_path(struct trace_command *command, struct error *err)
{
    size_t count = command->arguments.operands.count;
    if (count != 1)
        return error_set(err, ERROR_USAGE, "bad_option", "%s",
                         count ? "Name only one trace file."
                               : "Name a trace file, or - for standard input.");
    command->path = command->arguments.operands.items[0];
    return true;
}

bool trace_command_init(struct trace_command *command, const struct command_spec *spec, int argc,
                        char **argv, enum exit_status *status_out)
{
    *command = (struct trace_command){.spec = spec};
    query_init(&command->query);
    if (!arguments_init(&command->arguments, spec, argc, argv, status_out))
        return false;
    struct error err;
    if (fill_query(&command->arguments, &command->query, &err) && find_path(command, &err))
        return true;
    *status_out = trace_command_fail(command, &err);
    return false;
}

void trace_command_deinit(struct trace_command *command)
{
    trace_file_deinit(&command->trace);
    query_deinit(&command->query);
    arguments_deinit(&command->arguments);
}

bool trace_command_read(struct trace_command *command, bool with_timeline, struct error *err)
{
    const char *mapping_path = arguments_value(&command->arguments, "mapping");
    if (!trace_file_init(&command->trace, command->path, with_timeline, err))
        return false;
    if (mapping_path && !trace_file_apply_mapping(&command->trace, mapping_path, err)) {
        command->path = mapping_path;
        return false;
    }
    command->query.renaming = command->trace.renaming;
    trace_file_print_warnings(&command->trace, NULL);
    return print_query_warnings(command->trace.index, &command->query, err);
}

static bool open_output(const struct trace_command *command, const struct report *report,
                        struct output_file *output, struct error *err)
{
    const char *path = arguments_value(&command->arguments, "output");
    if (path && is_same_file(path, command->path))
        return error_set(err, ERROR_USAGE, "bad_option",
                         "Writing to %s would destroy the trace itself. Name another file.", path);
    const char *mapping_path = arguments_value(&command->arguments, "mapping");
    if (path && mapping_path && is_same_file(path, mapping_path))
        return error_set(err, ERROR_USAGE, "bad_option",
                         "Writing to %s would destroy the mapping. Name another file.", path);
    const char *limit = arguments_value(&command->arguments, "max-export");
    uint64_t max_bytes;
    if (!parse_size(limit ? limit : DEFAULT_MAX_EXPORT, &max_bytes))
        return error_set(err, ERROR_USAGE, "bad_option",
                         "--max-export must be a size, such as 500M or 4G.");
    return (report->is_gzipped ? output_file_init_gzipped
                               : output_file_init)(output, path ? path : "-", max_bytes, err);
}

enum exit_status trace_command_run(struct trace_command *command, const struct report *report)
{
    struct error err;
    CLEANUP(output_file_deinit) struct output_file output = {0};
    if (!open_output(command, report, &output, &err))
        return report_failure(command->spec->name, NULL, &err);
    if (!trace_command_read(command, report_needs_timeline(report, &command->query), &err) ||
        !report_write(report, command->trace.index, &command->query, &output.writer, &err))
        return trace_command_fail(command, &err);
    return output_file_commit(&output, &err) ? STATUS_DONE
                                             : report_failure(command->spec->name, NULL, &err);
}

enum exit_status trace_command_fail(const struct trace_command *command, const struct error *err)
{
    return report_failure(command->spec->name, command->path, err);
}
