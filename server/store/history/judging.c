// Finds the steps that a change to one build adds or takes away.
//
// A verdict depends on SCAN_MAX_BUILDS builds and on the last step. So a series is scanned from the
// changed build on, a round at a time, until a round ends with the same last step as before.
#include "server/store/history/points.h"

#include "parser/base/clock.h"
#include "parser/results/metric_names.h"
#include "parser/trends/restart.h"
#include "server/store/history/triage.h"

enum {
    ROUND_BUILDS = SCAN_MAX_BUILDS + 20, // Its last verdict no longer depends on its first build.
    ROUND_SERIES = 500,                  // This bounds the memory.
};

enum series_column { SERIES_NUMBER, SERIES_ID, SERIES_METRIC, SERIES_UNIT, SERIES_PROFILER };
enum step_column {
    STEP_SERIES,
    STEP_ID,
    STEP_BUILD,
    STEP_FOUND_MS,
    STEP_FOUND_TIE_BREAK,
    STEP_BEFORE,
    STEP_AFTER
};

struct judging {
    struct sql *sql;
    struct rows series;
    struct id_map series_rows; // By number.
    struct string_set old_ids; // Of the steps that were there before.
    struct history_change *change;
    struct sql_list worse_steps; // The ids of those to announce.
};

static void judging_deinit(struct judging *judging)
{
    rows_deinit(&judging->series);
    id_map_deinit(&judging->series_rows);
    string_set_deinit(&judging->old_ids);
    sql_list_deinit(&judging->worse_steps);
}

// What a round reads, and what it will write.
struct round {
    struct points points;
    struct rows steps;        // By series, and then as they were found.
    struct id_map first_step; // The first of those rows for each series.
    struct sql_list stale_steps;
    struct sql_list steps_found;
    struct sql_list summaries;
    struct sql_list emptied;
};

static void round_deinit(struct round *round)
{
    points_deinit(&round->points);
    rows_deinit(&round->steps);
    id_map_deinit(&round->first_step);
    sql_list_deinit(&round->stale_steps);
    sql_list_deinit(&round->steps_found);
    sql_list_deinit(&round->summaries);
    sql_list_deinit(&round->emptied);
}

// One series in one round.
struct verdicts {
    const struct stretch *stretch;
    const char *id;
    bool is_lower_better;
    bool is_at_end; // The stretch holds the newest build.
    struct scan scan;
    size_t old_last_step; // What `scan.last_step` was at the stretch's end, before the change.
    enum trend_direction last_direction;
};

static bool read_steps(struct sql *sql, const struct stretch *stretches, size_t count,
                       struct round *round, struct error *err)
{
    CLEANUP(sql_list_deinit) struct sql_list series = {0};
    uint64_t since_ms = UINT64_MAX;
    for (const struct stretch *stretch = stretches; stretch < stretches + count; stretch++) {
        sql_list_add(&series, "%lld", stretch->series);
        struct position first =
            stretch->before_count ? stretch->points[0].build->position : stretch->middle;
        since_ms = min_u64(since_ms, (uint64_t)first.recorded_at_ms);
    }
    if (!sql_query(sql, &round->steps, err,
                   "SELECT series, id, build, found_at_ms, found_tie_break, level_before,"
                   " level_after FROM steps WHERE series IN (%s) AND found_at_ms >= %lld"
                   " ORDER BY series, found_at_ms, found_tie_break",
                   sql_list_text(&series), sql_count(since_ms)))
        return false;
    for (uint32_t row = 0; row < round->steps.count; row++)
        if (!id_map_at(&round->first_step, rows_number(&round->steps, row, STEP_SERIES), row, err))
            return false;
    return true;
}

