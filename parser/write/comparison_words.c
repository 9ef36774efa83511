#include "parser/write/comparison_words.h"

#include <stdarg.h>
#include <stdio.h>

const char *const measure_names[MEASURE_COUNT] = {"calls", "self", "total"};

static const char *describe_regression(const struct comparison *comparison)
{
    if (!has_time_regression(comparison))
        return "Some code is called more often in the head.";
    return has_regression(comparison, MEASURE_CALLS)
               ? "Some code is called more often in the head, and some is slower beyond the noise."
               : "Some code is slower in the head, beyond the noise between runs.";
}

__attribute__((format(printf, 2, 3))) static void say(struct sentence *sentence, const char *format,
                                                      ...)
{
    size_t used = strlen(sentence->text);
    if (used && used + 1 < sizeof sentence->text)
        sentence->text[used++] = ' ';
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(sentence->text + used, sizeof sentence->text - used, format, arguments);
    va_end(arguments);
}

static void explain_doubt(struct sentence *sentence, const struct comparison *comparison)
{
    const struct runs *runs = comparison->runs;
    const size_t *counts = comparison->incomplete_counts;
    bool looks_worse = has_regression(comparison, MEASURE_CALLS) || has_time_regression(comparison);
    size_t count = counts[SIDE_BASE] + (looks_worse ? 0 : counts[SIDE_HEAD]);
    if (looks_worse)
        say(sentence,
            "The head looks worse, but that may be because %zu %s of the base %s "
            "incomplete.",
            count, count == 1 ? "run" : "runs", count == 1 ? "is" : "are");
    else if (count)
        say(sentence, "%zu %s incomplete, which can hide a regression.", count,
            count == 1 ? "run is" : "runs are");
    else if (counts_calls(runs))
        say(sentence, "No call count rose past its floors.");
    if (count)
        say(sentence, "Record again, or choose a range that every run covers.");
    if (comparison->runs_needed)
        say(sentence,
            "Telling a change in time from noise takes %zu runs a side; the base has %zu and the "
            "head %zu.",
            comparison->runs_needed, runs->sides[SIDE_BASE].count, runs->sides[SIDE_HEAD].count);
}

struct sentence explain_verdict(const struct comparison *comparison)
{
    struct sentence sentence = {""};
    if (comparison->verdict == VERDICT_REGRESSED)
        say(&sentence, "%s", describe_regression(comparison));
    else if (has_empty_side(comparison->runs))
        say(&sentence, "One side has no time outside idle in this selection.");
    else if (comparison->verdict == VERDICT_INCONCLUSIVE)
        explain_doubt(&sentence, comparison);
    else
        say(&sentence, "No method is slower beyond the noise and by %s and %g%%%s.",
            format_duration(comparison->gate.time.absolute).text, comparison->gate.time.percent,
            counts_calls(comparison->runs) ? ", and no call count rose past its floors" : "");
    return sentence;
}

struct run_flag flag_of_run(const struct run *run)
{
    if (run->early_stop != WARNING_COUNT)
        return (struct run_flag){warning_code(run->early_stop),
                                 run->early_stop == WARNING_TRUNCATED
                                     ? "is cut off, so it may look faster than it was."
                                     : "overflowed its buffer, so it may look faster than it was."};
    if (is_empty_run(run))
        return (struct run_flag){"empty", "has no time outside idle in this selection."};
    if (run->is_repeat)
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
