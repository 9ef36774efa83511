#include "parser/write/trend_words.h"

#include "parser/base/text.h"

#include <math.h>
#include <stdio.h>

// Each unit gives way to a larger one at `factor` times itself.
static const struct {
    const char *unit;
    const char *larger;
    double factor;
} LARGER_UNITS[] = {
    {"ns", "µs", 1000}, {"µs", "ms", 1000},   {"kB", "MB", 1024},
    {"uW", "mW", 1000}, {"uWs", "mWs", 1000},
};

static struct short_text format_with_sign(const char *sign, double value, const char *unit)
{
    for (size_t i = 0; i < COUNT_OF(LARGER_UNITS); i++) {
        if (strcmp(unit, LARGER_UNITS[i].unit) == 0 && fabs(value) >= LARGER_UNITS[i].factor) {
            value /= LARGER_UNITS[i].factor;
            unit = LARGER_UNITS[i].larger;
        }
    }
    unit = strcmp(unit, "count") == 0 ? "" : unit;
    const char *space = *unit ? " " : "";
    const double size = fabs(value);
    struct short_text out;
    if (size >= 999.95 && size < 1e12)
        (void)snprintf(out.text, sizeof out.text, "%s%s%.15s%s%.8s", sign, value < 0 ? "-" : "",
                       format_count((uint64_t)llround(size)).text, space, unit);
    else // Adding 0 drops the sign of a negative zero.
        (void)snprintf(out.text, sizeof out.text, "%s%.*g%s%.8s", sign, size < 100 ? 3 : 4,
                       value + 0.0, space, unit);
    return out;
}

struct short_text format_trend_value(double value, const char *unit)
{
    return format_with_sign("", value, unit);
}

struct short_text format_step_change(const struct step *step, const char *unit)
{
    const double percent = step_change_percent(step);
    const double change = step->after - step->before;
    if (step->before <= 0 || step->after <= 0 || !(percent < 1e6))
        return format_with_sign(change > 0 ? "+" : "", change, unit);
    struct short_text out;
    (void)snprintf(out.text, sizeof out.text, "%+.*f%%", percent < 99.95, percent);
    return out;
}

const char *short_benchmark_name(const char *benchmark)
{
    // Packages are in lower case, and a test's parameters may hold dots.
    const char *name = benchmark;
    for (;;) {
        size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_");
        if (!length || name[length] != '.')
            return *name >= 'A' && *name <= 'Z' ? name : benchmark;
        name += length + 1;
    }
}

static struct trend_title join(const char *const *parts, size_t count, const char *separator)
{
    struct trend_title title = {0};
    for (size_t i = 0; i < count; i++) {
        if (parts[i] && *parts[i])
            text_join(title.text, separator, "%s", parts[i]);
    }
    text_make_printable(title.text); // The end may have cut a character.
    return title;
}

struct trend_title trend_title(const struct trend_series *series)
{
    const char *parts[] = {short_benchmark_name(series->benchmark ?: ""), series->metric};
    return join(parts, COUNT_OF(parts), " ");
}

struct trend_title trend_subtitle(const struct trend_series *series)
{
    const char *parts[] = {series->project, series->branch, series->device, series->variant};
    return join(parts, COUNT_OF(parts), ", ");
}
