// What a command is, and what it gets to work with. main.c lists the commands.
#pragma once
#include "parser/query/parameters.h"
#include "server/cli/files.h"
#include "server/cli/options.h"

enum exit_status {
    STATUS_DONE = 0,
    STATUS_FAILED = 1,
    STATUS_USAGE = 2,
    STATUS_GATE_FAILED = 3,
    STATUS_GATE_UNDECIDED = 4,
};

// One run of a command. main() fills it from the command line, and releases it afterwards.
struct invocation {
    struct arguments arguments;
    struct query query;        // Filled from the options.
    struct output_file output; // Once the command has opened it.
    const char *path_at_fault; // The file being read, to name beside an error; or NULL.
    enum exit_status status;   // For a command that ran to its end, but whose gate did not pass.
};

struct command {
    const char *name;     // With its group's, such as "profile show".
    const char *brief;    // One line for the list of commands.
    const char *operands; // What help calls them, such as "FILE"; NULL if the command takes none.
    const char *summary;
    const char *examples; // Whole lines.
    // The command's own options. Each table is a paragraph of the help. A NULL ends the list.
    const struct parameter_spec *tables[5];
    const char *conflicts[4][2]; // Pairs of options that cannot be given together.
    // The reports that it writes, such as FOR_METHODS. Their query parameters are options too.
    uint32_t reports;
    // Options can also be set as ARTFLAME_<NAME>, unless the command line has them.
    bool reads_environment;
    // A command has `run`. A group has `members` instead, with a NULL after the last.
    bool (*run)(struct invocation *call, struct error *err);
    const struct command *const *members;
};

extern const struct command serve_command, info_command, top_command, findings_command,
    metrics_command, compare_command, trends_command, convert_command, example_command,
    profile_command, profile_coverage_command, backup_command, copy_command;

// Whether a row of `query_parameters` is an option of the command.
static inline bool command_takes(const struct command *command, const struct parameter_spec *row)
{
    return row->used_by & command->reports && !row->is_api_only;
}

// The last word of its name.
static inline const char *command_word(const struct command *command)
{
    const char *space = strrchr(command->name, ' ');
    return space ? space + 1 : command->name;
}

// The option's last value, which is "true" for a flag, or NULL if it is absent.
static inline const char *invocation_option(const struct invocation *call, const char *name)
{
    return arguments_value(&call->arguments, name);
}

// Fails if --output names the file at `input_path`, which may be NULL. `what` is its name in that
// message.
MUST_CHECK bool invocation_check_survives(const struct invocation *call, const char *input_path,
                                          const char *what, struct error *err);

// Opens the file that --output names, or else standard output. `max_bytes` is 0 for no limit.
MUST_CHECK bool invocation_open_output(struct invocation *call, bool is_gzipped, uint64_t max_bytes,
                                       struct error *err);
MUST_CHECK bool invocation_commit_output(struct invocation *call, struct error *err);
