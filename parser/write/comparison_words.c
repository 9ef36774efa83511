#include "parser/write/comparison_words.h"

#include <stdio.h>

const char *const measure_names[MEASURE_COUNT] = {"calls", "self", "total"};

static bool any_regressed(const struct comparison *comparison, enum measure measure)
{
    for (size_t method = 0; method < comparison->runs->methods.count; method++)
        if (has_outcome(&comparison->methods[method], measure, OUTCOME_REGRESSED))
            return true;
    return false;
}

static const char *describe_regression(const struct comparison *comparison)
{
    if (!any_regressed(comparison, MEASURE_SELF) && !any_regressed(comparison, MEASURE_TOTAL))
        return "Some code is called more often in the head.";
    return any_regressed(comparison, MEASURE_CALLS)
               ? "Some code is called more often in the head, and some is slower beyond the noise."
               : "Some code is slower in the head, beyond the noise between runs.";
}

struct sentence explain_verdict(const struct comparison *comparison)
{
    const struct runs *runs = comparison->runs;
    struct sentence sentence;
    char *text = sentence.text;
    const size_t size = sizeof sentence.text;
    if (comparison->verdict == VERDICT_REGRESSED)
        (void)snprintf(text, size, "%s", describe_regression(comparison));
    else if (has_empty_side(runs))
        (void)snprintf(text, size, "One side has no time outside idle in this selection.");
    else if (comparison->verdict == VERDICT_INCONCLUSIVE)
        (void)snprintf(text, size,
                       "%sTelling a change in time from noise takes %zu runs a side; the base has "
                       "%zu and the head %zu.",
                       counts_calls(runs) ? "No call count rose past its floors. " : "",
                       comparison->runs_needed, runs->sides[SIDE_BASE].count,
                       runs->sides[SIDE_HEAD].count);
    else
        (void)snprintf(text, size, "No method is slower beyond the noise and by %s and %g%%%s.",
                       format_duration(comparison->gate.time.absolute).text,
                       comparison->gate.time.percent,
                       counts_calls(runs) ? ", and no call count rose past its floors" : "");
    return sentence;
}

static bool are_alike(const struct run *a, const struct run *b)
{
    for (uint32_t method = 0; method < max_u64(a->method_count, b->method_count); method++)
        if (run_value(a, method, MEASURE_TOTAL) != run_value(b, method, MEASURE_TOTAL))
            return false;
    return true;
}

struct run_flag flag_of_run(const struct runs *runs, enum side side, size_t number)
{
    const struct run *run = &runs->sides[side].items[number];
    if (run->warning)
        return (struct run_flag){run->warning,
                                 strcmp(run->warning, warning_code(WARNING_TRUNCATED)) == 0
                                     ? "is cut off, so it may look faster than it was."
                                     : "overflowed its buffer, so it may look faster than it was."};
    if (!run_value(run, WHOLE, MEASURE_TOTAL))
        return (struct run_flag){"empty", "has no time outside idle in this selection."};
    for (size_t i = 0; i < number; i++)
        if (are_alike(run, &runs->sides[side].items[i]))
            return (struct run_flag){"repeated", "repeats an earlier run, which hides the noise."};
    return (struct run_flag){0};
}

struct short_text format_value(enum measure measure, uint64_t value)
{
    return measure == MEASURE_CALLS ? format_count(value) : format_duration(value);
}

struct short_text format_signed(enum measure measure, int64_t change)
{
    struct short_text text;
    (void)snprintf(text.text, sizeof text.text, "%s%.30s",
                   change > 0 ? "+"
                   : change   ? "-"
                              : "",
                   format_value(measure, (uint64_t)llabs(change)).text);
    return text;
}

struct short_text format_percent_change(const struct change *change)
{
    struct short_text text = {"0%"};
    if (change_of(change) && !change->medians[SIDE_BASE])
        return (struct short_text){"new"};
    if (change_of(change))
        (void)snprintf(text.text, sizeof text.text, "%+.1f%%",
                       100 * (double)change_of(change) / (double)change->medians[SIDE_BASE]);
    return text;
}