// Steps found before the stretch's middle stand. Those found within it will be replaced.
static bool sort_out_old_steps(struct judging *judging, struct round *round,
                               struct verdicts *verdicts, struct error *err)
{
    const struct stretch *stretch = verdicts->stretch;
    const struct rows *steps = &round->steps;
    for (size_t row = id_map_get(&round->first_step, (uint64_t)stretch->series);
         row < steps->count && rows_integer(steps, row, STEP_SERIES) == stretch->series; row++) {
        if (string_set_add(&judging->old_ids, span_of(rows_text(steps, row, STEP_ID)), err) ==
            NO_INDEX)
            return false;
        struct position found = {rows_integer(steps, row, STEP_FOUND_MS),
                                 rows_integer(steps, row, STEP_FOUND_TIE_BREAK)};
        if (!verdicts->is_at_end &&
            position_compare(found, stretch->points[stretch->count - 1].build->position) > 0)
            continue;
        size_t index = stretch_find(stretch, rows_integer(steps, row, STEP_BUILD));
        verdicts->old_last_step = index < stretch->count ? index : 0;
        if (position_compare(found, stretch->middle) >= 0) {
            sql_list_add(&round->stale_steps, "%Q", rows_text(steps, row, STEP_ID));
            continue;
        }
        struct step levels = {.before = strtod(rows_text(steps, row, STEP_BEFORE), NULL),
                              .after = strtod(rows_text(steps, row, STEP_AFTER), NULL)};
        verdicts->scan.last_step = verdicts->old_last_step;
        verdicts->last_direction = trend_direction_of(verdicts->is_lower_better, &levels);
    }
    return true;
}

static bool add_step(struct judging *judging, struct round *round, struct verdicts *verdicts,
                     const struct step *step, struct error *err)
{
    const struct point *points = verdicts->stretch->points;
    const struct point_build *build = points[step->index].build;
    const struct point_build *found = points[step->found_at].build;
    verdicts->last_direction = trend_direction_of(verdicts->is_lower_better, step);
    struct new_step fresh = {.id = id_of_texts((const char *[]){verdicts->id, build->name}, 2),
                             .direction = verdicts->last_direction};
    content_id_parse(span_of(verdicts->id), &fresh.series);
    sql_list_add(
        &round->steps_found, "(%Q, %lld, %lld, %lld, %lld, %lld, %lld, %lld, %lld, %Q, %Q)",
        fresh.id.text, verdicts->stretch->series, build->number,
        points[step->first_suspect].build->number, points[step->last_suspect].build->number,
        found->number, build->position.recorded_at_ms, found->position.recorded_at_ms,
        found->position.tie_break, format_real(step->before).text, format_real(step->after).text);
    if (string_set_find(&judging->old_ids, span_of(fresh.id.text)) != NO_INDEX)
        return true;
    // A late build or a deletion may move a step of long ago, which is no news.
    const bool is_recent =
        verdicts->is_at_end && verdicts->stretch->count - step->found_at <= RECENT_BUILDS;
    if (fresh.direction == TREND_WORSE && is_recent && !judging->change->is_quiet)
        sql_list_add(&judging->worse_steps, "%Q", fresh.id.text);
    return string_set_add(&judging->old_ids, span_of(fresh.id.text), err) != NO_INDEX &&
           array_push(&judging->change->new_steps, err, fresh);
}

static bool scan_stretch(struct judging *judging, struct round *round, struct verdicts *verdicts,
                         struct error *err)
{
    const struct stretch *stretch = verdicts->stretch;
    const struct point *points = stretch->points;
    double values[SCAN_MAX_BUILDS + ROUND_BUILDS];
    struct scan scan = verdicts->scan;
    scan.values = values;
    scan.count = stretch->before_count;
    for (size_t i = 0; i < stretch->count; i++) {
        values[i] = points[i].number;
        bool is_restart =
            i && points[i].conditions != points[i - 1].conditions &&
            restart_between(points[i - 1].conditions, points[i].conditions, false).text[0];
        struct step step;
        if (i < stretch->before_count)
            scan.start = is_restart ? i : scan.start;
        else if (scan_next(&scan, is_restart, &step) &&
                 !add_step(judging, round, verdicts, &step, err))
            return false;
    }
    verdicts->scan.last_step = scan.last_step;
    return true;
}

