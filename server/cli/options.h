// Parses a command's arguments by its tables of parameters, and reports errors.
#pragma once
#include "parser/base/parameter.h"
#include "parser/model/warnings.h"

struct command;

// Rows that several commands have.
// clang-format off
#define JSON_OPTION {"json", PARAMETER_FLAG, .help = "Print JSON, as the HTTP API gives it."}
#define MAPPING_OPTION {"mapping", PARAMETER_TEXT, "FILE", \
    .help = "An R8 or ProGuard mapping.txt, or the AAB with one, to restore the original names."}
#define OUTPUT_OPTION {"output", PARAMETER_TEXT, "FILE", .letter = 'o', \
    .help = "Where to write, instead of standard output. A name that ends in .gz is gzipped."}
// clang-format on

#define error_bad_option(err, ...) error_set(err, ERROR_USAGE, "bad_option", __VA_ARGS__)

// Borrows its strings from argv, the environment and the tables.
struct arguments {
    argument_list options; // In the order of the command line. Each has the name of its row.
    text_list operands;
    ARRAY(size_t) options_before; // For each operand, the number of options before it.
};

// Options may come before or after operands. Call arguments_deinit() even if this fails.
MUST_CHECK bool arguments_init(struct arguments *arguments, const struct command *command, int argc,
                               char **argv, struct error *err);
void arguments_deinit(struct arguments *arguments);

// The option's last value, which is "true" for a flag, or NULL if it is absent.
const char *arguments_value(const struct arguments *arguments, const char *name);

// Sets the fields of `target` that `table` names, from its defaults and then from the options.
MUST_CHECK bool arguments_store(const struct arguments *arguments,
                                const struct parameter_spec *table, void *target,
                                struct error *err);

// Each prints lines to standard error, after `subject` (a file name) unless that is NULL.
void print_warning(const char *subject, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void print_warnings(const char *subject, struct warning_list warnings);
void print_error(const char *subject, const struct error *err);
