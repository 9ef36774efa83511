// Series: the traces on the sides of a step, the time at which one has stopped, and their tables.
#include "parser/base/text.h"
#include "parser/trends/sides.h"
#include "parser/write/trend_reports.h"
#include "tests/unit/support/test.h"

#define FIRST_NIGHT_MS INT64_C(1772409600000) // 2026-03-02
#define DAY_MS INT64_C(86400000)

// `counts` has a digit for each nightly build: its number of instrumented traces. Build 3's are
// named 3a, 3b and so on.
static struct trend_series series_of(const char *counts)
{
    const size_t count = strlen(counts);
    struct trend_series series = {
        .metric = "timeNs",
        .unit = "ns",
        .is_lower_better = true,
        .builds = {keep(calloc(count, sizeof(struct trend_build)), free), .count = count},
        .steps = {.items = keep(calloc(2, sizeof(struct trend_step)), free)},
    };
    static const double runs[] = {4, 7, 5};
    for (size_t i = 0; i < count; i++) {
        struct trend_trace *traces = keep(calloc(9, sizeof *traces), free);
        for (int trace = 0; trace < 9; trace++)
            traces[trace] =
                (struct trend_trace){text_of("%zu%c", i, 'a' + trace), .profiler = "instrumented"};
        series.builds.items[i] = (struct trend_build){
            .name = text_of("%zu", i),
            .recorded_at_ms = FIRST_NIGHT_MS + (int64_t)i * DAY_MS,
            .median = 5,
            .runs = runs,
            .run_count = COUNT_OF(runs),
            .traces = traces,
            .trace_count = (size_t)(counts[i] - '0'),
        };
    }
    return series;
}

static const struct trend_step *add_step(struct trend_series *series, size_t first_suspect,
                                         size_t index, size_t last_suspect)
{
    struct trend_step *step = &series->steps.items[series->steps.count++];
    step->found = (struct step){index, first_suspect, last_suspect, last_suspect, 4, 5};
    return step;
}

static const char *sides_of(const struct trend_series *series, const struct trend_step *step)
{
    struct step_sides sides;
    if (!step_sides_find(series, step, &sides))
        return "none";
    char text[500] = "";
    for (size_t i = 0; i < sides.before.count; i++)
        text_join(text, " ", "%s", sides.before.traces[i]->id);
    text_join(text, " ", "|");
    for (size_t i = 0; i < sides.after.count; i++)
        text_join(text, " ", "%s", sides.after.traces[i]->id);
    return text_of("%s", text);
}

TEST(a_side_takes_the_five_nearest_builds_that_have_traces)
{
    struct trend_series series = series_of("1110101011000111111");
    expect_text(sides_of(&series, add_step(&series, 9, 9, 9)),
                "8a 6a 4a 2a 1a | 9a 13a 14a 15a 16a");
}

TEST(many_traces_are_taken_from_each_build_in_turn)
{
    struct trend_series series = series_of("9912");
    expect_text(sides_of(&series, add_step(&series, 2, 2, 2)),
                "1a 0a 1b 0b 1c 0c 1d 0d 1e 0e 1f 0f 1g 0g 1h | 2a 3a 3b");
}

TEST(doubtful_builds_count_only_where_traces_are_lacking)
{
    struct trend_series series = series_of("11111111111");
    expect_text(sides_of(&series, add_step(&series, 4, 6, 8)), "3a 2a 1a 0a | 7a 8a 9a 10a");
}

TEST(a_side_ends_at_another_step_and_at_a_restart)
{
    struct trend_series series = series_of("1111111111");
    series.builds.items[1].restart = series.builds.items[8].restart = "changed";
    const struct trend_step *first = add_step(&series, 3, 3, 3);
    const struct trend_step *second = add_step(&series, 6, 6, 6);
    expect_text(sides_of(&series, first), "2a 1a | 3a 4a 5a");
    expect_text(sides_of(&series, second), "5a 4a 3a | 6a 7a");
}

TEST(traces_of_different_profilers_are_not_compared)
{
    struct trend_series series = series_of("11");
    ((struct trend_trace *)series.builds.items[1].traces)->profiler = "sampled";
    expect_text(sides_of(&series, add_step(&series, 1, 1, 1)), "none");
}

static int64_t days_until_overdue(size_t build_count, int64_t gap_ms)
{
    struct trend_series series = series_of(text_of("%0*d", (int)build_count, 0));
    for (size_t i = 0; i < build_count; i++)
        series.builds.items[i].recorded_at_ms =
            FIRST_NIGHT_MS - (int64_t)(build_count - 1 - i) * gap_ms;
    return (trend_overdue_at_ms(&series) - FIRST_NIGHT_MS) / DAY_MS;
}

TEST(a_series_stops_by_its_own_cadence)
{
    ck_assert_int_eq(days_until_overdue(30, DAY_MS / 24), 4);
    ck_assert_int_eq(days_until_overdue(30, DAY_MS), 4);
    ck_assert_int_eq(days_until_overdue(3, 7 * DAY_MS), 21);
    ck_assert_int_eq(days_until_overdue(1, DAY_MS), 30);
}

static const char *report_of(trends_writer *write_report, struct trend_series *series, size_t count)
{
    struct trends trends = {.series = {series, .count = count}};
    CLEANUP(writer_deinit) struct writer out = {0};
    must(writer_init(&out, (struct writer_options){.fd = -1}, &last_error));
    must(write_report(&trends, &out, &last_error));
    must(writer_finish(&out, &last_error));
    return keep(strndup(out.memory.items, out.memory.count), free);
}

TEST(the_rows_of_several_series_are_in_order_of_time)
{
    struct trend_series series[] = {series_of("00"), series_of("00")};
    series[1].device = "Pixel, 8";
    add_step(&series[1], 1, 1, 1);
    expect_text(
        strchr(report_of(write_trends_csv, series, 2), '\n') + 1,
        "2026-03-02T00:00:00.000Z,,,,,\"timeNs\",\"ns\",\"0\",5,4,7,,,,\n"
        "2026-03-02T00:00:00.000Z,,,\"Pixel, 8\",,\"timeNs\",\"ns\",\"0\",5,4,7,,,,\n"
        "2026-03-03T00:00:00.000Z,,,,,\"timeNs\",\"ns\",\"1\",5,4,7,,,,\n"
        "2026-03-03T00:00:00.000Z,,,\"Pixel, 8\",,\"timeNs\",\"ns\",\"1\",5,4,7,\"worse\",25,,\n");
}

TEST(markdown_fits_in_a_comment_and_says_what_it_left_out)
{
    enum { COUNT = 2000 };
    struct trend_series *series = keep(calloc(COUNT, sizeof *series), free);
    series[0] = series_of("0000000000");
    add_step(series, 5, 5, 5);
    for (size_t i = 1; i < COUNT; i++)
        series[i] = series[0];
    const char *markdown = report_of(write_trends_markdown, series, COUNT);
    ck_assert_uint_lt(strlen(markdown), 65536);
    expect_contains(markdown, "2,000 steps in 2,000 series");
    expect_contains(markdown, "more did not fit");
}
