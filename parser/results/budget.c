#include "parser/results/budget.h"

#include "parser/base/units.h"
#include "parser/results/metric_names.h"

#include <stdio.h>

struct budget_unit {
    const char *name;
    const char *base; // Units with the same base can be converted.
    double factor;
};

// The micro sign and the Greek letter look alike. Memory is counted as the charts show it.
static const struct budget_unit units[] = {
    {"ns", "ns", 1},        {"us", "ns", 1e3},  {"\u00b5s", "ns", 1e3},
    {"\u03bcs", "ns", 1e3}, {"ms", "ns", 1e6},  {"s", "ns", 1e9},
    {"kB", "kB", 1},        {"MB", "kB", 1024}, {"GB", "kB", 1024 * 1024},
};

static const struct budget_unit *unit_named(struct span name)
{
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (span_equals_any_case(name, units[i].name))
            return &units[i];
    return NULL;
}

static const struct budget_unit *unit_of_metric(const char *metric)
{
    return unit_named(span_of(metric_traits_of(metric).unit));
}

static bool parse_max(struct span text, struct budget *budget)
{
    const bool is_negative = span_starts_with(text, "-");
    text = span_after(text, is_negative);
    const size_t length = strspn(text.start, "0123456789.");
    const struct span unit = span_trim(span_after(text, length));
    struct short_text digits;
    (void)snprintf(digits.text, sizeof digits.text, "%.*s", (int)length, text.start);
    budget->unit = unit_named(unit);
    if (length >= sizeof digits.text || !parse_real(digits.text, "", &budget->max))
        return false;
    budget->max = is_negative ? 0 - budget->max : budget->max;
    return !unit.length || budget->unit;
}

bool budget_parse(const char *text, struct budget *budget_out, struct error *err)
{
    const char *equals = strrchr(text, '=');
    struct span subject = {text, equals ? (size_t)(equals - text) : 0};
    subject.length -= span_ends_with(subject, "<"); // "<=" means the same.
    subject = span_trim(subject);
    struct budget budget = {0};
    if (!equals || !subject.length || subject.length >= sizeof budget.subject)
        return error_set(err, ERROR_USAGE, "bad_budget",
                         "A budget must be [BENCHMARK:]METRIC=MAX, such as "
                         "timeToInitialDisplayMs=500 or timeNs=1.5ms, not '%.200s'.",
                         text);
    if (!parse_max(span_trim(span_of(equals + 1)), &budget))
        return error_set(err, ERROR_USAGE, "bad_budget",
                         "In a budget's METRIC=MAX, MAX must be a number such as 1500 or 1.5, "
                         "perhaps with ns, us, ms, s, kB, MB or GB, not '%.200s'.",
                         equals + 1);
    memcpy(budget.subject, subject.start, subject.length);
    *budget_out = budget;
    return true;
}

// If `text` ends with `name` in any case, cuts that off.
static bool take_ending(struct span *text, struct span name)
{
    if (name.length > text->length ||
        strncasecmp(text->start + text->length - name.length, name.start, name.length) != 0)
        return false;
    text->length -= name.length;
    return true;
}

// Parameters can hold dots, so only a dot before them parts a package, a class and a test.
static bool names_benchmark(struct span wanted, const char *benchmark)
{
    const size_t without_parameters = strcspn(benchmark, "[");
    const size_t lengths[] = {strlen(benchmark), without_parameters};
    for (size_t i = 0; wanted.length && i < COUNT_OF(lengths); i++) {
        struct span rest = {benchmark, lengths[i]};
        if (take_ending(&rest, wanted) && rest.length <= without_parameters &&
            (!rest.length || span_ends_with(rest, ".")))
            return true;
    }
    return false;
}

static bool names_metric(const struct budget *budget, const char *benchmark, const char *metric)
{
    struct span rest = span_of(budget->subject);
    if (!take_ending(&rest, span_of(metric)))
        return false;
    rest = span_trim(rest);
    return !rest.length ||
           (take_ending(&rest, span_of(":")) && names_benchmark(span_trim(rest), benchmark));
}

// A profiler makes work slower, but cannot make it appear. So a limit of 0 holds under it too.
bool budget_matches(const struct budget *budget, const char *benchmark, const char *metric)
{
    const struct budget_unit *unit = unit_of_metric(metric);
    if (budget->unit && (!unit || strcmp(unit->base, budget->unit->base) != 0))
        return false;
    return names_metric(budget, benchmark, metric) ||
           (budget->max >= 0 && budget->max <= 0 && text_starts_with(metric, PROFILED_PREFIX) &&
            names_metric(budget, benchmark, metric + strlen(PROFILED_PREFIX)));
}

double budget_max_of(const struct budget *budget, const char *metric)
{
    const struct budget_unit *unit = unit_of_metric(metric);
    return budget->unit && unit ? budget->max * budget->unit->factor / unit->factor : budget->max;
}

// The message lists what the user may have meant: the benchmarks that have the metric, or else all
// metrics.
static bool error_no_metric(const struct budget *budget, const struct measurements *list,
                            struct error *err)
{
    CLEANUP(string_set_deinit) struct string_set seen = {0};
    enum { METRICS, BENCHMARKS };
    char names[2][230] = {"", ""};
    for (size_t i = 0; i < list->items.count; i++) {
        const struct measurement_key key = measurements_key(list, &list->items.items[i]);
        if (names_metric(budget, key.benchmark, key.name))
            return error_set(err, ERROR_NO_MATCH, "no_such_metric",
                             "The budget for '%.200s' has a unit that does not fit that metric.",
                             budget->subject);
        struct span rest = span_of(budget->subject);
        const bool has_metric = take_ending(&rest, span_of(key.name)) &&
                                span_ends_with(span_trim(rest), ":") && *key.benchmark;
        const char *name = has_metric ? key.benchmark : key.name;
        const size_t seen_count = seen.starts.count;
        if (string_set_add(&seen, span_of(name), err) == NO_INDEX)
            return false;
        char *text = names[has_metric];
        if (seen.starts.count > seen_count && !text_ends_with(text, "…"))
            text_join_within(text, sizeof *names, ", ", "%s",
                             strlen(text) + strlen(name) + 8 < sizeof *names ? name : "…");
    }
    const bool has_metric = *names[BENCHMARKS];
    return error_set(err, ERROR_NO_MATCH, "no_such_metric",
                     "The budget for '%.90s' matches no metric. %s: %s", budget->subject,
                     has_metric ? "These benchmarks have it" : "There are", names[has_metric]);
}

bool budget_check_all(const struct budget *budget, const struct measurements *list,
                      budget_checks *checks, struct error *err)
{
    const size_t count_before = checks->count;
    for (size_t i = 0; i < list->items.count; i++) {
        const struct measurement_key key = measurements_key(list, &list->items.items[i]);
        if (!budget_matches(budget, key.benchmark, key.name))
            continue;
        struct budget_check check = {&list->items.items[i], .max = budget_max_of(budget, key.name)};
        if (!measurement_median(check.measurement, &check.median, err))
            return false;
        check.is_exceeded = exceeds_limit(check.median, check.max);
        if (!array_push(checks, err, check))
            return false;
    }
    return checks->count > count_before || error_no_metric(budget, list, err);
}
