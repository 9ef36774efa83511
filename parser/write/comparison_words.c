#include "parser/write/comparison_words.h"

#include <stdio.h>

const char *const verdict_names[] = {"no regression", "regressed", "inconclusive"};
const char *const verdict_titles[] = {"No regression", "Regressed", "Inconclusive"};
const char *const outcome_names[] = {"untested", "unchanged", "moved", "improved", "regressed"};
const char *const measure_names[MEASURE_COUNT] = {"calls", "self", "total"};

static const char *const timing_titles[FIRST_METHOD] = {
    [LAUNCH] = "The launch",
    [FULL_DISPLAY] = "The time to full display",
    [FRAME_P50] = "The median frame",
    [FRAME_P90] = "The frames' 90th percentile",
    [FRAME_P99] = "The frames' 99th percentile",
    [OVERRUN_P95] = "The overruns' 95th percentile",
};

// The timings that agree with the verdict lead, and so does a selected launch. Of those that have
// not changed, only the launch and one about the frames are worth a sentence.
static void say_timings(struct prose *prose, const struct comparison *comparison, bool are_leading)
{
    const enum outcome leading =
        comparison->verdict == VERDICT_REGRESSED ? OUTCOME_REGRESSED : OUTCOME_IMPROVED;
    for (uint32_t timing = LAUNCH; timing < FIRST_METHOD; timing++) {
        const struct change *change = changes_timing(&comparison->changes, timing);
        const bool leads = change->outcome == leading ||
                           (timing == LAUNCH && comparison->query->range == RANGE_STARTUP);
        const bool has_changed = change->outcome >= OUTCOME_IMPROVED;
        if (leads == are_leading && runs_have_timing(comparison->runs, timing) &&
            (has_changed || timing == LAUNCH || timing == FRAME_P90))
            prose_say(prose, "%s %s %s.", timing_titles[timing],
                      change->outcome == OUTCOME_REGRESSED ? "got longer,"
                      : has_changed                        ? "got shorter,"
                                                           : "went",
                      format_from_to(MEASURE_TOTAL, change).text);
    }
}

static const char *frame_noun(const struct runs *runs)
{
    return runs_have_sections(runs) ? "section" : "method";
}

static bool is_new_method(const struct comparison *comparison, uint32_t method)
{
    return !comparison->runs->methods.items[method].runs[SIDE_BASE];
}

static void say_regression(struct prose *prose, const struct comparison *comparison)
{
    const struct changes *changes = &comparison->changes;
    bool has_new_code = false;
    bool has_more_calls = false;
    for (uint32_t method = 0; method < comparison->runs->methods.count; method++)
        if (changes->methods[method].of[MEASURE_CALLS].outcome == OUTCOME_REGRESSED)
            *(is_new_method(comparison, method) ? &has_new_code : &has_more_calls) = true;
    const bool is_slower = changes_include_time(changes, OUTCOME_REGRESSED);
    if (has_new_code)
        prose_say(prose, "New code in the head adds time.");
    if (has_more_calls)
        prose_say(prose, "Some code is called more often in the head.");
    if (is_slower)
        prose_say(prose, "Some code is slower in the head, beyond the noise between runs.");
    if (!has_new_code && !has_more_calls && !is_slower)
        prose_say(prose,
                  "No %s in the selection explains that, so the %s may be waiting for "
                  "something. Compare all threads to look for it.",
                  frame_noun(comparison->runs),
                  changes_timing(changes, LAUNCH)->outcome == OUTCOME_REGRESSED ? "launch" : "app");
}

static void say_incomplete_runs(struct prose *prose, const struct comparison *comparison)
{
    const struct changes *changes = &comparison->changes;
    const size_t *counts = comparison->incomplete_counts;
    const bool looks_worse =
        changes_include(changes, MEASURE_CALLS, OUTCOME_REGRESSED) || changes_are_slower(changes);
    const size_t count = counts[SIDE_BASE] + (looks_worse ? 0 : counts[SIDE_HEAD]);
    if (looks_worse)
        prose_say(prose,
                  "The head looks worse, but that may be because %zu %s of the base %s incomplete.",
                  count, count == 1 ? "run" : "runs", count == 1 ? "is" : "are");
    else
        prose_say(prose, "%zu %s incomplete, which can hide a regression.", count,
                  count == 1 ? "run is" : "runs are");
    prose_say(prose, "Record again, or choose a range that every run covers.");
}

static void say_doubts(struct prose *prose, const struct comparison *comparison)
{
    const struct runs *runs = comparison->runs;
    const size_t left_out = runs->left_out[SIDE_BASE].count + runs->left_out[SIDE_HEAD].count;
    const size_t unusable =
        runs_count_unusable(runs, SIDE_BASE) + runs_count_unusable(runs, SIDE_HEAD);
    if (comparison->lacks_runs)
        prose_say(prose, "%s %s left out, which can hide a regression.",
                  format_count(unusable).text, unusable == 1 ? "run was" : "runs were");
    if (comparison_has_incomplete_side(comparison, SIDE_BASE) ||
        comparison_has_incomplete_side(comparison, SIDE_HEAD))
        say_incomplete_runs(prose, comparison);
    else if (comparison->has_unfinished_launches)
        prose_say(prose,
                  "Most of the head's recordings end before their launch does, which can hide a "
                  "longer launch. Record for longer.");
    else if (runs_count_calls(runs) && !comparison->needs_mappings)
        prose_say(prose, "No call count rose past its floors.");
    if (comparison->needs_mappings)
        prose_say(prose,
                  "Methods with shrunk names seem to have changed, but such names differ from "
                  "build to build. Give each side its R8 mapping.");
    if (comparison->runs_needed)
        prose_say(
            prose,
            "Telling a change in time from noise takes %zu runs a side; the base has %zu and the "
            "head %zu%s.",
            comparison->runs_needed, runs->sides[SIDE_BASE].count, runs->sides[SIDE_HEAD].count,
            unusable   ? ", without those that were left out"
            : left_out ? ", without duplicates"
                       : "");
}

