#include "parser/write/results_words.h"

#include "parser/write/trend_words.h"

#include <math.h>
#include <stdio.h>

const char *const metric_outcome_names[METRIC_OUTCOME_COUNT] = {
    "regressed", "improved", "untested", "unchanged", "no direction", "vanished", "new"};

struct short_text format_metric_difference(double difference, const char *unit)
{
    struct short_text text;
    (void)snprintf(text.text, sizeof text.text, "%s%.30s", difference > 0 ? "+" : "",
                   format_trend_value(difference, unit).text);
    return text;
}

struct short_text format_metric_percent(const struct metric_change *change)
{
    const double percent = metric_change_percent(change);
    struct short_text text = {"-"};
    if (fabs(percent) < 0.05)
        return (struct short_text){"0%"};
    if (fabs(percent) < 1e6)
        (void)snprintf(text.text, sizeof text.text, "%+.1f%%", percent);
    return text;
}

static const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

static const struct metric_change *first_with(const struct results_comparison *comparison,
                                              enum metric_outcome outcome)
{
    const struct metric_change *change = comparison->changes.items;
    while (change->outcome != outcome)
        change++;
    return change;
}

static void say_metric(struct prose *prose, const struct metric_change *change)
{
    prose_say_name(prose, change->key.name);
    prose_say(prose, " of ");
    prose_say_name(prose, short_benchmark_name(change->key.benchmark));
}

static void say_regression(struct prose *prose, const struct results_comparison *comparison)
{
    const struct metric_change *worst = first_with(comparison, METRIC_REGRESSED);
    const size_t others = comparison->outcome_counts[METRIC_REGRESSED] - 1;
    say_metric(prose, worst);
    prose_say(prose, " rose from %s to %s",
              format_trend_value(worst->medians[SIDE_BASE], worst->unit).text,
              format_trend_value(worst->medians[SIDE_HEAD], worst->unit).text);
    if (isfinite(metric_change_percent(worst)))
        prose_say(prose, " (%s)", format_metric_percent(worst).text);
    prose_say(prose, ", beyond the noise between runs.");
    if (others)
        prose_say(prose, "%s other metric%s got worse too.", format_count(others).text,
                  plural(others));
}

static void say_too_few_runs(struct prose *prose, const struct results_comparison *comparison)
{
    const struct metric_change *first = first_with(comparison, METRIC_UNTESTED);
    const size_t count = comparison->outcome_counts[METRIC_UNTESTED];
    prose_say(prose,
              "%s metric%s too few runs to tell a change from noise, which takes %zu a side: ",
              format_count(count).text, count == 1 ? " has" : "s have",
              results_comparison_runs_needed(comparison));
    say_metric(prose, first);
    prose_say(prose, " has %zu in the base and %zu in the head. Raise the benchmark's iterations.",
              first->sides[SIDE_BASE]->runs.count, first->sides[SIDE_HEAD]->runs.count);
}

// The base's first file of that device, or NULL.
static const struct compared_file *base_file_of(const struct results_comparison *comparison,
                                                const struct device_name *device)
{
    for (size_t i = 0; i < comparison->files[SIDE_BASE].count; i++)
        if (strcmp(comparison->files[SIDE_BASE].items[i].device.text, device->text) == 0)
            return &comparison->files[SIDE_BASE].items[i];
    return NULL;
}

static void say_device(struct prose *prose, const struct device_name *device)
{
    if (*device->text)
        prose_say_name(prose, device->text);
    else
        prose_say(prose, "an unknown device");
}

static void say_nothing_to_test(struct prose *prose, const struct results_comparison *comparison)
{
    bool shares_device = false;
    for (size_t i = 0; i < comparison->files[SIDE_HEAD].count; i++)
        shares_device |= !!base_file_of(comparison, &comparison->files[SIDE_HEAD].items[i].device);
    if (!comparison->measurements[SIDE_BASE].items.count) {
        prose_say(prose, "The base's results are also the head's, so there is nothing to compare "
                         "with. Choose the base from another build.");
    } else if (!shares_device) {
        prose_say(prose, "The base ran on ");
        say_device(prose, &comparison->files[SIDE_BASE].items[0].device);
        prose_say(prose, " and the head on ");
        say_device(prose, &comparison->files[SIDE_HEAD].items[0].device);
        prose_say(prose, ", so their numbers cannot be compared. Run both on one device.");
    } else if (comparison->outcome_counts[METRIC_NO_DIRECTION]) {
        prose_say(prose, "Of no metric on both sides is it known whether less is better. End a "
                         "metric's name in its unit, such as Ms, Ns, Count or Kb.");
    } else {
        prose_say(prose, "The base and the head have no benchmark with the same metric.");
    }
}

