#include "parser/synth/example.h"

#include "server/cli/files.h"
#include "server/cli/options.h"

#include <string.h>

static const struct option_spec options[] = {
    {"output", "FILE", "Default: standard output. A name that ends in .gz is gzipped", 'o'},
    {0},
};

static const struct command_spec command = {
    .name = "example",
    .summary = "Writes a synthetic trace to try things on: the start-up of an invented app.",
    .examples = "artflame example -o example.trace\n"
                "artflame example | artflame top -",
    .tables = {options},
};

static bool write_example(const char *path, struct error *err)
{
    if (strcmp(path, "-") == 0 && isatty(STDOUT_FILENO))
        return error_set(err, ERROR_USAGE, "bad_option",
                         "A trace is binary. Name a file with -o, or pipe it to another command.");
    CLEANUP(output_file_deinit) struct output_file output = {0};
    return output_file_init(&output, path, 0, err) && write_example_trace(&output.writer, err) &&
           output_file_commit(&output, err);
}

enum exit_status example_command(int argc, char **argv)
{
    CLEANUP(arguments_deinit) struct arguments arguments;
    enum exit_status status;
    if (!arguments_init(&arguments, &command, argc, argv, &status))
        return status;
    const char *path = arguments_value(&arguments, "output");
    struct error err;
    return write_example(path ? path : "-", &err) ? STATUS_DONE
                                                  : report_failure(command.name, NULL, &err);
}
