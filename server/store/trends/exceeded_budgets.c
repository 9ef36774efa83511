#include "server/store/trends/exceeded_budgets.h"

#include "parser/base/clock.h"
#include "server/store/trends/selection.h"

enum { PLACE = SERIES_NAME_COLUMN_COUNT, MAX_VALUE, MEDIAN, BUILD, RECORDED_AT_MS, OVERDUE_AT_MS };

static bool add_row(const struct stored_budgets *budgets, const struct rows *rows, size_t row,
                    struct trends *exceeded, struct error *err)
{
    const struct stored_budget *stored = &budgets->list.items[rows_number(rows, row, PLACE)];
    struct trend_budget budget = {.max = strtod(rows_text(rows, row, MAX_VALUE), NULL)};
    struct trend_build build = {.median = strtod(rows_text(rows, row, MEDIAN), NULL),
                                .recorded_at_ms = rows_integer(rows, row, RECORDED_AT_MS)};
    struct trend_series series = {
        .budget_count = 1,
        .has_stopped = rows_number(rows, row, OVERDUE_AT_MS) < calendar_now_ms(),
    };
    return trends_keep_text(exceeded, stored->id, &budget.id, err) &&
           trends_keep_text(exceeded, stored->text, &budget.text, err) &&
           trends_keep_text(exceeded, rows_text(rows, row, BUILD), &build.name, err) &&
           (series.budgets = trends_keep(exceeded, &budget, sizeof budget, err)) &&
           series_read_names(exceeded, rows, row, &series, err) &&
           array_push(&exceeded->series, err, series) &&
           array_push(&exceeded->series.items[exceeded->series.count - 1].builds, err, build);
}

// `series_condition` is on the table `series`. `build_query` gives the number of the build to
// look at, and may refer to that table and to `matches`.
static bool read_exceeded(struct sql *sql, struct stored_budgets *budgets,
                          const char *series_condition, const char *build_query,
                          struct trends *exceeded_out, struct error *err)
{
    CLEANUP(sql_list_deinit) struct sql_list matches = {0};
    CLEANUP(rows_deinit) struct rows rows = {0};
    if (!build_query)
        return error_no_memory(err);
    if (!stored_budgets_match(budgets, sql, series_condition, &matches, err))
        return false;
    // clang-format off
    if (matches.count && !sql_query(sql, &rows, err,
            WITH_BUDGET_MATCHES
            " SELECT " SERIES_NAME_COLUMNS ", place, max_value, median, builds.name,"
            " builds.recorded_at_ms, overdue_at_ms"
            " FROM matches CROSS JOIN series CROSS JOIN builds CROSS JOIN points"
            " WHERE series.number = series_number AND builds.number = (%s)"
            " AND points.series = series_number AND points.recorded_at_ms = builds.recorded_at_ms"
            " AND points.tie_break = builds.tie_break AND " POINT_EXCEEDS_BUDGET("points")
            " ORDER BY builds.recorded_at_ms DESC, builds.number, metric_rank, metric, benchmark,"
            " device, series.id, place",
            sql_list_text(&matches), build_query))
        return false;
    // clang-format on
    for (size_t row = 0; row < rows.count; row++)
        if (!add_row(budgets, &rows, row, exceeded_out, err))
            return false;
    return true;
}

bool trends_read_exceeded_now(struct sql *sql, struct stored_budgets *budgets,
                              struct trends *exceeded_out, struct error *err)
{
    return read_exceeded(sql, budgets, "TRUE",
                         "SELECT build FROM points AS newest WHERE newest.series = series_number"
                         " ORDER BY newest.recorded_at_ms DESC, newest.tie_break DESC LIMIT 1",
                         exceeded_out, err);
}

bool trends_read_exceeded_by(struct sql *sql, row_number build, struct trends *exceeded_out,
                             struct error *err)
{
    CLEANUP(stored_budgets_deinit) struct stored_budgets budgets = {0};
    CLEANUP(sql_free_text)
    char *condition = sqlite3_mprintf(
        "(project, branch) IN (SELECT project, branch FROM builds WHERE number = %lld)", build);
    CLEANUP(sql_free_text) char *query = sqlite3_mprintf("%lld", build);
    return stored_budgets_init(&budgets, sql, err) &&
           read_exceeded(sql, &budgets, condition, query, exceeded_out, err);
}

bool trends_read_exceeded_in_alert(struct sql *sql, struct build_name build, bool is_budget_alert,
                                   struct trends *exceeded_out, struct error *err)
{
    CLEANUP(stored_budgets_deinit) struct stored_budgets budgets = {0};
    CLEANUP(sql_free_text)
    char *condition = sqlite3_mprintf("project = %Q AND branch = %Q", build.project, build.branch);
    CLEANUP(sql_free_text)
    char *query = sqlite3_mprintf(
        "SELECT max(noted.number) FROM exceeded_budgets AS known CROSS JOIN builds AS noted"
        " WHERE known.budget = budget_id AND known.series = series.id AND %s = %Q"
        " AND noted.name = build_name AND noted.project = known.project"
        " AND noted.branch = known.branch",
        is_budget_alert ? "step_build_name = '' AND build_name" : "step_build_name", build.build);
    return stored_budgets_init(&budgets, sql, err) &&
           read_exceeded(sql, &budgets, condition, query, exceeded_out, err);
}
