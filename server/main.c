// Finds the command and runs it. Nothing else in the program exits.
#include "server/cli/help.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static bool print_version(struct invocation *call, struct error *err)
{
    (void)call;
    return (puts("artflame " ARTFLAME_VERSION) >= 0 && fflush(stdout) == 0) ||
           error_from_errno(err, "Writing failed");
}

static const struct command version_command = {
    .name = "version",
    .brief = "Print the version",
    .summary = "Prints the version.",
    .examples = "artflame version",
    .run = print_version,
};

static const struct command program = {
    .name = "",
    .summary = "artflame reads Android method traces, system traces and benchmark results.",
    .examples = "artflame serve\n"
                "artflame top startup.trace",
    .members = (const struct command *const[]){&serve_command, &info_command, &top_command,
                                               &findings_command, &metrics_command,
                                               &compare_command, &trends_command, &convert_command,
                                               &example_command, &profile_command, &backup_command,
                                               &copy_command, &version_command, NULL},
};

static const struct command *find_member(const struct command *group, const char *word)
{
    if (strcmp(word, "--version") == 0)
        word = "version";
    for (const struct command *const *member = group->members; member && *member; member++)
        if (strcmp(word, command_word(*member)) == 0)
            return *member;
    return NULL;
}

static bool asks_for_help(int argc, char **argv)
{
    for (int at = 1; at < argc && strcmp(argv[at], "--") != 0; at++)
        if (strcmp(argv[at], "--help") == 0 || strcmp(argv[at], "-h") == 0)
            return true;
    return false;
}

static void invocation_deinit(struct invocation *call)
{
    output_file_deinit(&call->output);
    query_deinit(&call->query);
    arguments_deinit(&call->arguments);
}

// `word` stands where one of the group's members should, or is NULL.
static bool refuse_word(const struct command *group, const char *word, struct error *err)
{
    if (word)
        return error_set(err, ERROR_USAGE, "bad_option", "There is no command '%.200s'.", word);
    char members[200] = "";
    for (const struct command *const *member = group->members; *member; member++)
        text_join(members, member[1] ? ", " : " or ", "%s", command_word(*member));
    return error_set(err, ERROR_USAGE, "bad_option", "Name a command: %s.", members);
}

// argv[0] is the command's own name.
static enum exit_status run(const struct command *command, int argc, char **argv)
{
    CLEANUP(invocation_deinit) struct invocation call = {0};
    query_init(&call.query);
    struct error err;
    if (!command->run
            ? refuse_word(command, argv[1], &err)
            : arguments_init(&call.arguments, command, argc, argv, &err) &&
                  parameters_store(query_parameters, &call.arguments.options, &call.query, &err) &&
                  command->run(&call, &err))
        return call.status;
    bool is_of_input = err.kind != ERROR_USAGE && !writer_failed(&call.output.writer);
    print_error(is_of_input ? call.path_at_fault : NULL, &err);
    if (err.kind != ERROR_USAGE)
        return STATUS_FAILED;
    (void)fprintf(stderr, "See 'artflame %s%s--help'.\n", command->name, *command->name ? " " : "");
    return STATUS_USAGE;
}

int main(int argc, char **argv)
{
    // All times are UTC. Without TZ, libzip's mktime() looks at /etc/localtime for each entry.
    (void)setenv("TZ", "UTC0", 1);
    tzset();
    bool starts_with_help = argc > 1 && strcmp(argv[1], "help") == 0;
    int at = starts_with_help;
    const struct command *command = &program;
    while (at + 1 < argc && find_member(command, argv[at + 1]))
        command = find_member(command, argv[++at]);
    if (argc > 1 && !starts_with_help && !asks_for_help(argc, argv))
        return (int)run(command, argc - at, argv + at);
    command_print_help(command, argc > 1 ? stdout : stderr);
    return argc > 1 ? STATUS_DONE : STATUS_USAGE;
}
