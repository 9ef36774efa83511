#include "parser/write/comparison_warnings.h"

#include "parser/base/units.h"

struct prose *comparison_warnings_add(struct comparison_warnings *warnings, const char *code)
{
    warnings->items[warnings->count].code = code;
    return &warnings->items[warnings->count++].message;
}

static void warn_of_apps(struct comparison_warnings *warnings, const struct runs *runs)
{
    const struct run *first = runs_at(runs, 0);
    for (size_t i = 1; i < runs_count(runs); i++) {
        const struct run *run = runs_at(runs, i);
        if (run_is_of_same_app(run, first)) {
            first = *first->app_packages ? first : run;
            continue;
        }
        struct prose *message = comparison_warnings_add(warnings, "different_apps");
        prose_say(message, "The runs seem to be of different apps: ");
        prose_say_name(message, first->app_packages);
        prose_say(message, " and ");
        prose_say_name(message, run->app_packages);
        prose_say(message, ".");
        return;
    }
}

// An interval is often estimated from the samples, so small differences mean nothing.
static void warn_of_intervals(struct comparison_warnings *warnings, const struct runs *runs)
{
    uint64_t shortest_ns = UINT64_MAX;
    uint64_t longest_ns = 0;
    for (size_t i = 0; i < runs_count(runs); i++) {
        uint64_t interval_ns = runs_at(runs, i)->timing.interval_ns;
        shortest_ns = interval_ns ? min_u64(shortest_ns, interval_ns) : shortest_ns;
        longest_ns = max_u64(longest_ns, interval_ns);
    }
    if (longest_ns - longest_ns / 4 > shortest_ns)
        prose_say(
            comparison_warnings_add(warnings, "different_intervals"),
            "The runs seem to have different sampling intervals, from %s to %s. Each sample pauses "
            "the app, so record all runs with the same interval.",
            format_duration(shortest_ns).text, format_duration(longest_ns).text);
}

static uint64_t mean_after_launch_ns(const struct runs *runs, enum side side)
{
    uint64_t mean_ns = 0;
    for (size_t i = 0; i < runs->sides[side].count; i++)
        mean_ns += runs->sides[side].items[i].launch.after_ns / runs->sides[side].count;
    return mean_ns;
}

static void warn_of_launches(struct comparison_warnings *warnings,
                             const struct comparison *comparison)
{
    const struct runs *runs = comparison->runs;
    const size_t count = runs_count_timings(runs, LAUNCH);
    const bool is_tested = runs_have_timing(runs, LAUNCH);
    if (count && !is_tested)
        prose_say(comparison_warnings_add(warnings, "launch_untested"),
                  "Only %zu of the %zu runs %s a whole launch, so its length was not compared.",
                  count, runs_count(runs), count == 1 ? "holds" : "hold");
    if (!is_tested || comparison->verdict != VERDICT_REGRESSED ||
        changes_timing(&comparison->changes, LAUNCH)->outcome == OUTCOME_REGRESSED)
        return;
    const uint64_t base_ns = mean_after_launch_ns(runs, SIDE_BASE);
    const uint64_t head_ns = mean_after_launch_ns(runs, SIDE_HEAD);
    if (head_ns > base_ns + base_ns / 10 + comparison->changes.gate.time.absolute)
        prose_say(comparison_warnings_add(warnings, "longer_recordings"),
                  "The head's recordings go on for %s after the launch, and the base's for %s. To "
                  "compare only the launches, choose the range `startup`.",
                  format_duration(head_ns).text, format_duration(base_ns).text);
}

static void warn_of_launch_kinds(struct comparison_warnings *warnings, const struct runs *runs)
{
    const char *first = NULL;
    for (size_t i = 0; i < runs_count(runs); i++) {
        const char *kind = runs_at(runs, i)->launch.kind;
        first = first ? first : kind;
        if (kind && kind != first) {
            prose_say(comparison_warnings_add(warnings, "different_launches"),
                      "The runs mix %s and %s starts. Start the app in the same way each time.",
                      first, kind);
            return;
        }
    }
}

static void warn_of_frames(struct comparison_warnings *warnings, const struct runs *runs)
{
    const size_t count = runs_count_timings(runs, FRAME_P50);
    if (count && count < runs_count(runs))
        prose_say(comparison_warnings_add(warnings, "frames_untested"),
                  "Only %zu of the %zu runs %s frames, so these were not compared.", count,
                  runs_count(runs), count == 1 ? "holds" : "hold");
}

struct comparison_warnings comparison_warnings(const struct comparison *comparison)
{
    const struct runs *runs = comparison->runs;
    struct comparison_warnings warnings = {0};
    if (runs->choices[SIDE_BASE].has_changed || runs->choices[SIDE_HEAD].has_changed)
        prose_say(comparison_warnings_add(&warnings, "runs_changed"),
                  "These are not quite the runs that this link was made for. Since then, traces "
                  "have been deleted, or have got other labels or dates.");
    warn_of_apps(&warnings, runs);
    warn_of_intervals(&warnings, runs);
    warn_of_launches(&warnings, comparison);
    warn_of_launch_kinds(&warnings, runs);
    warn_of_frames(&warnings, runs);
    const bool is_shrunk[] = {runs_are_shrunk(runs, SIDE_BASE), runs_are_shrunk(runs, SIDE_HEAD)};
    if (is_shrunk[SIDE_BASE] || is_shrunk[SIDE_HEAD])
        prose_say(
            comparison_warnings_add(&warnings, "shrunk_names"),
            "%s shrunk names, and those methods were not tested. Give each build's traces its "
            "mapping.",
            !is_shrunk[SIDE_HEAD]   ? "The base has"
            : !is_shrunk[SIDE_BASE] ? "The head has"
                                    : "Both sides have");
    return warnings;
}

static struct run_warning warning_of(const char *code, const char *message)
{
    struct run_warning warning = {code, ""};
    text_join(warning.message, "", "%s", message);
    return warning;
}

// For a run that could not be read, or that is of another kind.
static struct run_warning warn_of_unusable(const struct run *run)
{
    struct run_warning warning = {run->failure ? run->failure->code : "different_recording", ""};
    if (run->failure)
        text_join(warning.message, "", "was left out. %.380s", run->failure->message);
    else
        text_join(warning.message, "", "was left out. Unlike the runs that count, it has %s.",
                  setup_describe(run_setup(run)).text);
    text_make_printable(warning.message);
    return warning;
}

struct run_warning run_warning(const struct run *run, bool is_left_out)
{
    if (run->failure || run->has_other_setup)
        return warn_of_unusable(run);
    if (run->duplicate == DUPLICATE_ON_SIDE)
        return warning_of("repeated", "repeats an earlier run, so it counts only once.");
    if (run->duplicate == DUPLICATE_OF_HEAD)
        return warning_of("on_both_sides",
                          is_left_out ? "is also a run of the head, so it was left out of the base."
                                      : "is also a run of the head.");
    if (run->early_stop != WARNING_COUNT)
        return warning_of(warning_code(run->early_stop),
                          run->early_stop == WARNING_TRUNCATED
                              ? "is cut off, so it may look faster than it was."
                              : "overflowed its buffer, so it may look faster than it was.");
    if (run_cuts_launch(run))
        return warning_of("unfinished_launch", "ends before its launch does.");
    if (run_is_empty(run))
        return warning_of("empty", "has no time outside idle in this selection.");
    return (struct run_warning){0};
}
