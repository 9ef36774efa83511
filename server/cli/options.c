#include "server/cli/options.h"

#include "parser/base/text.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <strings.h>

enum { HELP_COLUMN = 29 };

static void print_option_help(const struct option_spec *option)
{
    int column = option->letter ? printf("  -%c, --%s", option->letter, option->name)
                                : printf("      --%s", option->name);
    if (option->value)
        column += printf(" %s", option->value);
    if (column + 2 > HELP_COLUMN) {
        putchar('\n');
        column = 0;
    }
    for (struct span rest = span_of(option->help); rest.length; column = 0) {
        struct span line = span_split(&rest, '\n');
        printf("%*s%.*s\n", HELP_COLUMN - column, "", (int)line.length, line.start);
    }
}

static void print_help(const struct command_spec *command)
{
    printf("Usage: artflame %s%s%s [OPTIONS]\n\n%s\n", command->name, command->operands ? " " : "",
           command->operands ? command->operands : "", command->summary);
    for (size_t i = 0; i < COUNT_OF(command->tables) && command->tables[i]; i++) {
        putchar('\n');
        for (const struct option_spec *option = command->tables[i]; option->name; option++)
            print_option_help(option);
    }
    if (command->reads_environment)
        puts(
            "\nEach option can also be set in the environment: --some-name as ARTFLAME_SOME_NAME.");
    puts("\nExamples:");
    for (struct span rest = span_of(command->examples); rest.length;) {
        struct span line = span_split(&rest, '\n');
        printf("  %.*s\n", (int)line.length, line.start);
    }
}

// `word` is an argument that starts with a dash, up to any '='.
static const struct option_spec *find_option(const struct command_spec *command, struct span word)
{
    bool is_long = word.length > 2 && word.start[1] == '-';
    for (size_t i = 0; i < COUNT_OF(command->tables) && command->tables[i]; i++)
        for (const struct option_spec *option = command->tables[i]; option->name; option++)
            if (is_long ? span_equals(span_after(word, 2), option->name)
                        : word.length == 2 && word.start[1] == option->letter)
                return option;
    return NULL;
}

// Takes the option at `argv[*at]` and its value, and leaves `*at` on the last word taken.
static bool take_option(struct arguments *arguments, const struct command_spec *command,
                        char **argv, int *at, struct error *err)
{
    const char *equals = strchr(argv[*at], '=');
    struct span word = {argv[*at], strcspn(argv[*at], "=")};
    const struct option_spec *option = find_option(command, word);
    if (!option)
        return error_set(err, ERROR_USAGE, "unknown_option", "There is no option %.*s.",
                         (int)word.length, word.start);
    if (!option->value && equals)
        return error_set(err, ERROR_USAGE, "bad_option", "--%s takes no value.", option->name);
    const char *value = !option->value ? "true" : equals ? equals + 1 : argv[++*at];
    if (!value)
        return error_set(err, ERROR_USAGE, "bad_option", "--%s needs a value: --%s %s.",
                         option->name, option->name, option->value);
    return array_push(&arguments->options, err,
                      (struct given_option){option->name, value, arguments->operands.count});
}

static bool is_one_of(const char *value, const char *a, const char *b, const char *c)
{
    return strcasecmp(value, a) == 0 || strcasecmp(value, b) == 0 || strcasecmp(value, c) == 0;
}

static bool take_variable(struct arguments *arguments, const struct option_spec *option,
                          struct error *err)
{
    char variable[64];
    (void)snprintf(variable, sizeof variable, "ARTFLAME_%s", option->name);
    for (char *at = variable; *at; at++)
        *at = (char)(*at == '-' ? '_' : toupper(*at));
    const char *value = getenv(variable);
    if (!value || !*value || arguments_value(arguments, option->name))
        return true;
    if (!option->value) {
        if (is_one_of(value, "0", "false", "no"))
            return true;
        if (!is_one_of(value, "1", "true", "yes"))
            return error_set(err, ERROR_USAGE, "bad_option", "%s must be true or false.", variable);
        value = "true";
    }
    return array_push(&arguments->options, err, (struct given_option){option->name, value, 0});
}

static bool take_environment(struct arguments *arguments, const struct command_spec *command,
                             struct error *err)
{
    for (size_t i = 0; i < COUNT_OF(command->tables) && command->tables[i]; i++)
        for (const struct option_spec *option = command->tables[i]; option->name; option++)
            if (!take_variable(arguments, option, err))
                return false;
    return true;
}

static bool take_words(struct arguments *arguments, const struct command_spec *command, int argc,
                       char **argv, struct error *err)
{
    bool options_ended = false;
    for (int at = 1; at < argc; at++) {
        const char *word = argv[at];
        if (!options_ended && strcmp(word, "--") == 0) {
            options_ended = true;
        } else if (!options_ended && word[0] == '-' && word[1]) {
            if (!take_option(arguments, command, argv, &at, err))
                return false;
        } else if (!command->operands) {
            return error_set(err, ERROR_USAGE, "bad_option", "'%s' is not an option.", word);
        } else if (!array_push(&arguments->operands, err, word)) {
            return false;
        }
    }
    return !command->reads_environment || take_environment(arguments, command, err);
}

static bool asks_for_help(int argc, char **argv)
{
    for (int at = 1; at < argc && strcmp(argv[at], "--") != 0; at++)
        if (strcmp(argv[at], "--help") == 0 || strcmp(argv[at], "-h") == 0)
            return true;
    return false;
}

bool arguments_init(struct arguments *arguments, const struct command_spec *command, int argc,
                    char **argv, enum exit_status *status_out)
{
    *arguments = (struct arguments){0};
    if (asks_for_help(argc, argv)) {
        print_help(command);
        *status_out = STATUS_DONE;
        return false;
    }
    struct error err;
    if (take_words(arguments, command, argc, argv, &err))
        return true;
    *status_out = report_failure(command->name, NULL, &err);
    return false;
}

void arguments_deinit(struct arguments *arguments)
{
    free(arguments->options.items);
    free(arguments->operands.items);
}

const char *arguments_value(const struct arguments *arguments, const char *name)
{
    for (size_t i = arguments->options.count; i--;)
        if (strcmp(arguments->options.items[i].name, name) == 0)
            return arguments->options.items[i].value;
    return NULL;
}

bool check_not_both(const struct arguments *arguments, const char *name, const char *other_name,
                    struct error *err)
{
    return !arguments_value(arguments, name) || !arguments_value(arguments, other_name) ||
           error_set(err, ERROR_USAGE, "bad_option", "--%s does not go with --%s.", name,
                     other_name);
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

enum exit_status report_failure(const char *command_name, const char *subject,
                                const struct error *err)
{
    print_line("artflame", err->kind == ERROR_USAGE ? NULL : subject, err->message);
    if (err->kind != ERROR_USAGE)
        return STATUS_FAILED;
    (void)fprintf(stderr, "See 'artflame %s --help'.\n", command_name);
    return STATUS_USAGE;
}
