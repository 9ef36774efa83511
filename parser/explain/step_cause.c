#include "parser/explain/step_cause.h"

#include "parser/results/metric_names.h"
#include "parser/write/comparison_words.h"

enum certainty { CERTAINTY_NONE, CERTAINTY_GUESS, CERTAINTY_TESTED };

struct attempt {
    struct step_cause cause;
    enum certainty certainty;
};

static const struct change *change_of(const struct comparison *comparison, uint32_t method,
                                      enum measure measure)
{
    return &comparison->changes.methods[method].of[measure];
}

// The cause with the most time in the step's direction, or NULL. A thread only stands in for its
// methods, so it comes last.
static const struct cause *heaviest_cause(const struct comparison *comparison,
                                          const struct causes *causes, int64_t sign)
{
    const struct cause *heaviest = NULL;
    int64_t most_ns = 0;
    for (const struct cause *cause = causes->items; cause < causes->items + causes->count;
         cause++) {
        const enum measure time = cause->measure == MEASURE_CALLS ? MEASURE_TOTAL : cause->measure;
        int64_t weight_ns = sign * change_difference(change_of(comparison, cause->method, time));
        if (weight_ns > 0 && comparison->runs->merge.frames.items[cause->method].is_thread)
            weight_ns = 1;
        if (weight_ns > most_ns) {
            heaviest = cause;
            most_ns = weight_ns;
        }
    }
    return heaviest;
}

static void say_cause(struct prose *prose, const struct comparison *comparison,
                      const struct cause *cause)
{
    static const char *const subjects[] = {"calls", "self time", "total time"};
    const struct runs *runs = comparison->runs;
    const struct change *total = change_of(comparison, cause->method, MEASURE_TOTAL);
    prose_say(prose, "%s", runs->merge.frames.items[cause->method].is_thread ? "thread " : "");
    prose_say_name(prose, runs_frame(runs, cause->method).name);
    if (!total->medians[SIDE_BASE])
        prose_say(prose, " is new and takes %s", format_duration(total->medians[SIDE_HEAD]).text);
    else if (!total->medians[SIDE_HEAD])
        prose_say(prose, " is gone and took %s", format_duration(total->medians[SIDE_BASE]).text);
    else
        prose_say(
            prose, ": %s went %s", subjects[cause->measure],
            format_from_to(cause->measure, change_of(comparison, cause->method, cause->measure))
                .text);
    if (cause->app_caller != NO_INDEX) {
        prose_say(prose, ", below ");
        prose_say_name(prose, runs_frame(runs, cause->app_caller).name);
    }
    prose_say(prose, ".");
}

static enum certainty say_outcome(struct prose *prose, const struct comparison *comparison,
                                  bool is_rise)
{
    const int64_t sign = is_rise ? 1 : -1;
    const struct cause *cause =
        heaviest_cause(comparison, is_rise ? &comparison->causes : &comparison->improvements, sign);
    if (cause) {
        say_cause(prose, comparison, cause);
        return CERTAINTY_TESTED;
    }
    if (comparison->needs_mappings) {
        prose_say(prose, "Methods with shrunk names changed. Each build's R8 mapping would name "
                         "them.");
        return CERTAINTY_GUESS;
    }
    cause = heaviest_cause(comparison, &comparison->largest_changes, sign);
    if (!cause || !comparison->runs_needed)
        return CERTAINTY_NONE;
    prose_say(prose, "Perhaps ");
    say_cause(prose, comparison, cause);
    prose_say(prose, "There are too few traces to tell that from noise.");
    return CERTAINTY_GUESS;
}

static bool add_side(struct runs *runs, enum side side, const struct step_side *traces,
                     const struct query *query, struct step_reader reader, struct error *err)
{
    for (size_t i = 0; i < traces->count; i++)
        if (!reader.add_run(reader.context, traces->traces[i], query, runs, side, err))
            return false;
    return true;
}

static bool compare_sides(const struct step *step, const struct step_sides *sides,
                          struct step_reader reader, struct attempt *attempt, struct error *err)
{
    struct query query;
    query_init(&query);
    const char *all = "all";
    query.threads.items = &all;
    query.threads.count = attempt->cause.needs_all_threads;
    CLEANUP(runs_deinit) struct runs runs = {0};
    CLEANUP(comparison_deinit) struct comparison comparison = {0};
    if (!runs_init(&runs, (struct run_choice){.count = sides->before.count},
                   (struct run_choice){.count = sides->after.count}, err) ||
        !add_side(&runs, SIDE_HEAD, &sides->after, &query, reader, err) ||
        !add_side(&runs, SIDE_BASE, &sides->before, &query, reader, err))
        return false;
    if (!runs.sides[SIDE_BASE].count || !runs.sides[SIDE_HEAD].count)
        return true;
    if (!comparison_init(&comparison, &runs, &query, err))
        return false;
    attempt->certainty =
        say_outcome(&attempt->cause.words, &comparison, step->after > step->before);
    return true;
}

bool step_cause_find(const struct trend_series *series, const struct trend_step *step,
                     struct step_reader reader, struct step_cause *cause_out, struct error *err)
{
    const bool starts_with_all = series->metric && metric_is_of_microbenchmark(series->metric);
    struct attempt best = {0};
    for (size_t i = 0; i < (size_t)2 * PROFILER_COUNT && series->is_lower_better &&
                       best.certainty != CERTAINTY_TESTED;
         i++) {
        struct attempt attempt = {
            .cause = {.profiler = step_profilers[i % PROFILER_COUNT],
                      .needs_all_threads = (i >= PROFILER_COUNT) != starts_with_all}};
        struct step_sides sides;
        if (!step_sides_of_profiler(series, step, attempt.cause.profiler, &sides))
            continue;
        if (!compare_sides(&step->found, &sides, reader, &attempt, err) &&
            err->kind != ERROR_NO_MATCH)
            return false;
        if (attempt.certainty > best.certainty)
            best = attempt;
    }
    *cause_out = best.cause;
    return true;
}

bool step_cause_apply(const struct step_cause *cause, struct trend_step *step,
                      struct trends *trends, struct error *err)
{
    step->profiler = cause->profiler;
    step->needs_all_threads = cause->needs_all_threads;
    return trends_keep_unless_empty(trends, cause->words.text, &step->cause, err);
}