struct prose results_describe_verdict(const struct results_comparison *comparison)
{
    const size_t *counts = comparison->outcome_counts;
    struct prose prose = {""};
    if (comparison->verdict == VERDICT_REGRESSED)
        say_regression(&prose, comparison);
    else if (comparison->verdict == VERDICT_NO_REGRESSION)
        prose_say(&prose, "No metric is worse beyond the noise and by %g%%.",
                  comparison->query->gate.time.percent);
    else if (!counts[METRIC_UNTESTED])
        say_nothing_to_test(&prose, comparison);
    if (counts[METRIC_UNTESTED])
        say_too_few_runs(&prose, comparison);
    if (counts[METRIC_IMPROVED])
        prose_say(&prose, "%s metric%s clearly improved.",
                  format_count(counts[METRIC_IMPROVED]).text,
                  counts[METRIC_IMPROVED] == 1 ? " has" : "s have");
    return prose;
}

struct prose results_describe_scope(const struct results_comparison *comparison)
{
    const size_t tested = results_comparison_tested(comparison);
    struct prose prose = {""};
    prose_say(&prose, "The numbers are medians of the runs that the benchmarks measured.");
    if (tested > 1)
        prose_say(&prose,
                  "%s metrics were tested together, so that the noise between runs has a chance of "
                  "at most %g%% to raise an alarm on any of them.",
                  format_count(tested).text, 100 * comparison->query->gate.alpha);
    return prose;
}

// A field that only one side has is no change.
static void warn_of_conditions(struct comparison_warnings *warnings,
                               const struct results_comparison *comparison)
{
    for (size_t i = 0; i < comparison->files[SIDE_HEAD].count; i++) {
        const struct compared_file *head = &comparison->files[SIDE_HEAD].items[i];
        const struct compared_file *base = base_file_of(comparison, &head->device);
        for (size_t k = 0; base && k < CONDITION_COUNT; k++) {
            if (!*base->conditions[k] || !*head->conditions[k] ||
                strcmp(base->conditions[k], head->conditions[k]) == 0)
                continue;
            struct prose *prose = comparison_warnings_add(warnings, "different_conditions");
            prose_say(prose,
                      "The sides ran under different conditions, which may explain a change: "
                      "%s went from ",
                      k + 1 < CONDITION_COUNT
                          ? context_field_name((enum context_field)(FIRST_CONDITION + k))
                          : "the benchmarks' warnings");
            prose_say_name(prose, base->conditions[k]);
            prose_say(prose, " to ");
            prose_say_name(prose, head->conditions[k]);
            prose_say(prose, ".");
            return;
        }
    }
}

struct comparison_warnings results_warnings(const struct results_comparison *comparison)
{
    struct comparison_warnings warnings = {0};
    warn_of_conditions(&warnings, comparison);
    const size_t vanished = comparison->outcome_counts[METRIC_VANISHED];
    if (vanished &&
        (results_comparison_tested(comparison) || comparison->outcome_counts[METRIC_UNTESTED])) {
        struct prose *prose = comparison_warnings_add(&warnings, "vanished_metrics");
        prose_say(prose, "The head lacks %s metric%s of the base%s ", format_count(vanished).text,
                  plural(vanished), vanished == 1 ? ":" : ", such as");
        say_metric(prose, first_with(comparison, METRIC_VANISHED));
        prose_say(prose, ". A benchmark that fails leaves no results.");
    }
    size_t copies = 0;
    for (enum side side = 0; side < SIDE_COUNT; side++)
        for (size_t i = 0; i < comparison->files[side].count; i++)
            copies += comparison->files[side].items[i].duplicate != DUPLICATE_NONE;
    if (copies && comparison->measurements[SIDE_BASE].items.count)
        prose_say(comparison_warnings_add(&warnings, "duplicate_results"),
                  "%zu result file%s another, and %s left out.", copies,
                  copies == 1 ? " repeats" : "s repeat", copies == 1 ? "is" : "are");
    return warnings;
}

struct prose explanation_describe(const struct explanation *explanation)
{
    const struct comparison *comparison = &explanation->comparison;
    const char *kind = explanation->is_profiled ? "method trace" : "system trace";
    struct prose prose = {""};
    if (explanation->failure.kind != ERROR_NONE) {
        prose_say(&prose, "Its %ss could not be compared: ", kind);
        // The message can quote a file's name.
        char reason[sizeof explanation->failure.message];
        (void)snprintf(reason, sizeof reason, "%s", explanation->failure.message);
        for (char *backtick = reason; (backtick = strchr(backtick, '`'));)
            *backtick = '\'';
        prose_say(&prose, "`%s`", reason);
        return prose;
    }
    const size_t base_count = explanation->runs.sides[SIDE_BASE].count;
    prose_say(&prose, "%zu %s%s of the base and %zu of the head show ", base_count, kind,
              plural(base_count), explanation->runs.sides[SIDE_HEAD].count);
    prose_say(&prose, "%s",
              comparison->causes.count            ? "the cause."
              : comparison->largest_changes.count ? "these largest increases, which may be noise."
                                                  : "no cause.");
    if (comparison->needs_mappings)
        prose_say(&prose, "Their names are shrunk, so give each side its R8 mapping.");
    if (comparison->incomplete_counts[SIDE_BASE] || comparison->incomplete_counts[SIDE_HEAD])
        prose_say(&prose, "Some of them are incomplete.");
    if (runs_count_calls(&explanation->runs) &&
        (comparison->causes.count || comparison->largest_changes.count))
        prose_say(&prose, "Tracing every call inflates these times.");
    return prose;
}
