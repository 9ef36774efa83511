#include "server/cli/trace_command.h"
#include "server/http/core/assets.h"

#include <limits.h>
#include <stdio.h>

#define DEFAULT_FORMAT "gecko"

struct limits {
    uint64_t max_export_bytes;
};

static const struct parameter_spec options[] = {
    {"format", PARAMETER_TEXT, "FORMAT",
     .help = "One of those above. By default, the one that the output's name ends in, or "
             "else " DEFAULT_FORMAT "."},
    OUTPUT_OPTION,
    {"max-export", PARAMETER_SIZE, PARAMETER_FIELD(struct limits, max_export_bytes),
     .default_text = "2G", .help = "Fail rather than write more than this; 0 for no limit."},
    MAPPING_OPTION,
    {0},
};

// Recognises the file endings that the server gives its downloads, with or without ".gz".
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

// Fails for an option that only other formats take, and names those formats.
static bool check_option(const struct argument *option, const struct report *format,
                         struct error *err)
{
    uint32_t used_by = option->parameter->used_by;
    if (!used_by || used_by & format->parameters)
        return true;
    char formats[200] = "";
    for (const struct report *other = export_formats; other->name; other++)
        if (used_by & other->parameters)
            text_join(formats, ", ", "%s", other->name);
    return error_bad_option(err, "--%s is not for the format %s, only for %s.",
                            parameter_option_name(option->parameter).text, format->name, formats);
}

static const struct report *choose_format(const struct arguments *arguments, struct error *err)
{
    const char *name = arguments_value(arguments, "format");
    const char *path = arguments_value(arguments, "output");
    const struct report *format =
        report_find_export(name ? name : format_of_path(path ? path : ""), err);
    for (size_t i = 0; format && i < arguments->options.count; i++)
        if (!check_option(&arguments->options.items[i], format, err))
            return NULL;
    return format;
}

static bool run(struct invocation *call, struct error *err)
{
    // A file's name need not be UTF-8, but a title must.
    char file_name[NAME_MAX + 1];
    const text_list *paths = &call->arguments.operands;
    if (!call->query.title && paths->count == 1 && strcmp(paths->items[0], "-") != 0 &&
        *basename(paths->items[0])) {
        (void)snprintf(file_name, sizeof file_name, "%s", basename(paths->items[0]));
        text_make_printable(file_name);
        call->query.title = file_name;
    }
    if (!call->query.title && paths->count && strcmp(paths->items[0], "-") != 0)
        call->query.title = "Merged traces";
    call->query.page_code = asset_page_code("trace.html");
    struct limits limits;
    const struct report *format = choose_format(&call->arguments, err);
    return format && arguments_store(&call->arguments, options, &limits, err) &&
           trace_command_write(call, format, limits.max_export_bytes, err);
}

const struct command convert_command = {
    .name = "convert",
    .brief = "Write a trace in another tool's format, as a picture or as a page",
    .operands = "FILE...",
    .summary =
        "Writes a trace in another tool's format, as a picture, or as a page that needs no "
        "server.\n"
        "Several files, a zip or a folder are merged, for the formats that have no time order.",
    .examples = "artflame convert startup.trace -o startup.json.gz\n"
                "artflame convert startup.trace --format folded --clock cpu\n"
                "artflame convert startup.trace --thread main --hide-idle -o startup.svg\n"
                "artflame convert startup.trace --range startup --hide-idle -o startup.html",
    .tables = {options},
    .reports = FOR_ANY_EXPORT,
    .run = run,
};
