#include "server/store/history/step_causes.h"

#include "parser/results/metric_names.h"
#include "parser/trends/restart.h"
#include "server/store/history/points.h"
#include "server/store/history/step_traces.h"

enum { STEPS_IN_A_LIST = 200 };

// The suspects of a step lie within the scan's window, so this reaches past all of them.
enum { BUILDS_ON_A_SIDE = 60 };

enum { SERIES_NUMBER, SERIES_ID, SERIES_METRIC, BUILD_TIME, BUILD_TIE_BREAK };
enum { STEP_ID, STEP_BUILD, STEP_FIRST_SUSPECT, STEP_LAST_SUSPECT, STEP_BEFORE, STEP_AFTER };

static bool error_no_step(struct error *err)
{
    return error_set(err, ERROR_NOT_FOUND, "step_not_found", "There is no such step.");
}

static bool add_builds(struct trend_series *series, const struct stretch *stretch,
                       struct trends *trends, struct error *err)
{
    for (size_t i = 0; i < stretch->count; i++) {
        const struct point *point = &stretch->points[i];
        struct trend_build build = {.recorded_at_ms = point->build->position.recorded_at_ms};
        if (i && *restart_between(point[-1].conditions, point->conditions, false).text)
            build.restart = "";
        if (!trends_keep_text(trends, point->build->name, &build.name, err) ||
            !array_push(&series->builds, err, build))
            return false;
    }
    return true;
}

// The other steps only bound the sides, so those outside the stretch are left out.
static bool add_steps(struct step_in_series *found, struct sql *sql, const struct stretch *stretch,
                      const char *step_id, struct error *err)
{
    struct trend_series *series = found->trends.series.items;
    CLEANUP(rows_deinit) struct rows rows = {0};
    if (!sql_query(sql, &rows, err,
                   "SELECT id, build, first_suspect, last_suspect, level_before, level_after"
                   " FROM steps WHERE series = %lld ORDER BY found_at_ms, found_tie_break",
                   stretch->series) ||
        !array_reserve(&series->steps, rows.count, err))
        return false;
    for (size_t row = 0; row < rows.count; row++) {
        const size_t index = stretch_find(stretch, rows_integer(&rows, row, STEP_BUILD));
        if (index == stretch->count)
            continue;
        struct trend_step *step = &series->steps.items[series->steps.count++];
        const size_t first = stretch_find(stretch, rows_integer(&rows, row, STEP_FIRST_SUSPECT));
        *step = (struct trend_step){
            .found = {
                .index = index,
                .first_suspect = first < index ? first : index,
                .last_suspect = stretch_find(stretch, rows_integer(&rows, row, STEP_LAST_SUSPECT)),
                .before = strtod(rows_text(&rows, row, STEP_BEFORE), NULL),
                .after = strtod(rows_text(&rows, row, STEP_AFTER), NULL),
            }};
        if (strcmp(rows_text(&rows, row, STEP_ID), step_id) == 0)
            found->step = step;
    }
    return found->step ? trends_keep_text(&found->trends, step_id, &found->step->id, err)
                       : error_no_step(err);
}

static bool read_series(struct step_in_series *found, struct sql *sql, const char *step_id,
                        struct error *err)
{
    CLEANUP(rows_deinit) struct rows rows = {0};
    if (!sql_query(sql, &rows, err,
                   "SELECT series.number, series.id, metric, builds.recorded_at_ms, tie_break"
                   " FROM steps JOIN series ON series.number = steps.series"
                   " JOIN builds ON builds.number = build WHERE steps.id = %Q",
                   step_id))
        return false;
    if (!rows.count)
        return error_no_step(err);
    struct stretch stretch = {
        rows_integer(&rows, 0, SERIES_NUMBER),
        .middle = {rows_integer(&rows, 0, BUILD_TIME), rows_integer(&rows, 0, BUILD_TIE_BREAK)}};
    const struct points_wanted wanted = {.before_count = BUILDS_ON_A_SIDE,
                                         .after_count = BUILDS_ON_A_SIDE};
    CLEANUP(points_deinit) struct points points = {0};
    if (!points_read(&points, sql, &stretch, 1, wanted, err) ||
        !array_push(&found->trends.series, err, (struct trend_series){0}))
        return false;
    struct trend_series *series = found->trends.series.items;
    series->is_lower_better = metric_traits_of(rows_text(&rows, 0, SERIES_METRIC)).is_lower_better;
    return trends_keep_text(&found->trends, rows_text(&rows, 0, SERIES_ID), &series->id, err) &&
           trends_keep_text(&found->trends, rows_text(&rows, 0, SERIES_METRIC), &series->metric,
                            err) &&
           add_builds(series, &stretch, &found->trends, err) &&
           add_steps(found, sql, &stretch, step_id, err) &&
           history_attach_traces(sql, &found->trends, err);
}

