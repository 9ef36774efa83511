// The SVG chart of series.
#include "parser/base/random.h"
#include "parser/base/text.h"
#include "parser/write/trend_axis.h"
#include "parser/write/trends_svg.h"
#include "tests/unit/support/test.h"

#include <math.h>
#include <stdio.h>

#define FIRST_NIGHT_MS INT64_C(1772444467000) // 2026-03-02
#define DAY_MS INT64_C(86400000)

// Builds are named from 1 on. Their runs scatter evenly within `spread` of `level`.
static struct trend_series flat_series(size_t build_count, size_t run_count, double level,
                                       double spread)
{
    struct trend_series series = {
        .branch = "main",
        .device = "Pixel 8",
        .benchmark = "com.example.StartupBenchmark.cold",
        .metric = "timeToInitialDisplayMs",
        .unit = "ms",
        .is_lower_better = true,
        .builds = {keep(calloc(build_count, sizeof(struct trend_build)), free), build_count,
                   build_count},
    };
    double *runs = keep(calloc(build_count * run_count, sizeof *runs), free);
    uint64_t seed = build_count;
    for (size_t i = 0; i < build_count * run_count; i++)
        runs[i] = level + spread * ((double)random_below(&seed, 2001) / 1000 - 1);
    for (size_t i = 0; i < build_count; i++)
        series.builds.items[i] = (struct trend_build){
            .name = text_of("%zu", i + 1),
            .recorded_at_ms = FIRST_NIGHT_MS + (int64_t)i * DAY_MS,
            .median = level,
            .runs = runs + i * run_count,
            .run_count = run_count,
        };
    return series;
}

static void set_level(struct trend_series *series, size_t first, size_t end, double level)
{
    for (struct trend_build *build = series->builds.items + first; first < end; first++, build++) {
        for (size_t run = 0; run < build->run_count; run++)
            ((double *)build->runs)[run] += level - build->median;
        build->median = level;
    }
}

static void find_steps(struct trend_series *series)
{
    must(trend_find_steps(series, false, &last_error));
    keep(series->steps.items, free);
}

static const char *picture_of(struct trend_series *series, size_t count,
                              struct trend_picture picture)
{
    struct trends trends = {.series = {series, count, count}};
    CLEANUP(writer_deinit) struct writer out = {0};
    must(writer_init(&out, (struct writer_options){.fd = -1}, &last_error));
    must(write_trends_svg(&trends, &picture, &out, &last_error));
    must(writer_finish(&out, &last_error));
    return keep(strndup(out.memory.items, out.memory.count), free);
}

static const char *small_picture(struct trend_series *series)
{
    return picture_of(series, 1, (struct trend_picture){.width_px = 600, .height_px = 200});
}

