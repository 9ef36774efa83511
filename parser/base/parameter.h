// Named values that users set: API parameters, command-line options and the server's limits.
//
// Each is declared once, as a row of a table. The parser, the defaults, `--help` and the OpenAPI
// document all work from those rows.
#pragma once
#include "parser/base/memory.h"
#include "parser/base/text.h"

enum parameter_type {
    PARAMETER_FLAG,
    PARAMETER_TEXT,
    PARAMETER_CHOICE,   // One of the words `choices[min]` to `choices[max]`.
    PARAMETER_NUMBER,   // A whole number.
    PARAMETER_DURATION, // With a unit, as in "1.5s". Its number is nanoseconds.
    PARAMETER_SIZE,     // As in "512M". Its number is bytes.
    PARAMETER_REAL,
    PARAMETER_PERCENT, // A real number that may end in '%'.
};

struct argument;

struct parameter_spec {
    const char *name; // NULL ends a table. As an option, it has dashes for its underscores.
    enum parameter_type type;
    const char *placeholder;  // What `--help` calls the value, if not the type's usual word.
    const char *help;         // Whole sentences, for `--help` and OpenAPI.
    const char *default_text; // As a user would write it; NULL for none.

    // The range of a number, a duration, a size or a choice. A `max` of 0 means no limit.
    uint64_t min;
    uint64_t max;
    const char *const *choices;
    double real_min; // The same for the two real types.
    double real_max;

    // A bit for each report or route that takes it. Two rows can share a name if they share no bit.
    uint32_t used_by;
    bool is_repeatable;
    bool is_required; // In the API.
    bool is_api_only; // It is not an option of the commands.
    char letter;      // The option's short form, or 0.

    // Where parameters_store() puts the value; see PARAMETER_FIELD(). A field is a bool, a double,
    // a `const char *`, a text_list if the text is repeatable, or an integer of 4 or 8 bytes.
    size_t field_offset;
    size_t field_bytes;
    // Replaces the plain assignment, for a value that needs more parsing or another check.
    bool (*store)(const struct argument *argument, void *field, struct error *err);
};

#define PARAMETER_FIELD(target_type, member)                                                       \
    .field_offset = offsetof(target_type, member),                                                 \
    .field_bytes = sizeof(__typeof__(((target_type *)NULL)->member))

// The type and the range of a choice among the words of an array, from its index `first` on.
#define PARAMETER_CHOICES(words, first)                                                            \
    .type = PARAMETER_CHOICE, .choices = (words), .min = (first), .max = COUNT_OF(words) - 1

// The value that a user gave for a parameter. It borrows its text.
struct argument {
    const char *name;
    const char *value;
    bool is_option; // Messages call it --some-name instead of some_name.

    // Set by argument_parse().
    const struct parameter_spec *parameter;
    uint64_t number; // 1 or 0 for a flag, and the index for a choice.
    double real;
};

typedef ARRAY(struct argument) argument_list;

// The first row with this name that has one of the bits `used_by`, or NULL.
const struct parameter_spec *parameter_find(const struct parameter_spec *table, const char *name,
                                            uint32_t used_by);

struct parameter_text {
    char text[400];
};

struct parameter_text parameter_option_name(const struct parameter_spec *parameter); // "hide-idle"
struct parameter_text parameter_placeholder(const struct parameter_spec *parameter); // "wall|cpu"

// Checks the argument's value against the row's type and range. Fails with ERROR_USAGE.
MUST_CHECK bool argument_parse(struct argument *argument, const struct parameter_spec *parameter,
                               struct error *err);

// Fills `err` with "NAME must be `wanted`, not 'VALUE'." and returns false.
bool argument_refuse(const struct argument *argument, const char *wanted, struct error *err);

// For a `store` function: fails if `max` values are stored already.
MUST_CHECK bool argument_check_repeats(const struct argument *argument, size_t stored_count,
                                       size_t max, struct error *err);

// For a `store` function: parses a part of the value as if the row were `type`.
MUST_CHECK bool argument_parse_part(const struct argument *argument, struct span part,
                                    struct parameter_spec type, uint64_t *number_out,
                                    struct error *err);

// The last argument with this name, or NULL.
const struct argument *argument_find(const argument_list *arguments, const char *name);

// Puts a parsed argument into its field of `target`.
MUST_CHECK bool argument_store(const struct argument *argument, void *target, struct error *err);

// Sets the fields of `target` whose rows have a default.
void parameters_set_defaults(const struct parameter_spec *table, void *target);

// Stores, in order, those of the parsed arguments whose rows are in `table` and have a field.
MUST_CHECK bool parameters_store(const struct parameter_spec *table, const argument_list *arguments,
                                 void *target, struct error *err);
