#include "parser/synth/example.h"
#include "parser/synth/month.h"

#include "server/cli/command.h"

static const struct parameter_spec options[] = {
    OUTPUT_OPTION,
    {"system", PARAMETER_FLAG,
     .help = "Write a system trace, with a launch and late frames, instead of a method trace."},
    {"night", PARAMETER_NUMBER, .min = 1, .max = EXAMPLE_NIGHTS,
     .help = "Write a zip of one night's benchmark output. The app gets slower in night 21."},
    {0},
};

static bool run(struct invocation *call, struct error *err)
{
    const char *path = invocation_option(call, "output");
    if ((!path || strcmp(path, "-") == 0) && isatty(STDOUT_FILENO))
        return error_bad_option(
            err, "The example is binary. Name a file with -o, or pipe it to another command.");
    if (!invocation_open_output(call, false, 0, err))
        return false;
    struct writer *out = &call->output.writer;
    const struct argument *night = argument_find(&call->arguments.options, "night");
    if (invocation_option(call, "system"))
        write_example_system_trace(out);
    else if (night ? !write_example_night((unsigned)night->number, out, err)
                   : !write_example_trace(out, err))
        return false;
    return invocation_commit_output(call, err);
}

const struct command example_command = {
    .name = "example",
    .brief = "Write a synthetic trace to try things with",
    .summary = "Writes a synthetic trace to try things on: the start-up of an invented app.",
    .examples = "artflame example -o example.trace\n"
                "artflame example | artflame top -\n"
                "artflame example --system | artflame findings -\n"
                "artflame example --night 21 -o 21.zip",
    .tables = {options},
    .conflicts = {{"night", "system"}},
    .run = run,
};