static size_t occurrences(const char *text, const char *part)
{
    size_t count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

static struct trend_axis axis_of(const struct trend_series *series)
{
    struct trend_axis axis;
    must(trend_axis_choose(series, 114, &axis, &last_error));
    return axis;
}

static const char *ticks_of(struct trend_series series)
{
    struct trend_axis axis = axis_of(&series);
    char labels[400] = "";
    for (size_t i = 0; i < axis.tick_count; i++)
        text_join(labels, "|", "%s", axis.ticks[i].label.text);
    return text_of("%s", labels);
}

TEST(a_small_chart_has_its_title_latest_value_and_step)
{
    struct trend_series series = flat_series(30, 5, 300, 6);
    set_level(&series, 20, 30, 330);
    find_steps(&series);
    const char *svg = small_picture(&series);
    expect_contains(svg, "width=\"600\" height=\"200\"");
    expect_contains(svg, ">StartupBenchmark.cold timeToInitialDisplayMs<");
    expect_contains(svg, ">main, Pixel 8<");
    expect_contains(svg, "\"heading end\" x=\"590.0\" y=\"21\">330 ms<");
    expect_contains(svg, ">build 30, 2026-03-31<");
    ck_assert_uint_eq(occurrences(svg, "<g class=\"step worse\""), 1);
    ck_assert(strstr(svg, ">+9.") || strstr(svg, ">+10."));
}

TEST(a_narrow_chart_keeps_the_metric_and_the_benchmark)
{
    struct trend_series series = flat_series(30, 5, 300, 6);
    const char *svg = picture_of(&series, 1, (struct trend_picture){.width_px = 360});
    expect_contains(svg, ">timeToInitialDisplayMs<");
    expect_contains(svg, ">StartupBenchmark.cold · main");
}

TEST(a_stopped_series_and_a_change_of_software_are_shown)
{
    struct trend_series series = flat_series(3, 5, 300, 6);
    series.has_stopped = true;
    series.builds.items[1].restart = "The system was updated.";
    const char *svg = small_picture(&series);
    expect_contains(svg, ">No build since 2026-03-04<");
    ck_assert_uint_eq(occurrences(svg, "<path class=\"restart\""), 1);
    expect_contains(svg, "<title>The system was updated.</title>");
}

TEST(ticks_are_round_and_have_their_unit)
{
    expect_text(ticks_of(flat_series(20, 10, 300, 20)), "280 ms|290 ms|300 ms|310 ms|320 ms");
    expect_text(ticks_of(flat_series(20, 10, 0, 4)), "-4 ms|-2 ms|0 ms|2 ms|4 ms");
    struct trend_series memory = flat_series(20, 10, 51200, 2048);
    memory.unit = "kB";
    expect_text(ticks_of(memory), "48 MB|49 MB|50 MB|51 MB|52 MB");
}

TEST(an_old_spike_stays_outside_the_axis_and_the_newest_build_inside)
{
    struct trend_series series = flat_series(30, 5, 300, 6);
    set_level(&series, 10, 11, 30000);
    ck_assert_double_lt(axis_of(&series).high, 320);
    ck_assert_uint_eq(occurrences(small_picture(&series), "<path class=\"outlier\""), 1);
    set_level(&series, 29, 30, 900);
    ck_assert_double_gt(axis_of(&series).high, 900);
}

TEST(the_output_follows_the_area_and_not_the_number_of_runs)
{
    struct trend_series series = flat_series(1000, 50, 300, 30);
    ck_assert_uint_lt(strlen(small_picture(&series)), 600 * 200 * 2);
    series = flat_series(20000, 20, 300, 30);
    ck_assert_uint_lt(strlen(small_picture(&series)), 600 * 200 * 2);
}

TEST(names_stay_text)
{
    struct trend_series series = flat_series(2, 1, 1, 0);
    series.benchmark = series.metric = series.device = series.unit = "<b>&\"\x1b";
    series.builds.items[1].name = series.builds.items[1].restart = "</style><b>";
    const char *svg = picture_of(&series, 1, (struct trend_picture){.title = "<b>"});
    ck_assert(!strstr(svg, "<b>") && !strchr(svg, '\x1b'));
    ck_assert_uint_eq(occurrences(svg, "&"), occurrences(svg, "&#"));
    ck_assert_uint_eq(occurrences(svg, "</style>"), 1);
}

TEST(series_beyond_the_first_twelve_are_counted)
{
    struct trend_series series[15];
    for (size_t i = 0; i < COUNT_OF(series); i++)
        series[i] = flat_series(3, 3, 10, 1);
    const char *svg = picture_of(series, 15, (struct trend_picture){.series_count = 2000});
    ck_assert_uint_eq(occurrences(svg, "<g class=\"series\""), MAX_CHARTED_SERIES);
    expect_contains(svg, ">1,988 more series are not shown.<");
    expect_contains(picture_of(NULL, 0, (struct trend_picture){0}), "no results");
}

LOOP_TEST(any_values_give_distinct_ticks_and_finite_places, 40)
{
    static const double sizes[] = {0, 1e-300, 1e-7, 0.03, 1, 99.99, 1000, 1e9, 1e18, 8e307};
    uint64_t seed = (uint64_t)_i;
    double level = sizes[_i % 10] * (_i / 10 % 2 ? -1 : 1);
    struct trend_series series =
        flat_series(1 + random_below(&seed, 40), 1 + random_below(&seed, 8), level,
                    sizes[random_below(&seed, 10)]);
    struct trend_axis axis = axis_of(&series);
    ck_assert(axis.low < axis.high && isfinite(axis.high - axis.low));
    ck_assert_uint_ge(axis.tick_count, 2);
    for (size_t i = 1; i < axis.tick_count; i++)
        ck_assert_str_ne(axis.ticks[i].label.text, axis.ticks[i - 1].label.text);
    struct trend_picture picture = {(unsigned)random_below(&seed, 3000),
                                    (unsigned)random_below(&seed, 3000), .theme = THEME_DARK};
    const char *svg = picture_of(&series, 1, picture);
    ck_assert(!strstr(svg, "nan") && !strstr(svg, "inf"));
}

TEST(a_marked_step_is_grey_and_a_later_one_undoes_it)
{
    struct trend_series series = flat_series(60, 5, 300, 2);
    set_level(&series, 15, 30, 400);
    set_level(&series, 30, 45, 360);
    set_level(&series, 45, 60, 310);
    find_steps(&series);
    ck_assert_uint_eq(series.steps.count, 3);
    expect_text(series.steps.items[0].undone_by, "46");
    ck_assert(!series.steps.items[1].undone_by && !series.steps.items[2].undone_by);
    series.steps.items[0].triage.status = STEP_FIXED;
    const char *svg = small_picture(&series);
    expect_contains(svg, "% fixed<");
    ck_assert_uint_eq(occurrences(svg, "<g class=\"step worse\""), 0);
}