static void list_side(struct sql_list *ids, const struct step_side *side)
{
    for (size_t i = 0; i < side->count; i++)
        sql_list_add(ids, "%Q", side->traces[i]->id);
}

static bool hash_traces(struct step_in_series *found, struct sql *sql, struct error *err)
{
    const struct trend_series *series = found->trends.series.items;
    CLEANUP(sql_list_deinit) struct sql_list base = {0};
    CLEANUP(sql_list_deinit) struct sql_list head = {0};
    for (size_t i = 0; i < PROFILER_COUNT && series->is_lower_better; i++) {
        struct step_sides sides;
        if (step_sides_of_profiler(series, found->step, step_profilers[i], &sides)) {
            list_side(&base, &sides.before);
            list_side(&head, &sides.after);
        }
    }
    CLEANUP(rows_deinit) struct rows rows = {0};
    if (!sql_query(sql, &rows, err,
                   "SELECT coalesce(mapping_id, matched_mapping_id), app FROM files"
                   " WHERE id IN (%s, %s) ORDER BY id",
                   sql_list_text(&base), sql_list_text(&head)))
        return false;
    CLEANUP(sql_list_deinit) struct sql_list names = {0};
    for (size_t row = 0; row < rows.count; row++)
        sql_list_add(&names, "%s %s", rows_text(&rows, row, 0), rows_text(&rows, row, 1));
    const struct step *step = &found->step->found;
    const char *const texts[] = {step->after > step->before ? "rise" : "fall", sql_list_text(&base),
                                 sql_list_text(&head), sql_list_text(&names)};
    found->traces_hash = id_of_texts(texts, COUNT_OF(texts));
    found->trace_count = base.count + head.count;
    return true;
}

static bool read_cause(struct step_in_series *found, struct sql *sql, struct error *err)
{
    CLEANUP(rows_deinit) struct rows rows = {0};
    const char *id = found->step->id;
    if (!sql_query(sql, &rows, err,
                   "SELECT step, cause, profiler, needs_all_threads FROM step_causes"
                   " WHERE traces_hash = %Q OR step = %Q AND trace_count > %lld AND cause <> ''"
                   " ORDER BY step = %Q DESC LIMIT 1",
                   found->traces_hash.text, id, sql_count(found->trace_count), id))
        return false;
    found->is_explained = rows.count;
    if (!rows.count)
        return true;
    found->is_cause_stored = strcmp(rows_text(&rows, 0, 0), id) == 0;
    prose_say(&found->cause.words, "%s", rows_text(&rows, 0, 1));
    found->cause.needs_all_threads = rows_number(&rows, 0, 3);
    return trends_keep_text(&found->trends, rows_text(&rows, 0, 2), &found->cause.profiler, err);
}

bool step_in_series_init(struct step_in_series *found, struct database *catalog,
                         const char *step_id, struct error *err)
{
    CLEANUP(sql_release) struct sql *sql = sql_begin(catalog, SQL_SCANNER, err);
    return sql && read_series(found, sql, step_id, err) && hash_traces(found, sql, err) &&
           read_cause(found, sql, err);
}

void step_in_series_deinit(struct step_in_series *found)
{
    trends_deinit(&found->trends);
}

