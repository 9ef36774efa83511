#include "parser/trends/restart.h"

#include "parser/base/text.h"

#include <stdio.h>

static void add_condition(struct conditions *conditions, const char *name, const char *value)
{
    char line[300];
    (void)snprintf(line, sizeof line, "%s=%s", name, value);
    text_make_printable(line);
    text_join(conditions->text, "\n", "%s", line);
}

struct conditions conditions_of(const struct results *results, const struct benchmark *benchmark)
{
    struct conditions conditions = {0};
    for (enum context_field field = FIRST_CONDITION; field <= LAST_CONDITION; field++) {
        if (results->context[field])
            add_condition(&conditions, context_field_name(field), results->context[field]);
    }
    add_condition(&conditions, "warnings", *benchmark->warnings ? benchmark->warnings : "none");
    return conditions;
}

// The value has no `start` if the condition is not stated.
static struct span find_value(const char *conditions, struct span name)
{
    for (struct span rest = span_of(conditions ?: ""); rest.length;) {
        struct span line = span_split(&rest, '\n');
        if (spans_equal(span_split(&line, '='), name))
            return line;
    }
    return (struct span){0};
}

struct restart restart_between(const char *before, const char *after, bool ignores_cpu_lock)
{
    struct restart restart = {0};
    for (struct span rest = span_of(after ?: ""); rest.length;) {
        struct span value = span_split(&rest, '\n');
        const struct span name = span_split(&value, '=');
        const struct span earlier = find_value(before, name);
        if (!earlier.start || spans_equal(earlier, value) ||
            (ignores_cpu_lock && span_equals(name, context_field_name(CONTEXT_CPU_LOCKED))))
            continue;
        text_join(restart.text, "; ", "%.*s changed from %.*s to %.*s", (int)name.length,
                  name.start, (int)earlier.length, earlier.start, (int)value.length, value.start);
    }
    text_make_printable(restart.text); // The end may have cut a character.
    return restart;
}
