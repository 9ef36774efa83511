#include "server/cli/help.h"

#include "parser/write/report.h"

enum { TEXT_COLUMN = 29, TEXT_WIDTH = 66 };

// As much of `rest` as fits on a line, up to a space or a line break.
static struct span take_line(struct span *rest)
{
    struct span after = *rest;
    struct span line = span_split(&after, '\n');
    const char *space = line.length > TEXT_WIDTH ? memrchr(line.start, ' ', TEXT_WIDTH + 1) : NULL;
    if (space && space[-1] == ':') // Keeps "Default:" with its value.
        space = memrchr(line.start, ' ', (size_t)(space - line.start));
    line.length = space ? (size_t)(space - line.start) : line.length;
    *rest = space ? span_after(*rest, line.length + 1) : after;
    return line;
}

// Returns the number of columns that it printed.
static int print_synopsis(const struct parameter_spec *row, FILE *out)
{
    int column = row->letter ? fprintf(out, "  -%c, ", row->letter) : fprintf(out, "      ");
    column += fprintf(out, "--%s", parameter_option_name(row).text);
    if (row->type != PARAMETER_FLAG)
        return column + fprintf(out, " %s", parameter_placeholder(row).text);
    return column + fprintf(out, "%s", row->default_text ? "[=false]" : "");
}

static void print_option(const struct parameter_spec *row, FILE *out)
{
    int column = print_synopsis(row, out);
    if (column + 2 > TEXT_COLUMN) {
        (void)fputc('\n', out);
        column = 0;
    }
    char text[2048] = "";
    text_join(text, "", "%s%s", row->help, row->is_repeatable ? " Repeatable." : "");
    if (row->default_text)
        text_join(text, " ", "Default: %s.", row->default_text);
    for (struct span rest = span_of(text); rest.length; column = 0) {
        struct span line = take_line(&rest);
        (void)fprintf(out, "%*s%.*s\n", TEXT_COLUMN - column, "", (int)line.length, line.start);
    }
}

void command_print_help(const struct command *command, FILE *out)
{
    char usage[200] = "artflame";
    if (*command->name)
        text_join(usage, " ", "%s", command->name);
    if (command->members || command->operands)
        text_join(usage, " ", "%s", command->members ? "COMMAND" : command->operands);
    (void)fprintf(out, "Usage: %s [OPTIONS]\n\n%s\n%s", usage, command->summary,
                  command->members ? "\n" : "");
    for (const struct command *const *member = command->members; member && *member; member++)
        (void)fprintf(out, "  %-10s%s\n", command_word(*member), (*member)->brief);
    for (const struct report *format = export_formats; format->name; format++)
        if (format->parameters & command->reports)
            (void)fprintf(out, "%s    %-12s%s\n", format == export_formats ? "\n" : "",
                          format->name, format->summary);
    for (size_t i = 0; i < COUNT_OF(command->tables) && command->tables[i]; i++) {
        (void)fputc('\n', out);
        for (const struct parameter_spec *row = command->tables[i]; row->name; row++)
            print_option(row, out);
    }
    if (command->reports)
        (void)fputc('\n', out);
    for (const struct parameter_spec *row = query_parameters; row->name; row++)
        if (command_takes(command, row))
            print_option(row, out);
    if (command->reads_environment)
        (void)fputs("\nEach option can also be set in the environment: --some-name as "
                    "ARTFLAME_SOME_NAME.\n",
                    out);
    (void)fputs("\nExamples:\n", out);
    for (struct span rest = span_of(command->examples); rest.length;) {
        struct span line = span_split(&rest, '\n');
        (void)fprintf(out, "  %.*s\n", (int)line.length, line.start);
    }
    if (command->members)
        (void)fprintf(out, "\n'%s --help' tells more about each.\n", usage);
}
