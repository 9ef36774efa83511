#include "parser/base/parameter.h"

#include "parser/base/units.h"

#include <assert.h>
#include <inttypes.h>
#include <strings.h>

enum { MAX_REPEATS = 4096 };

static const struct {
    const char *placeholder;
    const char *description; // Follows "must be".
} types[] = {
    [PARAMETER_FLAG] = {"", "true or false"},
    [PARAMETER_TEXT] = {"TEXT", "text"},
    [PARAMETER_NUMBER] = {"N", "a whole number"},
    [PARAMETER_DURATION] = {"TIME", "a time with a unit, such as 20ms, 1.5s or 90d"},
    [PARAMETER_SIZE] = {"SIZE", "a size, such as 512M or 4G"},
    [PARAMETER_REAL] = {"N", "a number"},
    [PARAMETER_PERCENT] = {"PERCENT", "a percentage"},
};

const struct parameter_spec *parameter_find(const struct parameter_spec *table, const char *name,
                                            uint32_t used_by)
{
    for (; table->name; table++)
        if (table->used_by & used_by && strcmp(table->name, name) == 0)
            return table;
    return NULL;
}

struct parameter_text parameter_option_name(const struct parameter_spec *parameter)
{
    struct parameter_text name = {""};
    text_join(name.text, "", "%s", parameter->name);
    for (char *underscore = name.text; (underscore = strchr(underscore, '_'));)
        *underscore = '-';
    return name;
}

static struct parameter_text list_choices(const struct parameter_spec *parameter,
                                          const char *separator, const char *last_separator)
{
    struct parameter_text list = {""};
    for (uint64_t i = parameter->min; i <= parameter->max; i++)
        text_join(list.text, i < parameter->max ? separator : last_separator, "%s",
                  parameter->choices[i]);
    return list;
}

struct parameter_text parameter_placeholder(const struct parameter_spec *parameter)
{
    if (parameter->type == PARAMETER_CHOICE)
        return list_choices(parameter, "|", "|");
    struct parameter_text word = {""};
    text_join(word.text, "", "%s",
              parameter->placeholder ? parameter->placeholder : types[parameter->type].placeholder);
    return word;
}

static struct parameter_text describe_values(const struct parameter_spec *parameter)
{
    if (parameter->type == PARAMETER_CHOICE)
        return list_choices(parameter, ", ", " or ");
    struct parameter_text values = {""};
    if (parameter->type == PARAMETER_SIZE && parameter->max) {
        text_join(values.text, "", "a size from %" PRIu64 "K to %" PRIu64 "M", parameter->min >> 10,
                  parameter->max >> 20);
        return values;
    }
    text_join(values.text, "", "%s", types[parameter->type].description);
    if (parameter->real_max > 0)
        text_join(values.text, " ", "from %g to %g", parameter->real_min, parameter->real_max);
    else if (parameter->max)
        text_join(values.text, " ", "from %" PRIu64 " to %" PRIu64, parameter->min, parameter->max);
    else if (parameter->min)
        text_join(values.text, ", ", "and more than 0");
    return values;
}

static struct parameter_text spell_name(const struct argument *argument)
{
    struct parameter_text name = {""};
    text_join(name.text, "", "%s%s", argument->is_option ? "--" : "",
              argument->is_option ? parameter_option_name(argument->parameter).text
                                  : argument->name);
    return name;
}

bool argument_refuse(const struct argument *argument, const char *wanted, struct error *err)
{
    return error_set(err, ERROR_USAGE, "bad_parameter", "%s must be %s, not '%.80s'.",
                     spell_name(argument).text, wanted, argument->value);
}

bool argument_check_repeats(const struct argument *argument, size_t stored_count, size_t max,
                            struct error *err)
{
    return stored_count < max ||
           error_set(err, ERROR_USAGE, "bad_parameter", "%s can be repeated at most %zu times.",
                     spell_name(argument).text, max);
}

static bool parse_flag(const char *text, uint64_t *number_out)
{
    static const char *const words[] = {"false", "true", "0", "1", "no", "yes"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (strcasecmp(text, words[i]) == 0) {
            *number_out = i % 2;
            return true;
        }
    }
    return false;
}

