#include "server/cli/trace_command.h"

#include <limits.h>
#include <stdio.h>

#define DEFAULT_FORMAT "gecko"

static const struct option_spec picture_options[] = {
    {"width", "PIXELS", "An SVG's width. Default: 1500", 0},
    {"rows", "N", "The most frames that it shows of a stack. Default: 512", 0},
    {"theme", "auto|light|dark", "Default: auto, which follows whoever looks at it", 0},
    {"search", "PATTERN", "Highlight the methods that match this regular expression", 0},
    {"inverted", NULL, "Draw bottom-up: self time first, then callers", 0},
    {"unfolded", NULL, "Give every frame of a framework chain its own row", 0},
    {0},
};

static void describe_formats(char *text, size_t capacity)
{
    size_t used = (size_t)snprintf(
        text, capacity, "Default: by the ending of the output's name, else " DEFAULT_FORMAT);
    for (const struct report *format = export_formats; format->name && used < capacity; format++)
        used += (size_t)snprintf(text + used, capacity - used, "\n%-11s%s", format->name,
                                 format->summary);
}

// By the endings that the server gives its downloads, gzipped or not.
static const char *format_of_path(const char *path)
{
    for (const struct report *format = export_formats; format->name; format++) {
        char ending[64];
        size_t length = (size_t)snprintf(ending, sizeof ending, ".%s.gz", format->extension);
        if (text_ends_with(path, ending))
            return format->name;
        ending[length - strlen(".gz")] = '\0';
        if (text_ends_with(path, ending))
            return format->name;
    }
    return DEFAULT_FORMAT;
}

static const struct report *choose_format(const struct arguments *arguments, struct error *err)
{
    const char *name = arguments_value(arguments, "format");
    const char *path = arguments_value(arguments, "output");
    const struct report *format =
        find_export_format(name ? name : format_of_path(path ? path : ""), err);
    if (!format || strcmp(format->name, "svg") == 0)
        return format;
    for (const struct option_spec *option = picture_options; option->name; option++) {
        if (arguments_value(arguments, option->name)) {
            error_set(err, ERROR_USAGE, "bad_option", "--%s is for the format svg, not for %s.",
                      option->name, format->name);
            return NULL;
        }
    }
    return format;
}

enum exit_status convert_command(int argc, char **argv)
{
    char formats[2048];
    describe_formats(formats, sizeof formats);
    const struct option_spec options[] = {
        {"format", "FORMAT", formats, 0},
        {"output", "FILE", "Default: standard output. A name that ends in .gz is gzipped", 'o'},
        {"title", "TEXT", "For svg, firefox and speedscope. Default: the trace's file name", 0},
        {"max-export", "SIZE", "Fail rather than write more. Default: 2G; 0 for no limit", 0},
        {0},
    };
    const struct command_spec spec = {
        .name = "convert",
        .operands = "FILE",
        .summary = "Writes a trace in another tool's format, or as a picture.",
        .examples = "artflame convert startup.trace -o startup.json.gz\n"
                    "artflame convert startup.trace --format folded --clock cpu\n"
                    "artflame convert startup.trace --thread main --hide-idle -o startup.svg",
        .tables = {options, selection_options, filter_options, picture_options},
    };

    CLEANUP(trace_command_deinit) struct trace_command command = {0};
    enum exit_status status;
    if (!trace_command_init(&command, &spec, argc, argv, &status))
        return status;
    // A file's name need not be UTF-8, but a title must.
    char file_name[NAME_MAX + 1];
    (void)snprintf(file_name, sizeof file_name, "%s", basename(command.path));
    text_make_printable(file_name);
    if (!command.query.title && strcmp(command.path, "-") != 0)
        command.query.title = file_name;
    struct error err;
    const struct report *format = choose_format(&command.arguments, &err);
    return format ? trace_command_run(&command, format) : trace_command_fail(&command, &err);
}
