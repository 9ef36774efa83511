// Sums a build's measurements up as one point of each series, and keeps the build in its place.
#include "server/store/history/tables.h"

#include "parser/base/statistics.h"

struct build_update {
    row_number build;
    struct position old_position;
    struct position position;
    bool is_empty; // It has no sources any more.
};

// A build has the earliest time of its sources that are not tied to another, or else of any.
static bool read_positions(struct sql *sql, struct build_update *update, struct error *err)
{
    CLEANUP(rows_deinit) struct rows rows = {0};
    if (!sql_query(sql, &rows, err,
                   "SELECT recorded_at_ms, tie_break, (SELECT recorded_at_ms FROM sources"
                   "  WHERE build = builds.number ORDER BY " IS_TIED_SOURCE
                   ", recorded_at_ms LIMIT 1)"
                   " FROM builds WHERE number = %lld",
                   update->build))
        return false;
    update->old_position = (struct position){rows_integer(&rows, 0, 0), rows_integer(&rows, 0, 1)};
    update->position = update->old_position;
    update->is_empty = !*rows_text(&rows, 0, 2);
    if (!update->is_empty)
        update->position.recorded_at_ms = rows_integer(&rows, 0, 2);
    return true;
}

enum { SERIES, SOURCE, CONDITIONS, RUNS };

// Takes the measurements of one series from `*row` on. The point has the conditions of the last.
static bool add_point(const struct build_update *update, const struct rows *measurements,
                      size_t *row, struct sql_list *points, struct error *err)
{
    const row_number series = rows_integer(measurements, *row, SERIES);
    CLEANUP(sql_list_deinit) struct sql_list sources = {0};
    CLEANUP(real_list_deinit) real_list runs = {0};
    for (; *row < measurements->count && rows_integer(measurements, *row, SERIES) == series;
         ++*row) {
        sql_list_add(&sources, "%s", rows_text(measurements, *row, SOURCE));
        if (!real_list_parse(&runs, rows_text(measurements, *row, RUNS), err))
            return false;
    }
    if (!runs.count)
        return error_set(err, ERROR_SYSTEM, "catalog_error",
                         "The catalog holds a measurement without runs.");
    sql_list_add(points, "(%lld, %lld, %lld, %lld, %lld, %Q, %Q, %Q)", series,
                 update->position.recorded_at_ms, update->position.tie_break, update->build,
                 rows_integer(measurements, *row - 1, CONDITIONS),
                 format_real(scan_build_value(runs.items, runs.count)).text,
                 format_real(percentile_of(runs.items, runs.count, 50)).text,
                 sql_list_text(&sources));
    return true;
}

// Of the copies of a result file only the first counts, and the next takes over if that is deleted.
// Adding 0 makes SQLite read through the build's measurements once, instead of looking each series
// up in each source.
static bool select_measurements(struct sql *sql, row_number build, const struct sql_list *series,
                                struct rows *rows_out, struct error *err)
{
    return sql_query(sql, rows_out, err,
                     "SELECT series, source, conditions, runs"
                     " FROM sources JOIN measurements ON source = number"
                     " WHERE build = %lld AND series + 0 IN (%s)"
                     " AND (results_hash = 0 OR number IN (SELECT min(number) FROM sources"
                     "  WHERE build = %lld GROUP BY results_hash, device))"
                     " ORDER BY series, recorded_at_ms, source",
                     build, sql_list_text(series), build);
}

static bool replace_points(struct sql *sql, const struct build_update *update,
                           const struct sql_list *series, struct error *err)
{
    CLEANUP(rows_deinit) struct rows measurements = {0};
    CLEANUP(rows_deinit) struct rows removed = {0};
    if (!select_measurements(sql, update->build, series, &measurements, err) ||
        !sql_query(sql, &removed, err,
                   "DELETE FROM points WHERE series IN (%s) AND recorded_at_ms = %lld"
                   " AND tie_break = %lld RETURNING series",
                   sql_list_text(series), update->old_position.recorded_at_ms,
                   update->old_position.tie_break))
        return false;
    CLEANUP(sql_list_deinit) struct sql_list shorter = {0};
    CLEANUP(sql_list_deinit) struct sql_list longer = {0};
    CLEANUP(sql_list_deinit) struct sql_list points = {0};
    sql_list_add_numbers(&shorter, &removed);
    for (size_t row = 0; row < measurements.count;) {
        sql_list_add(&longer, "%lld", rows_integer(&measurements, row, SERIES));
        if (!add_point(update, &measurements, &row, &points, err))
            return false;
    }
    return sql_run(sql, err,
                   "UPDATE series SET build_count = build_count - 1 WHERE number IN (%s);"
                   "UPDATE series SET build_count = build_count + 1 WHERE number IN (%s);%s%s",
                   sql_list_text(&shorter), sql_list_text(&longer),
                   points.count ? "INSERT INTO points VALUES " : "",
                   points.count ? sql_list_text(&points) : "");
}

// All of a build's series change when it moves.
static bool move_build(struct sql *sql, const struct build_update *update,
                       const struct sql_list *changed, struct history_change *change,
                       struct error *err)
{
    CLEANUP(rows_deinit) struct rows rows = {0};
    if (!sql_query(sql, &rows, err,
                   "UPDATE builds SET recorded_at_ms = %lld WHERE number = %lld;"
                   "SELECT series FROM sources JOIN measurements ON source = number"
                   " WHERE build = %lld UNION SELECT number FROM series WHERE number IN (%s)",
                   update->position.recorded_at_ms, update->build, update->build,
                   sql_list_text(changed)))
        return false;
    CLEANUP(sql_list_deinit) struct sql_list series = {0};
    sql_list_add_numbers(&series, &rows);
    bool is_earlier = position_compare(update->position, update->old_position) < 0;
    const struct position changes[] = {is_earlier ? update->position : update->old_position,
                                       is_earlier ? update->old_position : update->position};
    return replace_points(sql, update, &series, err) &&
           table_judge(sql, &series, changes, COUNT_OF(changes), change, err);
}

bool table_update_build(struct sql *sql, row_number build, const struct sql_list *series,
                        struct history_change *change, struct error *err)
{
    struct build_update update = {.build = build};
    if (!read_positions(sql, &update, err))
        return false;
    if (position_compare(update.position, update.old_position))
        return move_build(sql, &update, series, change, err);
    if (series->count && !(replace_points(sql, &update, series, err) &&
                           table_judge(sql, series, &update.position, 1, change, err)))
        return false;
    return !update.is_empty || sql_run(sql, err, "DELETE FROM builds WHERE number = %lld", build);
}