// The columns of `series` by which lists are filtered and sorted.
static void add_summary(struct round *round, const struct verdicts *verdicts)
{
    const struct stretch *stretch = verdicts->stretch;
    struct trend_build builds[TREND_CADENCE_BUILDS] = {0};
    const size_t count = min_u64(stretch->count, TREND_CADENCE_BUILDS);
    for (size_t i = 0; i < count; i++)
        builds[i].recorded_at_ms =
            stretch->points[stretch->count - count + i].build->position.recorded_at_ms;
    const size_t last_step = verdicts->scan.last_step;
    const bool has_recent_step = last_step && stretch->count - last_step <= RECENT_BUILDS;
    const int attention = !has_recent_step ? 0 : verdicts->last_direction == TREND_WORSE ? 2 : 1;
    const struct trend_series newest = {.builds = {.items = builds, .count = count}};
    sql_list_add(&round->summaries, "(%lld, %lld, %lld, %d)", stretch->series,
                 (long long)builds[count - 1].recorded_at_ms,
                 (long long)trend_overdue_at_ms(&newest), attention);
}

// Whether the builds after the stretch will be judged as they were before the change.
static bool is_unchanged_after(const struct verdicts *verdicts)
{
    const size_t forgotten = saturating_sub(verdicts->stretch->count, SCAN_MAX_BUILDS);
    return verdicts->is_at_end || max_u64(verdicts->scan.last_step, forgotten) ==
                                      max_u64(verdicts->old_last_step, forgotten);
}

typedef ARRAY(struct stretch) stretch_list;

static void stretch_list_deinit(stretch_list *list)
{
    free(list->items);
}

static bool judge_stretch(struct judging *judging, struct round *round, struct stretch stretch,
                          stretch_list *queue, struct error *err)
{
    const struct rows *series = &judging->series;
    const size_t row = id_map_get(&judging->series_rows, (uint64_t)stretch.series);
    struct verdicts verdicts = {
        .stretch = &stretch,
        .id = rows_text(series, row, SERIES_ID),
        .is_lower_better = metric_traits_of(rows_text(series, row, SERIES_METRIC)).is_lower_better,
        .is_at_end = stretch.count - stretch.before_count < ROUND_BUILDS,
        .scan = {.unit = rows_text(series, row, SERIES_UNIT)},
    };
    if (strcmp(rows_text(series, row, SERIES_PROFILER), TIED_PROFILER) != 0 &&
        !(sort_out_old_steps(judging, round, &verdicts, err) &&
          scan_stretch(judging, round, &verdicts, err)))
        return false;
    if (!stretch.count)
        sql_list_add(&round->emptied, "%lld", stretch.series);
    else if (verdicts.is_at_end)
        add_summary(round, &verdicts);
    if (is_unchanged_after(&verdicts))
        return true;
    struct position next = stretch.points[stretch.count - 1].build->position;
    next.tie_break++;
    return array_push(queue, err, (struct stretch){.series = stretch.series, .middle = next});
}

// A series that is uploaded anew has the same id, and must not inherit what was said of this one.
static bool remove_series(struct sql *sql, const struct sql_list *series, struct error *err)
{
    const char *numbers = sql_list_text(series);
    return sql_run(
        sql, err,
        "DELETE FROM triage WHERE series IN (SELECT id FROM series WHERE number IN (%s));"
        "DELETE FROM exceeded_budgets"
        " WHERE series IN (SELECT id FROM series WHERE number IN (%s));"
        "DELETE FROM series WHERE number IN (%s)",
        numbers, numbers, numbers);
}