bool history_store_cause(struct database *catalog, const struct step_in_series *found,
                         struct error *err)
{
    CLEANUP(sql_release) struct sql *sql = sql_begin(catalog, SQL_WRITER, err);
    const struct step_cause *cause = &found->cause;
    return sql &&
           sql_run(sql, err,
                   "DELETE FROM step_causes WHERE step = %Q"
                   " OR NOT EXISTS (SELECT 1 FROM steps WHERE id = step);"
                   "INSERT INTO step_causes VALUES (%Q, %Q, %lld, %Q, %d, %Q)",
                   found->step->id, found->step->id, found->traces_hash.text,
                   sql_count(found->trace_count), cause->profiler ?: "", cause->needs_all_threads,
                   cause->words.text) &&
           sql_commit(sql, err);
}

bool history_read_version(struct database *catalog, uint64_t *version_out, struct error *err)
{
    CLEANUP(sql_release) struct sql *sql = sql_take(catalog, SQL_READER, err);
    return sql && sql_number(sql, version_out, err,
                             "SELECT (SELECT max(number) FROM sources) + coalesce((SELECT"
                             " max(sequence) FROM files WHERE kind = 'mapping'), 0)"
                             " + 1000003 * (SELECT coalesce(sum(build), 0) FROM steps)");
}

// The time of a point of `series`, or NULL. Its argument is how many points to pass.
#define TIME_OF_POINT(condition, direction)                                                        \
    "(SELECT recorded_at_ms FROM points WHERE points.series = series.number" condition             \
    " ORDER BY recorded_at_ms " direction " LIMIT 1 OFFSET %d)"

// A condition on `series` and `steps`. Its argument is RECENT_BUILDS - 1.
#define IS_RECENT                                                                                  \
    "attention > 0 AND steps.recorded_at_ms >= coalesce(" TIME_OF_POINT("", "DESC") ", 0)"

bool history_list_steps_to_explain(struct database *catalog, const char *project,
                                   const char *previous_id, struct rows *ids_out, struct error *err)
{
    CLEANUP(sql_release) struct sql *sql = sql_take(catalog, SQL_SCANNER, err);
    return sql &&
           sql_query(sql, ids_out, err,
                     "WITH traced AS (SELECT benchmark, min(builds.recorded_at_ms) AS since_ms"
                     "  FROM files CROSS JOIN sources CROSS JOIN builds"
                     "  WHERE file_id = id AND benchmark <> '' AND builds.number = build"
                     "  GROUP BY benchmark)"
                     " SELECT steps.id FROM steps JOIN series ON series.number = steps.series"
                     " JOIN traced ON traced.benchmark = series.benchmark"
                     " WHERE project = coalesce(%Q, project)"
                     " AND steps.id > %Q AND steps.recorded_at_ms >= since_ms AND (" IS_RECENT
                     "  OR NOT EXISTS (SELECT 1 FROM step_causes WHERE step = steps.id"
                     "   AND trace_count > 0))"
                     " ORDER BY steps.id LIMIT %d",
                     project, previous_id, RECENT_BUILDS - 1, STEPS_IN_A_LIST);
}

#define PREVIOUS_TIME TIME_OF_POINT(" AND recorded_at_ms < steps.recorded_at_ms", "DESC")
#define FIRST_TIME TIME_OF_POINT(" AND recorded_at_ms < earliest.recorded_at_ms", "DESC")
#define LAST_TIME TIME_OF_POINT(" AND recorded_at_ms >= latest.recorded_at_ms", "ASC")

char *history_select_traces_of_recent_steps(void)
{
    return sqlite3_mprintf(
        "SELECT file_id, abs(points.recorded_at_ms - (steps.recorded_at_ms"
        " + coalesce(" PREVIOUS_TIME ", steps.recorded_at_ms)) / 2) AS distance_ms"
        " FROM series CROSS JOIN steps CROSS JOIN builds AS earliest CROSS JOIN builds AS latest"
        " CROSS JOIN points CROSS JOIN sources"
        " WHERE steps.series = series.number AND " IS_RECENT
        " AND earliest.number = first_suspect AND latest.number = last_suspect"
        " AND points.series = series.number AND points.recorded_at_ms"
        " BETWEEN coalesce(" FIRST_TIME ", 0) AND coalesce(" LAST_TIME ", newest_at_ms)"
        " AND " IS_TRACE_OF_POINT,
        0, RECENT_BUILDS - 1, SIDE_BUILDS - 1, SIDE_BUILDS - 1);
}
