// What the commands that read one trace share: their options, and the way from a file to an answer.
#pragma once
#include "parser/base/units.h"
#include "parser/write/report.h"
#include "server/cli/options.h"
#include "server/cli/trace_file.h"

extern const struct option_spec selection_options[];
extern const struct option_spec filter_options[];

// What the HTTP API calls the option: hide_idle for --hide-idle.
struct short_text parameter_name(const struct given_option *option);

// Makes an error about that parameter name the option instead, and returns false.
bool refuse_option(const struct given_option *option, struct error *err);

// An option is the API's parameter of the same name. The rest are the command's own.
MUST_CHECK bool fill_query(const struct arguments *arguments, struct query *query,
                           struct error *err);

struct trace_command {
    const struct command_spec *spec;
    struct arguments arguments;
    struct query query; // From all options that are parameters of the API.
    const char *path;   // Of the trace; after a failure, of the file at fault.
    struct trace_file trace;
};

// False means that the command is over, with `*status_out`. Call the deinit in both cases.
MUST_CHECK bool trace_command_init(struct trace_command *command, const struct command_spec *spec,
                                   int argc, char **argv, enum exit_status *status_out);
void trace_command_deinit(struct trace_command *command);

// Reads the file and its mapping into `trace`, and prints their warnings to standard error.
MUST_CHECK bool trace_command_read(struct trace_command *command, bool with_timeline,
                                   struct error *err);

// Reads the file and writes the report to where --output says, or to standard output.
enum exit_status trace_command_run(struct trace_command *command, const struct report *report);

// Prints the error and returns its exit status.
enum exit_status trace_command_fail(const struct trace_command *command, const struct error *err);
