// Reads a page of series with their builds and steps, a batch of series at a time.
#include "server/store/trends/runs.h"
#include "server/store/trends/selection.h"

#include "parser/base/cancel.h"
#include "parser/results/metric_names.h"
#include "parser/trends/hardware.h"
#include "parser/trends/restart.h"

enum { BATCH_BUILDS = 10000 }; // A batch ends with the series that takes it past this.

enum name_column { ID, PROJECT, BRANCH, DEVICE, BENCHMARK, METRIC, UNIT, HARDWARE, PROFILER, TWIN };
enum { NUMBER = SERIES_NAME_COLUMN_COUNT, BUILD_COUNT, OVERDUE_AT_MS, OLDEST_AT_MS };

bool series_read_names(struct trends *trends, const struct rows *rows, size_t row,
                       struct trend_series *series_out, struct error *err)
{
    const char **const fields[] = {&series_out->id,     &series_out->project,   &series_out->branch,
                                   &series_out->device, &series_out->benchmark, &series_out->metric,
                                   &series_out->unit};
    for (size_t column = ID; column <= UNIT; column++) {
        const char *text = rows_text(rows, row, column);
        if (!trends_keep_text(trends, *text || column >= METRIC ? text : NULL, fields[column], err))
            return false;
    }
    series_out->is_lower_better = metric_traits_of(series_out->metric).is_lower_better;
    series_out->is_only_for_budgets = strcmp(rows_text(rows, row, PROFILER), TIED_PROFILER) == 0;
    const struct variant variant = variant_of(
        rows_text(rows, row, HARDWARE), rows_text(rows, row, TWIN), rows_text(rows, row, PROFILER));
    return trends_keep_unless_empty(trends, variant.text, &series_out->variant, err);
}

struct batch {
    struct sql *sql;
    const struct series_selection *selection;
    struct trends *trends;
    size_t first; // Its first series' place in `trends`.
    ARRAY(struct stretch) stretches;
    struct points points;
    const char **build_names; // For each of `points.builds`.
};

static void batch_deinit(struct batch *batch)
{
    free(batch->stretches.items);
    points_deinit(&batch->points);
    free(batch->build_names);
}

static bool keep_build_names(struct batch *batch, struct error *err)
{
    const size_t count = batch->points.build_rows.count;
    batch->build_names = allocate(count, sizeof *batch->build_names, err);
    for (size_t i = 0; batch->build_names && i < count; i++)
        if (!trends_keep_text(batch->trends, batch->points.builds[i].name, &batch->build_names[i],
                              err))
            return false;
    return batch->build_names != NULL;
}

static bool add_builds(struct batch *batch, const struct stretch *stretch,
                       struct trend_series *series, struct error *err)
{
    if (!array_reserve(&series->builds, stretch->count, err))
        return false;
    for (const struct point *point = stretch->points; series->builds.count < stretch->count;
         point++) {
        struct trend_build *build = &series->builds.items[series->builds.count++];
        *build = (struct trend_build){
            .name = batch->build_names[point->build - batch->points.builds],
            .recorded_at_ms = point->build->position.recorded_at_ms,
            .median = point->number,
        };
        if (point == stretch->points || point->conditions == point[-1].conditions)
            continue;
        struct restart restart = restart_between(point[-1].conditions, point->conditions, false);
        if (*restart.text && !trends_keep_text(batch->trends, restart.text, &build->restart, err))
            return false;
    }
    return true;
}

enum step_column { SERIES, STEP_ID, BUILD, FIRST_SUSPECT, LAST_SUSPECT, FOUND_AT, BEFORE, AFTER };

// A step is left out if it begins outside the stretch, and otherwise cut to the stretch.
static bool add_step(struct batch *batch, size_t place, const struct rows *rows, size_t row,
                     struct error *err)
{
    const struct stretch *stretch = &batch->stretches.items[place];
    size_t found[FOUND_AT + 1];
    for (size_t column = BUILD; column <= FOUND_AT; column++)
        found[column] = stretch_find(stretch, rows_integer(rows, row, column));
    if (found[BUILD] == stretch->count)
        return true;
    struct trend_step step = {
        .found = {.index = found[BUILD],
                  .first_suspect = found[FIRST_SUSPECT] < stretch->count ? found[FIRST_SUSPECT] : 0,
                  .last_suspect = min_u64(found[LAST_SUSPECT], stretch->count - 1),
                  .found_at = min_u64(found[FOUND_AT], stretch->count - 1),
                  .before = strtod(rows_text(rows, row, BEFORE), NULL),
                  .after = strtod(rows_text(rows, row, AFTER), NULL)}};
    return trends_keep_text(batch->trends, rows_text(rows, row, STEP_ID), &step.id, err) &&
           array_push(&batch->trends->series.items[batch->first + place].steps, err, step);
}

static bool add_steps(struct batch *batch, struct error *err)
{
    CLEANUP(sql_list_deinit) struct sql_list wanted = {0};
    for (size_t i = 0; i < batch->stretches.count; i++) {
        const struct stretch *stretch = &batch->stretches.items[i];
        sql_list_add(&wanted, "(%lld, %lld, %lld)", (long long)i, stretch->series,
                     stretch->points[0].build->position.recorded_at_ms);
    }
    CLEANUP(rows_deinit) struct rows rows = {0};
    if (!sql_query(batch->sql, &rows, err,
                   "WITH wanted (place, series, since_ms) AS (VALUES %s)"
                   " SELECT place, id, build, first_suspect, last_suspect, found_at, level_before,"
                   " level_after FROM wanted CROSS JOIN steps WHERE steps.series = wanted.series"
                   " AND found_at_ms >= since_ms ORDER BY found_at_ms, found_tie_break",
                   sql_list_text(&wanted)))
        return false;
    for (size_t row = 0; row < rows.count; row++)
        if (!add_step(batch, rows_number(&rows, row, SERIES), &rows, row, err))
            return false;
    return true;
}