static bool parse_choice(const char *text, const struct parameter_spec *parameter,
                         uint64_t *index_out)
{
    for (*index_out = parameter->min; *index_out <= parameter->max; ++*index_out)
        if (strcmp(text, parameter->choices[*index_out]) == 0)
            return true;
    return false;
}

static bool parse_value(struct argument *argument)
{
    const char *text = argument->value;
    switch (argument->parameter->type) {
    case PARAMETER_FLAG:
        return parse_flag(text, &argument->number);
    case PARAMETER_CHOICE:
        return parse_choice(text, argument->parameter, &argument->number);
    case PARAMETER_NUMBER:
        return span_to_u64(span_of(text), 10, &argument->number);
    case PARAMETER_DURATION:
        return parse_duration(text, &argument->number);
    case PARAMETER_SIZE:
        return parse_size(text, &argument->number);
    case PARAMETER_REAL:
        return parse_real(text, "", &argument->real);
    case PARAMETER_PERCENT:
        return parse_real(text, "%", &argument->real);
    case PARAMETER_TEXT:
        break;
    }
    return true;
}

static bool is_in_range(const struct argument *argument)
{
    const struct parameter_spec *row = argument->parameter;
    if (row->real_max > 0)
        return argument->real >= row->real_min && argument->real <= row->real_max;
    return argument->number >= row->min && (!row->max || argument->number <= row->max);
}

bool argument_parse(struct argument *argument, const struct parameter_spec *parameter,
                    struct error *err)
{
    argument->parameter = parameter;
    // A report may repeat its parameters in JSON. Other options, such as paths, can be any bytes.
    if (parameter->used_by && !text_is_utf8(span_of(argument->value)))
        return argument_refuse(argument, "UTF-8 text", err);
    return (parse_value(argument) && is_in_range(argument)) ||
           argument_refuse(argument, describe_values(parameter).text, err);
}

bool argument_parse_part(const struct argument *argument, struct span part,
                         struct parameter_spec type, uint64_t *number_out, struct error *err)
{
    struct parameter_text value = {""};
    text_join(value.text, "", "%.*s", (int)part.length, part.start);
    struct argument parsed = *argument;
    parsed.value = value.text;
    type.name = argument->parameter->name;
    bool is_valid = argument_parse(&parsed, &type, err);
    *number_out = parsed.number;
    return is_valid;
}

const struct argument *argument_find(const argument_list *arguments, const char *name)
{
    for (size_t i = arguments->count; i--;)
        if (strcmp(arguments->items[i].name, name) == 0)
            return &arguments->items[i];
    return NULL;
}

static bool store_text(const struct argument *argument, void *field, struct error *err)
{
    if (!argument->parameter->is_repeatable) {
        *(const char **)field = *argument->value ? argument->value : NULL;
        return true;
    }
    text_list *list = field;
    return argument_check_repeats(argument, list->count, MAX_REPEATS, err) &&
           array_push(list, err, argument->value);
}

bool argument_store(const struct argument *argument, void *target, struct error *err)
{
    const struct parameter_spec *row = argument->parameter;
    void *field = (char *)target + row->field_offset;
    if (row->store)
        return row->store(argument, field, err);
    if (row->type == PARAMETER_TEXT)
        return store_text(argument, field, err);
    if (row->type == PARAMETER_FLAG)
        *(bool *)field = argument->number;
    else if (row->type == PARAMETER_REAL || row->type == PARAMETER_PERCENT)
        *(double *)field = argument->real;
    else if (row->field_bytes == sizeof(uint32_t))
        *(uint32_t *)field = (uint32_t)argument->number;
    else
        *(uint64_t *)field = argument->number;
    return true;
}

void parameters_set_defaults(const struct parameter_spec *table, void *target)
{
    for (; table->name; table++) {
        struct argument argument = {.name = table->name, .value = table->default_text};
        struct error err;
        bool is_valid =
            !argument.value || !table->field_bytes ||
            (argument_parse(&argument, table, &err) && argument_store(&argument, target, &err));
        assert(is_valid);
        (void)is_valid;
    }
}

bool parameters_store(const struct parameter_spec *table, const argument_list *arguments,
                      void *target, struct error *err)
{
    for (size_t i = 0; i < arguments->count; i++)
        for (const struct parameter_spec *row = table; row->name; row++)
            if (row == arguments->items[i].parameter && row->field_bytes &&
                !argument_store(&arguments->items[i], target, err))
                return false;
    return true;
}
