// Reads what /trends shows first: the newest steps, a row for each series, and the filters' values.
#include "server/store/trends/runs.h"
#include "server/store/trends/selection.h"

enum step_column {
    STEP_ID = SERIES_NAME_COLUMN_COUNT,
    LEVEL_BEFORE,
    LEVEL_AFTER,
    RECORDED_AT_MS,
    SOURCES,
    BUILD,
    FIRST_SUSPECT,
    LAST_SUSPECT,
};

#define STEPS_OF_SERIES "steps JOIN series ON series.number = steps.series"
#define STEP_ORDER "steps.recorded_at_ms DESC, steps.build DESC, metric_rank, series.number"

static bool select_steps(struct sql *sql, const char *condition, uint64_t offset, uint64_t limit,
                         struct rows *rows_out, struct error *err)
{
    return sql_query(
        sql, rows_out, err,
        "SELECT " SERIES_NAME_COLUMNS ", steps.id, level_before, level_after, steps.recorded_at_ms,"
        " (SELECT sources FROM points WHERE points.series = steps.series"
        "  AND points.recorded_at_ms = steps.recorded_at_ms AND points.build = steps.build),"
        " (SELECT name FROM builds WHERE number = steps.build),"
        " (SELECT name FROM builds WHERE number = first_suspect),"
        " (SELECT name FROM builds WHERE number = last_suspect)"
        " FROM " STEPS_OF_SERIES " WHERE steps.id IN (SELECT steps.id FROM " STEPS_OF_SERIES
        "  WHERE %s ORDER BY " STEP_ORDER " LIMIT %lld OFFSET %lld) ORDER BY " STEP_ORDER,
        condition, sql_count(limit), sql_count(offset));
}

static bool add_step(struct trends *steps, const struct rows *rows, size_t row,
                     const struct source_labels *labels, struct error *err)
{
    if (!array_push(&steps->series, err, (struct trend_series){0}))
        return false;
    struct trend_series *series = &steps->series.items[steps->series.count - 1];
    struct trend_step step = {.found = {.before = strtod(rows_text(rows, row, LEVEL_BEFORE), NULL),
                                        .after = strtod(rows_text(rows, row, LEVEL_AFTER), NULL)}};
    const size_t columns[] = {FIRST_SUSPECT, BUILD, LAST_SUSPECT};
    size_t *const places[] = {&step.found.first_suspect, &step.found.index,
                              &step.found.last_suspect};
    for (size_t i = 0; i < COUNT_OF(columns); i++) {
        struct trend_build build = {0};
        *places[i] = step.found.found_at = i;
        if (!trends_keep_text(steps, rows_text(rows, row, columns[i]), &build.name, err) ||
            !array_push(&series->builds, err, build))
            return false;
    }
    struct trend_build *build = &series->builds.items[step.found.index];
    build->recorded_at_ms = rows_integer(rows, row, RECORDED_AT_MS);
    return source_labels_apply(labels, span_of(rows_text(rows, row, SOURCES)), build, steps, err) &&
           series_read_names(steps, rows, row, series, err) &&
           trends_keep_text(steps, rows_text(rows, row, STEP_ID), &step.id, err) &&
           array_push(&series->steps, err, step);
}

// `condition` is on the table `steps`.
static bool read_steps(struct sql *sql, const char *condition, uint64_t offset, uint64_t limit,
                       struct trends *steps_out, struct error *err)
{
    CLEANUP(rows_deinit) struct rows rows = {0};
    steps_out->page = (struct trend_page){.is_known = true, .offset = offset};
    if (!condition)
        return error_no_memory(err);
    if (!sql_number(sql, &steps_out->page.total, err, "SELECT count(*) FROM steps WHERE %s",
                    condition) ||
        !select_steps(sql, condition, offset, limit, &rows, err))
        return false;
    CLEANUP(id_map_deinit) struct id_map sources = {0};
    for (size_t row = 0; row < rows.count; row++)
        if (!sources_collect(span_of(rows_text(&rows, row, SOURCES)), &sources, err))
            return false;
    CLEANUP(source_labels_deinit) struct source_labels labels = {0};
    if (!source_labels_init(&labels, sql, &sources, steps_out, err))
        return false;
    for (size_t row = 0; row < rows.count; row++)
        if (!add_step(steps_out, &rows, row, &labels, err))
            return false;
    return true;
}