static bool begin_batch(struct batch *batch, const struct rows *rows, uint64_t newest_builds,
                        struct error *err)
{
    const struct series_selection *selection = batch->selection;
    uint64_t build_count = 0;
    for (size_t row = batch->first; row < rows->count && build_count < BATCH_BUILDS; row++) {
        struct trend_series series = {
            .stored_build_count = rows_number(rows, row, BUILD_COUNT),
            .has_stopped = rows_integer(rows, row, OVERDUE_AT_MS) < selection->now_ms,
            .has_earlier_builds = rows_integer(rows, row, OLDEST_AT_MS) < selection->since_ms,
        };
        build_count += min_u64(series.stored_build_count, newest_builds);
        struct stretch stretch = {.series = rows_integer(rows, row, NUMBER),
                                  .middle = {.recorded_at_ms = selection->until_ms}};
        if (!series_read_names(batch->trends, rows, row, &series, err) ||
            !array_push(&batch->trends->series, err, series) ||
            !array_push(&batch->stretches, err, stretch))
            return false;
    }
    return true;
}

static bool fill_batch(struct batch *batch, uint64_t newest_builds, bool has_runs,
                       struct error *err)
{
    struct points_wanted wanted = {.before_count = newest_builds,
                                   .since_ms = (uint64_t)batch->selection->since_ms,
                                   .are_shown = true};
    const struct stretch *stretches = batch->stretches.items;
    struct trend_series *series = batch->trends->series.items + batch->first;
    const size_t count = batch->stretches.count;
    if (!points_read(&batch->points, batch->sql, batch->stretches.items, count, wanted, err) ||
        !keep_build_names(batch, err))
        return false;
    for (size_t i = 0; i < count; i++) {
        if (!stretches[i].count)
            return error_set(err, ERROR_SYSTEM, "catalog_error",
                             "The catalog holds a series without builds.");
        series[i].has_earlier_builds |=
            stretches[i].count == newest_builds && series[i].stored_build_count > newest_builds;
        if (!add_builds(batch, &stretches[i], &series[i], err))
            return false;
    }
    return add_steps(batch, err) &&
           (!has_runs || runs_read(batch->sql, stretches, series, count, batch->trends, err));
}

// A series needs no attention for its last step if it has stopped, or if that step is marked.
#define IS_LAST_STEP_MARKED                                                                        \
    "EXISTS (SELECT 1 FROM triage WHERE triage.series = series.id AND status <> 'open'"            \
    " AND step = (SELECT id FROM steps WHERE steps.series = series.number"                         \
    "  ORDER BY found_at_ms DESC, found_tie_break DESC LIMIT 1))"
#define SERIES_ORDER                                                                               \
    "CASE WHEN attention = 0 OR overdue_at_ms < %lld OR " IS_LAST_STEP_MARKED                      \
    " THEN 0 ELSE attention END DESC,"                                                             \
    " project, branch, benchmark, device, hardware, profiler, metric_rank, metric"

bool series_read_page(struct sql *sql, const struct series_selection *selection,
                      struct series_page page, uint64_t newest_builds, struct trends *trends_out,
                      struct error *err)
{
    // The inner query keeps the columns that cost a lookup from being computed for every series.
    CLEANUP(rows_deinit) struct rows rows = {0};
    if (!sql_query(sql, &rows, err,
                   "SELECT " SERIES_NAME_COLUMNS ", number, build_count, overdue_at_ms,"
                   " (SELECT min(recorded_at_ms) FROM points WHERE points.series = series.number)"
                   " FROM series WHERE number IN (SELECT number FROM series WHERE %s"
                   "  ORDER BY " SERIES_ORDER " LIMIT %lld OFFSET %lld) ORDER BY " SERIES_ORDER,
                   selection->condition, selection->now_ms, sql_count(page.limit),
                   sql_count(page.offset), selection->now_ms))
        return false;
    trends_out->page = (struct trend_page){true, page.offset, selection->total};
    for (uint64_t builds = 0;
         trends_out->series.count < rows.count && builds < page.enough_builds;) {
        CLEANUP(batch_deinit)
        struct batch batch = {.sql = sql,
                              .selection = selection,
                              .trends = trends_out,
                              .first = trends_out->series.count};
        if (!cancel_check(err) || !begin_batch(&batch, &rows, newest_builds, err) ||
            !fill_batch(&batch, newest_builds, page.has_runs, err))
            return false;
        builds += batch.points.items.count;
    }
    return true;
}

bool trends_read(struct sql *sql, const struct series_filter *filter, struct series_page page,
                 struct trends *trends_out, struct error *err)
{
    CLEANUP(series_selection_deinit) struct series_selection selection = {0};
    return series_selection_init(&selection, sql, filter, err) &&
           series_read_page(sql, &selection, page, UINT64_MAX, trends_out, err);
}
