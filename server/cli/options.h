// Reads a command's arguments from one table, which also gives its help text.
#pragma once
#include "parser/base/memory.h"
#include "server/cli/command.h"

struct option_spec {
    const char *name;  // Without the dashes. NULL ends a table.
    const char *value; // What help calls its value, such as "DIR"; NULL for a flag.
    const char *help;  // May hold line breaks.
    char letter;       // The short form, or 0.
};

struct command_spec {
    const char *name;
    const char *operands; // What help calls them, such as "FILE"; NULL if the command takes none.
    const char *summary;
    const char *examples; // Whole lines.
    // Each is shown as a paragraph of the help. The first NULL ends the list.
    const struct option_spec *tables[5];
    // Options can also be set as ARTFLAME_<NAME>, unless the command line gives them.
    bool reads_environment;
};

struct given_option {
    const char *name;  // The pointer from the table.
    const char *value; // "true" for a flag.
    size_t operands_before;
};

// Borrows its strings from argv, the environment and the tables.
struct arguments {
    ARRAY(struct given_option) options; // In the order given.
    ARRAY(const char *) operands;
};

// Options may stand before or after operands. False means that the command is over, with
// `*status_out`: help was asked for, or the usage was wrong; either has been printed.
// Call arguments_deinit() in both cases.
MUST_CHECK bool arguments_init(struct arguments *arguments, const struct command_spec *command,
                               int argc, char **argv, enum exit_status *status_out);
void arguments_deinit(struct arguments *arguments);

// The last value given for the option, or NULL.
const char *arguments_value(const struct arguments *arguments, const char *name);

// Fails with ERROR_USAGE if both options were given.
MUST_CHECK bool check_not_both(const struct arguments *arguments, const char *name,
                               const char *other_name, struct error *err);

// Prints a line to standard error, after `subject` (a file name) unless that is NULL.
void print_warning(const char *subject, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

// Prints the error to standard error, after `subject` (a file name) unless that is NULL, and
// returns the exit status for its kind.
enum exit_status report_failure(const char *command_name, const char *subject,
                                const struct error *err);
