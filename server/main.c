// Finds the command and runs it. Nothing else in the program exits.
#include "parser/base/memory.h"
#include "parser/base/text.h"
#include "server/cli/options.h"

#include <stdio.h>

static enum exit_status version_command(int argc, char **argv);

static const struct command {
    const char *name;
    enum exit_status (*run)(int argc, char **argv);
    const char *summary;
} commands[] = {
    {"serve", serve_command, "Run the web server: upload traces, view and share flame graphs"},
    {"info", info_command, "Say what kind of trace a file is, and list its threads"},
    {"top", top_command, "List the methods that took the most time"},
    {"findings", findings_command, "Say what holds up the main thread, and which methods to blame"},
    {"compare", compare_command, "Say whether one build is slower than another, and why"},
    {"convert", convert_command, "Write a trace in another tool's format, or as a picture"},
    {"example", example_command, "Write a synthetic trace to try things with"},
    {"profile", profile_command, "Read compilation profiles, and check one against a trace"},
    {"copy", copy_command, "Copy a server's data directory into PostgreSQL and S3, for replicas"},
    {"version", version_command, "Print the version"},
};

static enum exit_status version_command(int argc, char **argv)
{
    static const struct command_spec spec = {
        .name = "version", .summary = "Prints the version.", .examples = "artflame version"};
    CLEANUP(arguments_deinit) struct arguments arguments = {0};
    enum exit_status status = STATUS_DONE;
    if (arguments_init(&arguments, &spec, argc, argv, &status))
        puts("artflame " ARTFLAME_VERSION);
    return status;
}

static void print_usage(FILE *out)
{
    (void)fputs("artflame reads Android method traces.\n\nUsage: artflame COMMAND [OPTIONS]\n\n",
                out);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        (void)fprintf(out, "  %-10s%s\n", commands[i].name, commands[i].summary);
    (void)fputs("\nExamples:\n  artflame serve\n  artflame top startup.trace\n\n"
                "'artflame COMMAND --help' tells more about each.\n",
                out);
}

static const struct command *find_command(const char *name)
{
    if (strcmp(name, "--version") == 0)
        name = "version";
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (strcmp(name, commands[i].name) == 0)
            return &commands[i];
    return NULL;
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        print_usage(stderr);
        return STATUS_USAGE;
    }
    if (strcmp(argv[1], "help") == 0 || strcmp(argv[1], "--help") == 0 ||
        strcmp(argv[1], "-h") == 0) {
        const struct command *topic = argc > 2 ? find_command(argv[2]) : NULL;
        if (topic)
            return (int)topic->run(2, (char *[]){argv[2], "--help", NULL});
        print_usage(stdout);
        return STATUS_DONE;
    }
    const struct command *command = find_command(argv[1]);
    if (command)
        return (int)command->run(argc - 1, argv + 1);
    text_make_printable(argv[1]);
    (void)fprintf(stderr, "artflame: There is no command '%s'.\nSee 'artflame --help'.\n", argv[1]);
    return STATUS_USAGE;
}
