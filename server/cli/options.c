#include "server/cli/options.h"

#include "server/cli/command.h"

#include <assert.h>
#include <ctype.h>
#include <getopt.h>
#include <stdarg.h>
#include <stdio.h>

enum { MAX_OPTIONS = 64, OPERAND = 1, FIRST_LONG_OPTION = 256 };

// A command's rows, and the same in the form that getopt_long() takes.
struct option_set {
    const struct parameter_spec *rows[MAX_OPTIONS];
    size_t count;
    struct parameter_text names[MAX_OPTIONS];
    struct option long_options[MAX_OPTIONS + 1];
    char letters[2 * MAX_OPTIONS];
};

static void add_option(struct option_set *set, const struct parameter_spec *row)
{
    assert(set->count < MAX_OPTIONS);
    size_t i = set->count++;
    set->rows[i] = row;
    set->names[i] = parameter_option_name(row);
    // A query's flag can be turned off with --flag=false, as in the API.
    int flag_value = row->used_by ? optional_argument : no_argument;
    bool is_flag = row->type == PARAMETER_FLAG;
    set->long_options[i] =
        (struct option){set->names[i].text, is_flag ? flag_value : required_argument, NULL,
                        row->letter ? row->letter : FIRST_LONG_OPTION + (int)i};
    if (row->letter)
        text_join(set->letters, "", "%c%s", row->letter, is_flag ? "" : ":");
}

static void option_set_init(struct option_set *set, const struct command *command)
{
    // The '-' returns operands in order, and the ':' keeps getopt_long() from printing errors.
    *set = (struct option_set){.letters = "-:"};
    for (size_t i = 0; i < COUNT_OF(command->tables) && command->tables[i]; i++)
        for (const struct parameter_spec *row = command->tables[i]; row->name; row++)
            add_option(set, row);
    for (const struct parameter_spec *row = query_parameters; row->name; row++)
        if (command_takes(command, row))
            add_option(set, row);
}

// NULL unless `word` spells out the option that getopt_long() gave `code` for. That function also
// accepts abbreviations, but a script that used one could break whenever an option is added.
static const struct parameter_spec *find_row(const struct option_set *set, int code,
                                             struct span word)
{
    for (size_t i = 0; i < set->count; i++)
        if (set->long_options[i].val == code &&
            (span_starts_with(word, "--") ? span_equals(span_after(word, 2), set->names[i].text)
                                          : word.length == 2))
            return set->rows[i];
    return NULL;
}

// `code` is the result of getopt_long() for the argument `text`.
static bool take_option(struct arguments *arguments, const struct option_set *set, int code,
                        const char *text, struct error *err)
{
    struct span word = {text, strcspn(text, "=")}; // The value may be a secret.
    bool has_failed = code == '?' || code == ':';
    const struct parameter_spec *row = find_row(set, has_failed ? optopt : code, word);
    if (!row)
        return error_set(err, ERROR_USAGE, "unknown_option", "There is no option %.*s.",
                         (int)word.length, word.start);
    if (has_failed)
        return error_bad_option(err, "%.*s %s%s.", (int)word.length, word.start,
                                code == ':' ? "needs a value: " : "takes no value",
                                parameter_placeholder(row).text);
    const char *value = text[word.length] ? text + word.length + 1 : optarg;
    struct argument argument = {
        .name = row->name, .value = value ? value : "true", .is_option = true};
    return argument_parse(&argument, row, err) && array_push(&arguments->options, err, argument);
}

static bool take_operand(struct arguments *arguments, const struct command *command,
                         const char *text, struct error *err)
{
    if (!command->operands)
        return error_bad_option(err, "'%s' is not an option.", text);
    return array_push(&arguments->operands, err, text) &&
           array_push(&arguments->options_before, err, arguments->options.count);
}

static bool take_variable(struct arguments *arguments, const struct parameter_spec *row,
                          struct error *err)
{
    char variable[64];
    (void)snprintf(variable, sizeof variable, "ARTFLAME_%s", row->name);
    for (char *at = variable; *at; at++)
        *at = (char)(*at == '-' ? '_' : toupper(*at));
    struct argument argument = {.name = variable, .value = getenv(variable)};
    if (!argument.value || !*argument.value || arguments_value(arguments, row->name))
        return true;
    if (!argument_parse(&argument, row, err))
        return false;
    argument.name = row->name;
    argument.is_option = true;
    return (row->type == PARAMETER_FLAG && !argument.number) ||
           array_push(&arguments->options, err, argument);
}

bool arguments_init(struct arguments *arguments, const struct command *command, int argc,
                    char **argv, struct error *err)
{
    *arguments = (struct arguments){0};
    struct option_set set;
    option_set_init(&set, command);
    for (int at = optind, code;
         (code = getopt_long(argc, argv, set.letters, set.long_options, NULL)) != -1; at = optind)
        if (!(code == OPERAND ? take_operand(arguments, command, optarg, err)
                              : take_option(arguments, &set, code, argv[at], err)))
            return false;
    for (int at = optind; at < argc; at++) // Those after "--".
        if (!take_operand(arguments, command, argv[at], err))
            return false;
    for (size_t i = 0; command->reads_environment && i < set.count; i++)
        if (!take_variable(arguments, set.rows[i], err))
            return false;
    for (size_t i = 0; i < COUNT_OF(command->conflicts) && command->conflicts[i][0]; i++) {
        const char *const *pair = command->conflicts[i];
        if (arguments_value(arguments, pair[0]) && arguments_value(arguments, pair[1]))
            return error_bad_option(err, "--%s does not go with --%s.", pair[0], pair[1]);
    }
    return true;
}

void arguments_deinit(struct arguments *arguments)
{
    free(arguments->options.items);
    free(arguments->operands.items);
    free(arguments->options_before.items);
}

const char *arguments_value(const struct arguments *arguments, const char *name)
{
    const struct argument *argument = argument_find(&arguments->options, name);
    return argument ? argument->value : NULL;
}

bool arguments_store(const struct arguments *arguments, const struct parameter_spec *table,
                     void *target, struct error *err)
{
    parameters_set_defaults(table, target);
    return parameters_store(table, &arguments->options, target, err);
}

static void print_line(const char *label, const char *subject, const char *message)
{
    if (subject && strcmp(subject, "-") == 0)
        subject = "standard input";
    char line[2048];
    (void)snprintf(line, sizeof line, "%s: %.1024s%s%s", label, subject ? subject : "",
                   subject ? ": " : "", message);
    text_make_printable(line);
    (void)fprintf(stderr, "%s\n", line);
}

void print_warning(const char *subject, const char *format, ...)
{
    char message[512];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    print_line("warning", subject, message);
}

// Pages show the same messages, so the option that helps is named only here.
static const char *option_advice(const char *code)
{
    if (strcmp(code, "needs_app") == 0)
        return " Pass it with --apk.";
    return strcmp(code, "needs_mapping") == 0 ? " Pass it with --mapping." : "";
}

void print_warnings(const char *subject, struct warning_list warnings)
{
    for (size_t i = 0; i < warnings.count; i++)
        print_warning(subject, "%s%s", warnings.items[i].message,
                      option_advice(warnings.items[i].code));
}

void print_error(const char *subject, const struct error *err)
{
    char message[sizeof err->message + 32];
    (void)snprintf(message, sizeof message, "%s%s", err->message, option_advice(err->code));
    print_line("artflame", subject, message);
}
