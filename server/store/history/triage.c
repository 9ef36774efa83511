#include "server/store/history/triage.h"

#include "parser/base/clock.h"
#include "parser/base/string_set.h"
#include "parser/base/timestamp.h"

// A step of the same direction within this many builds of one that is gone is the same step.
enum { MAX_MOVED_BUILDS = 5 };

// For a row of `steps`.
#define IS_RISE                                                                                    \
    "CASE WHEN CAST(level_after AS DOUBLE PRECISION) > CAST(level_before AS DOUBLE PRECISION)"     \
    " THEN 1 ELSE 0 END"

// The label `commit` of the build whose number follows in parentheses. With a plain JOIN, SQLite
// would walk through every commit.
#define COMMIT_OF                                                                                  \
    "SELECT min(value) FROM sources CROSS JOIN source_labels"                                      \
    " WHERE source = sources.number AND key = 'commit' AND sources.build = "

json_t *history_triage_step(struct sql *sql, const char *id, const char *status,
                            const char *comment, struct error *err)
{
    CLEANUP(rows_deinit) struct rows rows = {0};
    const uint64_t now_ms = calendar_now_ms();
    if (!sql_query(sql, &rows, err,
                   "INSERT INTO triage SELECT steps.id, series.id, recorded_at_ms, " IS_RISE ","
                   " coalesce(%Q, 'open'), coalesce(%Q, ''), %lld"
                   " FROM steps JOIN series ON number = steps.series WHERE steps.id = %Q"
                   " ON CONFLICT (step) DO UPDATE SET status = coalesce(%Q, triage.status),"
                   " comment = coalesce(%Q, triage.comment), changed_at_ms = excluded.changed_at_ms"
                   " RETURNING status, comment",
                   status, comment, sql_count(now_ms), id, status, comment))
        return NULL;
    if (!rows.count) {
        error_set(err, ERROR_NOT_FOUND, "step_not_found",
                  "There is no such step. A build that arrived late or was deleted may have moved "
                  "it. Load the series again.");
        return NULL;
    }
    comment = rows_text(&rows, 0, 1);
    json_t *step =
        json_pack("{s:s, s:s, s:s?, s:s}", "id", id, "status", rows_text(&rows, 0, 0), "comment",
                  *comment ? comment : NULL, "triaged_at", format_timestamp(now_ms).text);
    if (!step)
        error_no_memory(err);
    return step;
}

enum step_column {
    STEP_ID,
    STEP_SERIES,
    STEP_BEFORE,
    STEP_AFTER,
    STEP_BUILD_NAME,
    STEP_STATUS,
    STEP_COMMENT,
    STEP_TRIAGED_AT_MS,
    STEP_BASE_COMMIT,
    STEP_HEAD_COMMIT,
};

// The wanted steps, and those that follow them in their series. Only the wanted ones get commits.
static bool select_steps(struct sql *sql, const struct sql_list *wanted, struct rows *rows_out,
                         struct error *err)
{
    return sql_query(
        sql, rows_out, err,
        "WITH wanted AS (SELECT id, series, found_at_ms,"
        "  (" COMMIT_OF "(SELECT points.build FROM points WHERE points.series = steps.series"
        "   AND (points.recorded_at_ms, points.tie_break) < (builds.recorded_at_ms, "
        "builds.tie_break)"
        "   ORDER BY points.recorded_at_ms DESC, points.tie_break DESC LIMIT 1)) AS base,"
        "  (" COMMIT_OF "last_suspect) AS head"
        "  FROM steps JOIN builds ON builds.number = first_suspect WHERE id IN (%s))"
        " SELECT steps.id, steps.series, level_before, level_after, name, status, comment,"
        " changed_at_ms, base, head FROM"
        " (SELECT series, min(found_at_ms) AS since_ms FROM wanted GROUP BY series) AS firsts"
        " CROSS JOIN steps JOIN builds ON number = build"
        " LEFT JOIN triage ON step = steps.id LEFT JOIN wanted ON wanted.id = steps.id"
        " WHERE steps.series = firsts.series AND steps.found_at_ms >= since_ms"
        " ORDER BY steps.series, steps.found_at_ms, found_tie_break",
        sql_list_text(wanted));
}

static struct step levels_at(const struct rows *rows, size_t row)
{
    return (struct step){.before = strtod(rows_text(rows, row, STEP_BEFORE), NULL),
                         .after = strtod(rows_text(rows, row, STEP_AFTER), NULL)};
}

// The build of the later step that undid the one in this row, or an empty text.
static const char *undoing_build(const struct rows *rows, size_t row)
{
    const struct step step = levels_at(rows, row);
    const row_number series = rows_integer(rows, row, STEP_SERIES);
    double later_change = 0;
    while (++row < rows->count && rows_integer(rows, row, STEP_SERIES) == series) {
        const struct step later = levels_at(rows, row);
        later_change += later.after - later.before;
        if (step_is_undone_by(&step, later_change))
            return rows_text(rows, row, STEP_BUILD_NAME);
    }
    return "";
}

static bool fill_step(struct trends *trends, struct trend_step *step, const struct rows *rows,
                      size_t row, struct error *err)
{
    for (enum step_status status = 0; status < STEP_STATUS_COUNT; status++)
        if (strcmp(rows_text(rows, row, STEP_STATUS), step_status_names[status]) == 0)
            step->triage.status = status;
    step->triage.changed_at_ms = rows_number(rows, row, STEP_TRIAGED_AT_MS);
    const char *base = rows_text(rows, row, STEP_BASE_COMMIT);
    const char *head = rows_text(rows, row, STEP_HEAD_COMMIT);
    return trends_keep_unless_empty(trends, rows_text(rows, row, STEP_COMMENT),
                                    &step->triage.comment, err) &&
           trends_keep_unless_empty(trends, undoing_build(rows, row), &step->undone_by, err) &&
           (!*base || !*head ||
            (trends_keep_text(trends, base, &step->commits.base, err) &&
             trends_keep_text(trends, head, &step->commits.head, err)));
}