// A step that is found earlier than before may still have its row from a later round.
static bool write_round(struct sql *sql, const struct round *round, struct error *err)
{
    return (!round->stale_steps.count || sql_run(sql, err, "DELETE FROM steps WHERE id IN (%s)",
                                                 sql_list_text(&round->stale_steps))) &&
           (!round->steps_found.count ||
            sql_run(sql, err,
                    "INSERT INTO steps VALUES %s ON CONFLICT (id) DO UPDATE SET"
                    " first_suspect = excluded.first_suspect, last_suspect = excluded.last_suspect,"
                    " found_at = excluded.found_at, recorded_at_ms = excluded.recorded_at_ms,"
                    " found_at_ms = excluded.found_at_ms,"
                    " found_tie_break = excluded.found_tie_break,"
                    " level_before = excluded.level_before, level_after = excluded.level_after",
                    sql_list_text(&round->steps_found))) &&
           (!round->summaries.count ||
            sql_run(sql, err,
                    "WITH summary (series, newest_ms, overdue_ms, level) AS (VALUES %s)"
                    " UPDATE series SET newest_at_ms = newest_ms, overdue_at_ms = overdue_ms,"
                    " attention = level FROM summary WHERE number = summary.series",
                    sql_list_text(&round->summaries))) &&
           (!round->emptied.count || remove_series(sql, &round->emptied, err));
}

// Judges `count` stretches from `first` on, and queues what must follow them.
static bool judge_round(struct judging *judging, stretch_list *queue, size_t first, size_t count,
                        struct error *err)
{
    CLEANUP(round_deinit) struct round round = {0};
    struct points_wanted wanted = {.before_count = SCAN_MAX_BUILDS, .after_count = ROUND_BUILDS};
    if (!points_read(&round.points, judging->sql, queue->items + first, count, wanted, err) ||
        !read_steps(judging->sql, queue->items + first, count, &round, err))
        return false;
    for (size_t i = first; i < first + count; i++)
        if (!judge_stretch(judging, &round, queue->items[i], queue, err))
            return false;
    return write_round(judging->sql, &round, err);
}

static bool judge_from(struct judging *judging, struct position position, struct error *err)
{
    CLEANUP(stretch_list_deinit) stretch_list queue = {0};
    for (size_t row = 0; row < judging->series.count; row++) {
        struct stretch stretch = {.series = rows_integer(&judging->series, row, SERIES_NUMBER),
                                  .middle = position};
        if (!array_push(&queue, err, stretch))
            return false;
    }
    for (size_t first = 0, count; first < queue.count; first += count) {
        count = min_u64(queue.count - first, ROUND_SERIES);
        if (!judge_round(judging, &queue, first, count, err))
            return false;
    }
    return true;
}

// For the webhooks; see store/trends/outbox.h.
static bool raise_alerts(struct sql *sql, const struct sql_list *steps, struct error *err)
{
    return !steps->count ||
           sql_run(sql, err,
                   "INSERT INTO alerts SELECT (SELECT coalesce(max(number), 0) FROM alerts)"
                   "  + row_number() OVER (ORDER BY recorded_at_ms, tie_break),"
                   " project, branch, name, %lld, 0, 'step' FROM builds WHERE number IN"
                   // A step that was announced or marked before it moved is no news.
                   " (SELECT build FROM steps WHERE id IN (%s)"
                   "  AND NOT EXISTS (SELECT 1 FROM triage WHERE step = steps.id))"
                   " ON CONFLICT (build_name, project, branch, kind) DO UPDATE"
                   " SET raised_at_ms = excluded.raised_at_ms WHERE alerts.is_delivered = 0",
                   sql_count(calendar_now_ms()), sql_list_text(steps));
}

bool table_judge(struct sql *sql, const struct sql_list *series, const struct position *changes,
                 size_t change_count, struct history_change *change, struct error *err)
{
    CLEANUP(judging_deinit) struct judging judging = {.sql = sql, .change = change};
    if (!sql_query(sql, &judging.series, err,
                   "SELECT number, id, metric, unit, profiler FROM series WHERE number IN (%s)"
                   " ORDER BY number",
                   sql_list_text(series)))
        return false;
    for (uint32_t row = 0; row < judging.series.count; row++)
        if (!id_map_at(&judging.series_rows, rows_number(&judging.series, row, SERIES_NUMBER), row,
                       err))
            return false;
    const size_t known_count = change->new_steps.count;
    for (size_t i = 0; i < change_count; i++)
        if (!judge_from(&judging, changes[i], err))
            return false;
    if (change->new_steps.count > known_count && !table_follow_moved_steps(sql, series, err))
        return false;
    return raise_alerts(sql, &judging.worse_steps, err);
}
