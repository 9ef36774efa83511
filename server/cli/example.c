#include "parser/synth/example.h"

#include "parser/base/text.h"
#include "server/cli/options.h"

#include <fcntl.h>

static const struct option_spec options[] = {
    {"output", "OUT", "Write to this file; a name ending in .gz is gzipped.", 'o'},
    {0},
};

static const struct command_spec command = {
    .name = "example",
    .summary = "Writes a synthetic trace to try things on: the start-up of an invented app.",
    .examples = "artflame example -o example.trace\n"
                "artflame example | artflame top -",
    .tables = {options},
};

// A NULL `path` means standard output.
static bool write_example(const char *path, struct error *err)
{
    if (!path && isatty(STDOUT_FILENO))
        return error_set(err, ERROR_USAGE, "bad_option",
                         "A trace is binary. Name a file with -o, or pipe it to another command.");
    CLEANUP(close_descriptor)
    int file = path ? open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666) : -1;
    if (path && file < 0)
        return error_from_errno(err, "Cannot create the file");
    struct writer_options destination = {.fd = path ? file : STDOUT_FILENO,
                                         .gzip = path && text_ends_with(path, ".gz")};
    CLEANUP(writer_deinit) struct writer out = {0};
    return writer_init(&out, destination, err) && write_example_trace(&out, err) &&
           writer_finish(&out, err);
}

enum exit_status example_command(int argc, char **argv)
{
    CLEANUP(arguments_deinit) struct arguments arguments;
    enum exit_status status;
    if (!arguments_init(&arguments, &command, argc, argv, &status))
        return status;
    const char *path = arguments_value(&arguments, "output");
    if (path && strcmp(path, "-") == 0)
        path = NULL;
    struct error err;
    return write_example(path, &err) ? STATUS_DONE : report_failure(command.name, path, &err);
}