bool history_attach_triage(struct sql *sql, struct trends *trends, struct error *err)
{
    CLEANUP(sql_list_deinit) struct sql_list wanted = {0};
    for (size_t i = 0; i < trends->series.count; i++)
        for (size_t step = 0; step < trends->series.items[i].steps.count; step++)
            sql_list_add(&wanted, "%Q", trends->series.items[i].steps.items[step].id);
    CLEANUP(rows_deinit) struct rows rows = {0};
    if (wanted.count && !select_steps(sql, &wanted, &rows, err))
        return false;
    CLEANUP(string_set_deinit) struct string_set row_ids = {0};
    for (size_t row = 0; row < rows.count; row++)
        if (string_set_add(&row_ids, span_of(rows_text(&rows, row, STEP_ID)), err) == NO_INDEX)
            return false;
    for (size_t i = 0; i < trends->series.count; i++) {
        for (size_t j = 0; j < trends->series.items[i].steps.count; j++) {
            struct trend_step *step = &trends->series.items[i].steps.items[j];
            uint32_t row = string_set_find(&row_ids, span_of(step->id ?: ""));
            if (row != NO_INDEX && !fill_step(trends, step, &rows, row, err))
                return false;
        }
    }
    return true;
}

bool table_follow_moved_steps(struct sql *sql, const struct sql_list *series, struct error *err)
{
    // Pairs of a decision without a step and a step without a decision, the closest first.
    CLEANUP(rows_deinit) struct rows pairs = {0};
    if (!sql_query(
            sql, &pairs, err,
            "SELECT step, steps.id, steps.recorded_at_ms FROM triage"
            " JOIN series ON series.id = triage.series JOIN steps ON steps.series = number"
            " WHERE number IN (%s) AND is_rise = " IS_RISE
            " AND NOT EXISTS (SELECT 1 FROM steps AS own WHERE own.id = triage.step)"
            " AND NOT EXISTS (SELECT 1 FROM triage AS own WHERE own.step = steps.id)"
            " AND (SELECT count(*) FROM points WHERE points.series = number AND"
            "  (points.recorded_at_ms BETWEEN triage.recorded_at_ms AND steps.recorded_at_ms"
            "  OR points.recorded_at_ms BETWEEN steps.recorded_at_ms AND"
            "  triage.recorded_at_ms)) <= %d"
            " ORDER BY abs(steps.recorded_at_ms - triage.recorded_at_ms), changed_at_ms DESC",
            sql_list_text(series), MAX_MOVED_BUILDS + 1))
        return false;
    for (size_t row = 0; row < pairs.count; row++) {
        const char *step = rows_text(&pairs, row, 1);
        if (!sql_run(sql, err,
                     "UPDATE triage SET step = %Q, recorded_at_ms = %lld WHERE step = %Q"
                     " AND NOT EXISTS (SELECT 1 FROM triage AS own WHERE own.step = %Q)",
                     step, rows_integer(&pairs, row, 2), rows_text(&pairs, row, 0), step))
            return false;
    }
    return true;
}

bool history_note_announced_steps(struct sql *sql, row_number alert, struct error *err)
{
    return sql_run(
        sql, err,
        "INSERT INTO triage SELECT steps.id, series.id, steps.recorded_at_ms, 1, 'open', '', 0"
        " FROM alerts CROSS JOIN builds CROSS JOIN steps CROSS JOIN series"
        " WHERE alerts.number = %lld AND kind = 'step' AND name = build_name"
        " AND builds.project = alerts.project AND builds.branch = alerts.branch"
        " AND steps.recorded_at_ms = builds.recorded_at_ms AND steps.build = builds.number"
        " AND series.number = steps.series AND " IS_RISE " = 1"
        " AND NOT EXISTS (SELECT 1 FROM deliveries WHERE alert = alerts.number)"
        " ON CONFLICT DO NOTHING",
        alert);
}

bool table_forget_announced_steps(struct sql *sql, const struct sql_list *series, struct error *err)
{
    return sql_run(sql, err,
                   "DELETE FROM triage WHERE changed_at_ms = 0"
                   " AND series IN (SELECT id FROM series WHERE number IN (%s))"
                   " AND NOT EXISTS (SELECT 1 FROM steps WHERE steps.id = step)",
                   sql_list_text(series));
}

bool table_copy_triage(struct sql *from, struct database *to, struct error *err)
{
    CLEANUP(rows_deinit) struct rows rows = {0};
    if (!sql_query(from, &rows, err,
                   "SELECT step, series, recorded_at_ms, is_rise, status, comment, changed_at_ms"
                   " FROM triage"))
        return false;
    CLEANUP(sql_release) struct sql *sql = sql_begin(to, SQL_WRITER, err);
    for (size_t row = 0; sql && row < rows.count; row++)
        if (!sql_run(sql, err,
                     "INSERT INTO triage VALUES (%Q, %Q, %lld, %lld, %Q, %Q, %lld)"
                     " ON CONFLICT (step) DO UPDATE SET status = excluded.status,"
                     " comment = excluded.comment, changed_at_ms = excluded.changed_at_ms"
                     " WHERE triage.changed_at_ms < excluded.changed_at_ms",
                     rows_text(&rows, row, 0), rows_text(&rows, row, 1),
                     rows_integer(&rows, row, 2), rows_integer(&rows, row, 3),
                     rows_text(&rows, row, 4), rows_text(&rows, row, 5),
                     rows_integer(&rows, row, 6)))
            return false;
    return sql && sql_commit(sql, err);
}