// The project narrows the other choices.
static bool read_choices(struct sql *sql, const struct series_selection *selection,
                         struct trend_overview *overview, struct error *err)
{
    const char *project = selection->project_condition;
    CLEANUP(rows_deinit) struct rows rows = {0};
    if (!sql_query(
            sql, &rows, err,
            "WITH places AS MATERIALIZED (SELECT DISTINCT device, project, branch FROM series"
            "  WHERE " IS_LISTED_SERIES ")"
            " SELECT %d, project FROM places"
            " UNION SELECT %d, branch FROM places AS series WHERE %s"
            " UNION SELECT %d, device FROM places AS series WHERE %s"
            " UNION SELECT %d, name FROM"
            "  (SELECT DISTINCT benchmark AS name FROM series WHERE %s AND " IS_LISTED_SERIES ")"
            "  AS benchmarks"
            " UNION SELECT %d, name FROM"
            "  (SELECT DISTINCT metric AS name FROM series WHERE %s AND " IS_LISTED_SERIES ")"
            "  AS metrics ORDER BY 1, 2",
            TREND_CHOICE_PROJECT, TREND_CHOICE_BRANCH, project, TREND_CHOICE_DEVICE, project,
            TREND_CHOICE_BENCHMARK, project, TREND_CHOICE_METRIC, project))
        return false;
    for (size_t row = 0; row < rows.count; row++) {
        const char *text = rows_text(&rows, row, 1);
        if (!trends_keep_unless_empty(&overview->series, text, &text, err) ||
            !array_push(&overview->choices[rows_number(&rows, row, 0)], err, text))
            return false;
    }
    return true;
}

// It leaves out the tests that every step passes, since each costs a lookup for every step.
static char *steps_condition(const struct series_selection *selection, bool has_all_series,
                             const char *status)
{
    sqlite3_str *out = sqlite3_str_new(NULL);
    sqlite3_str_appendall(out, "TRUE");
    if (selection->since_ms || selection->until_ms < INT64_MAX)
        sqlite3_str_appendf(out,
                            " AND steps.recorded_at_ms >= %lld AND steps.recorded_at_ms < %lld",
                            selection->since_ms, selection->until_ms);
    if (!has_all_series)
        sqlite3_str_appendf(out, " AND steps.series + 0 IN (SELECT number FROM series WHERE %s)",
                            selection->condition);
    if (status && strcmp(status, "open") == 0)
        sqlite3_str_appendall(
            out, " AND steps.id NOT IN (SELECT step FROM triage WHERE status <> 'open')");
    else if (status)
        sqlite3_str_appendf(out, " AND steps.id IN (SELECT step FROM triage WHERE status = %Q)",
                            status);
    return sqlite3_str_finish(out);
}

bool trends_read_overview(struct sql *sql, const struct series_filter *filter,
                          struct overview_page page, struct trend_overview *overview_out,
                          struct error *err)
{
    CLEANUP(series_selection_deinit) struct series_selection selection = {0};
    if (!series_selection_init(&selection, sql, filter, err))
        return false;
    overview_out->stopped_total = selection.stopped_total;
    uint64_t series_count = 0;
    if (!sql_number(sql, &series_count, err, "SELECT count(*) FROM series WHERE " IS_LISTED_SERIES))
        return false;
    CLEANUP(sql_free_text)
    char *condition = steps_condition(&selection, !filter->id && selection.total == series_count,
                                      page.steps_status);
    struct series_page rows = {page.series_offset, page.series_limit, .enough_builds = UINT64_MAX};
    return series_read_page(sql, &selection, rows, RECENT_BUILDS, &overview_out->series, err) &&
           read_steps(sql, condition, page.steps_offset, page.steps_limit, &overview_out->steps,
                      err) &&
           read_choices(sql, &selection, overview_out, err);
}

bool trends_read_steps_of(struct sql *sql, struct build_name build, struct trends *steps_out,
                          struct error *err)
{
    CLEANUP(sql_free_text)
    char *condition = sqlite3_mprintf(
        "(steps.recorded_at_ms, steps.build) IN (SELECT recorded_at_ms, number FROM builds"
        " WHERE name = %Q AND project = %Q AND branch = %Q)",
        build.build, build.project, build.branch);
    return read_steps(sql, condition, 0, UINT64_MAX, steps_out, err);
}
