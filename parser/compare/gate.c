#include "parser/compare/gate.h"

#include "parser/base/text.h"
#include "parser/base/units.h"

static bool parse_alpha(const char *text, double *alpha_out)
{
    return parse_real(text, "", alpha_out) && *alpha_out >= 0.001 && *alpha_out <= 0.2;
}

// NULL if the value was taken, else what it must be; empty for an unknown name.
static const char *take(struct gate *gate, const char *name, const char *value)
{
    static const char percent[] = "a percentage, such as 5";
    static const char whole[] = "a whole number, 0 or more";
    if (strcmp(name, "alpha") == 0)
        return parse_alpha(value, &gate->alpha) ? NULL : "from 0.001 to 0.2";
    if (strcmp(name, "min_time") == 0)
        return parse_duration(value, &gate->time.absolute) ? NULL : "a time, such as 20ms";
    if (strcmp(name, "min_time_ns") == 0)
        return span_to_u64(span_of(value), 10, &gate->time.absolute) ? NULL : whole;
    if (strcmp(name, "min_time_percent") == 0)
        return parse_real(value, "%", &gate->time.percent) ? NULL : percent;
    if (strcmp(name, "min_calls") == 0)
        return span_to_u64(span_of(value), 10, &gate->calls.absolute) ? NULL : whole;
    if (strcmp(name, "min_calls_percent") == 0)
        return parse_real(value, "%", &gate->calls.percent) ? NULL : percent;
    return "";
}

bool gate_set(struct gate *gate, const char *name, const char *value, struct error *err)
{
    value = value ? value : "";
    const char *wanted = take(gate, name, value);
    if (wanted && !*wanted)
        return error_set(err, ERROR_USAGE, "unknown_parameter", "There is no parameter '%.80s'.",
                         name);
    return !wanted || error_set(err, ERROR_USAGE, "bad_parameter", "%s must be %s, not '%.80s'.",
                                name, wanted, value);
}