struct prose comparison_describe_verdict(const struct comparison *comparison)
{
    const struct runs *runs = comparison->runs;
    const struct changes *changes = &comparison->changes;
    if (comparison->has_no_own_base)
        return (struct prose){
            "Every run of the base is also a run of the head, so there is "
            "nothing to compare with. Choose the base's runs from another build."};
    struct prose prose = {""};
    say_timings(&prose, comparison, true);
    if (comparison->verdict == VERDICT_REGRESSED)
        say_regression(&prose, comparison);
    else if (runs_have_empty_side(runs))
        prose_say(&prose, "One side has no time outside idle in this selection.");
    else if (comparison->verdict == VERDICT_INCONCLUSIVE)
        say_doubts(&prose, comparison);
    else
        prose_say(&prose, "No %s is slower beyond the noise and by %s and %g%%%s.",
                  frame_noun(runs), format_duration(changes->gate.time.absolute).text,
                  changes->gate.time.percent,
                  runs_count_calls(runs) ? ", and no call count rose past its floors" : "");
    if (comparison->improvements.count)
        prose_say(&prose, "Some code has clearly improved: it %s in the head.",
                  comparison->improvements.items[comparison->improvements.count - 1].measure ==
                          MEASURE_CALLS
                      ? "is called less often"
                      : "is faster");
    say_timings(&prose, comparison, false);
    return prose;
}

static void say_threads(struct prose *prose, const struct query *query)
{
    const size_t count = query->threads.count;
    const char *first = count ? query->threads.items[0] : "main";
    if (count > 1) {
        prose_say(prose, "%zu chosen threads", count);
    } else if (strcmp(first, "main") == 0 || strcmp(first, "all") == 0) {
        prose_say(prose, *first == 'm' ? "the main thread" : "all threads");
    } else {
        prose_say(prose, "thread ");
        prose_say_name(prose, first);
    }
}

static void say_range(struct prose *prose, const struct comparison *comparison)
{
    const struct query *query = comparison->query;
    if (query->range == RANGE_STARTUP)
        prose_say(prose, " during each run's launch");
    else if (query->from_ns || query->to_ns != END_OF_TIME)
        prose_say(prose, " from %s to %s", format_duration(query->from_ns).text,
                  query->to_ns == END_OF_TIME ? "the end" : format_duration(query->to_ns).text);
    else
        prose_say(prose, " over the whole recording");
}

static void say_runs(struct prose *prose, const struct runs *runs, enum side side)
{
    const struct run_choice choice = runs->choices[side];
    const size_t count = runs->sides[side].count;
    const size_t left_out = runs->left_out[side].count;
    const size_t unusable = runs_count_unusable(runs, side);
    const size_t duplicates = left_out - unusable;
    if (choice.available_count > choice.count)
        prose_say(prose, "the newest %s of %s runs of the %s", format_count(choice.count).text,
                  format_count(choice.available_count).text, side_names[side]);
    else
        prose_say(prose, "%s %s of the %s", format_count(count + left_out).text,
                  count + left_out == 1 ? "run" : "runs", side_names[side]);
    char less[100] = "";
    if (duplicates)
        text_join(less, "", "%s %s", format_count(duplicates).text,
                  duplicates == 1 ? "duplicate" : "duplicates");
    if (unusable)
        text_join(less, " and ", "%s that could not be compared", format_count(unusable).text);
    if (left_out)
        prose_say(prose, " (less %s)", less);
}

struct prose comparison_describe_scope(const struct comparison *comparison)
{
    const struct runs *runs = comparison->runs;
    const enum clock_kind clock = runs_timing(runs).clock;
    struct prose prose = {""};
    prose_say(&prose, "This compares the %s time of ",
              clock == CLOCK_CPU ? "CPU" : clock_names[clock]);
    say_threads(&prose, comparison->query);
    if (runs_at(runs, 0)->has_render_thread)
        prose_say(&prose, " and RenderThread");
    say_range(&prose, comparison);
    prose_say(&prose, ", without idle time%s.",
              comparison->query->transforms.count || comparison->query->categories
                  ? " and after filters"
                  : "");
    prose_say(&prose, "The numbers are medians of ");
    say_runs(&prose, runs, SIDE_BASE);
    prose_say(&prose, " and ");
    say_runs(&prose, runs, SIDE_HEAD);
    prose_say(&prose, ".%s",
              runs_count_calls(runs) ? " Tracing every call inflates the times." : "");
    return prose;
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
    if (change_difference(change) && !change->medians[SIDE_BASE])
        return (struct short_text){"new"};
    if (change_difference(change))
        (void)snprintf(text.text, sizeof text.text, "%+.1f%%",
                       100 * (double)change_difference(change) /
                           (double)change->medians[SIDE_BASE]);
    return text;
}

struct prose format_from_to(enum measure measure, const struct change *change)
{
    struct prose prose = {""};
    prose_say(&prose, "from %s to %s (%s)", format_value(measure, change->medians[SIDE_BASE]).text,
              format_value(measure, change->medians[SIDE_HEAD]).text,
              format_percent_change(change).text);
    return prose;
}
