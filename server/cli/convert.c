#include "server/cli/trace_command.h"

#include <stdio.h>

static const struct option_spec picture_options[] = {
    {"title", "TEXT", "A picture's heading. Default: the file's name", 0},
    {"width", "PIXELS", "A picture's width. Default: 1500", 0},
    {"rows", "N", "The most frames that a picture shows of a stack. Default: 512", 0},
    {"theme", "auto|light|dark", "Default: auto, which follows whoever looks at it", 0},
    {"inverted", NULL, "Draw bottom-up: self time first, then callers", 0},
    {"unfolded", NULL, "Give every frame of a framework chain its own row", 0},
    {0},
};

static void describe_formats(char *text, size_t capacity)
{
    size_t used = (size_t)snprintf(text, capacity, "Default: gecko");
    for (const struct report *format = export_formats; format->name && used < capacity; format++)
        used += (size_t)snprintf(text + used, capacity - used, "\n%-11s%s", format->name,
                                 format->summary);
}

enum exit_status convert_command(int argc, char **argv)
{
    char formats[2048];
    describe_formats(formats, sizeof formats);
    const struct option_spec options[] = {
        {"format", "FORMAT", formats, 0},
        {"output", "FILE", "Default: standard output. A name that ends in .gz is gzipped", 'o'},
        {"max-export", "SIZE", "Fail rather than write more. Default: 2G; 0 for no limit", 0},
        {0},
    };
    const struct command_spec spec = {
        .name = "convert",
        .operands = "FILE",
        .summary = "Writes a trace in another tool's format, or as a picture.",
        .examples =
            "artflame convert startup.trace -o startup.json.gz\n"
            "artflame convert startup.trace --format svg --thread main --hide-idle -o startup.svg",
        .tables = {options, selection_options, filter_options, picture_options},
    };

    CLEANUP(trace_command_deinit) struct trace_command command = {0};
    enum exit_status status;
    if (!trace_command_init(&command, &spec, argc, argv, &status))
        return status;
    if (!command.query.title && strcmp(command.path, "-") != 0)
        command.query.title = basename(command.path);
    struct error err;
    const char *name = arguments_value(&command.arguments, "format");
    const struct report *format = find_export_format(name ? name : "gecko", &err);
    return format ? trace_command_run(&command, format) : trace_command_fail(&command, &err);
}
