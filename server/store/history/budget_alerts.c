// Decides which exceeded budgets are news. store/trends/outbox.h sends the alerts.
#include "server/store/history/budgets.h"

#include "parser/base/clock.h"

// The arguments of both are a build's name, project and branch.
#define OF_BUILD "build_name = %Q AND project = %Q AND branch = %Q"
#define BUDGET_ALERT "kind = 'budget' AND " OF_BUILD
#define IS_UNSENT                                                                                  \
    "is_delivered = 0 AND NOT EXISTS (SELECT 1 FROM deliveries WHERE alert = alerts.number)"

// A budget is news if the series' newest build exceeds it, and it has been met since each earlier
// build at which it was announced. A build has one message. What it exceeds after that has gone out
// is left unnoted, and so is announced with the next build.
static bool note_news(struct sql *sql, row_number build, struct build_name name,
                      const struct sql_list *matches, struct rows *noted_out, struct error *err)
{
    // clang-format off
    return sql_query(sql, noted_out, err,
        WITH_BUDGET_MATCHES
        " INSERT INTO exceeded_budgets"
        " SELECT budget_id, series.id, builds.project, builds.branch, builds.name, ''"
        " FROM builds CROSS JOIN matches CROSS JOIN points CROSS JOIN series"
        " WHERE builds.number = %lld AND series.number = series_number"
        " AND points.series = series_number AND points.recorded_at_ms = builds.recorded_at_ms"
        " AND points.tie_break = builds.tie_break AND " POINT_EXCEEDS_BUDGET("points")
        " AND NOT EXISTS (SELECT 1 FROM points AS newer WHERE newer.series = series_number"
        "  AND (newer.recorded_at_ms, newer.tie_break) > (builds.recorded_at_ms, builds.tie_break))"
        " AND NOT EXISTS (SELECT 1 FROM exceeded_budgets AS known CROSS JOIN builds AS earlier"
        "  WHERE known.budget = budget_id AND known.series = series.id"
        "  AND earlier.name = known.build_name AND earlier.project = known.project"
        "  AND earlier.branch = known.branch AND earlier.number <> builds.number"
        "  AND NOT EXISTS (SELECT 1 FROM points AS met WHERE met.series = series_number"
        "   AND (met.recorded_at_ms, met.tie_break) >= (earlier.recorded_at_ms, earlier.tie_break)"
        "   AND NOT " POINT_EXCEEDS_BUDGET("met") "))"
        " AND NOT EXISTS (SELECT 1 FROM alerts WHERE " BUDGET_ALERT " AND NOT (" IS_UNSENT "))"
        " ON CONFLICT (budget, series, build_name) DO UPDATE SET budget = excluded.budget"
        " RETURNING budget",
        sql_list_text(matches), build, name.build, name.project, name.branch);
    // clang-format on
}

static bool raise_alert(struct sql *sql, struct build_name name, struct error *err)
{
    return sql_run(sql, err,
                   "INSERT INTO alerts VALUES ((SELECT coalesce(max(number), 0) + 1 FROM alerts),"
                   " %Q, %Q, %Q, %lld, 0, 'budget') ON CONFLICT (build_name, project, branch, kind)"
                   " DO UPDATE SET raised_at_ms = excluded.raised_at_ms",
                   name.project, name.branch, name.build, sql_count(calendar_now_ms()));
}

// If the build has also revealed a step, that step's message names the budgets too. The new time
// makes a replica that has already composed it start again.
static bool join_step_alert(struct sql *sql, row_number build, struct build_name name,
                            struct error *err)
{
    CLEANUP(rows_deinit) struct rows found = {0};
    if (!sql_query(sql, &found, err,
                   "SELECT alerts.number, build_name FROM alerts CROSS JOIN builds"
                   " WHERE EXISTS (SELECT 1 FROM alerts WHERE " BUDGET_ALERT " AND " IS_UNSENT ")"
                   " AND kind = 'step' AND " IS_UNSENT " AND builds.name = build_name"
                   " AND builds.project = alerts.project AND builds.branch = alerts.branch"
                   " AND EXISTS (SELECT 1 FROM steps WHERE steps.build = builds.number"
                   "  AND steps.recorded_at_ms = builds.recorded_at_ms AND found_at = %lld)"
                   " ORDER BY alerts.number LIMIT 1",
                   name.build, name.project, name.branch, build))
        return false;
    return !found.count || sql_run(sql, err,
                                   "UPDATE exceeded_budgets SET step_build_name = %Q"
                                   " WHERE step_build_name = '' AND " OF_BUILD ";"
                                   "DELETE FROM alerts WHERE " BUDGET_ALERT ";"
                                   "UPDATE alerts SET raised_at_ms = %lld WHERE number = %lld",
                                   rows_text(&found, 0, 1), name.build, name.project, name.branch,
                                   name.build, name.project, name.branch,
                                   sql_count(calendar_now_ms()), rows_integer(&found, 0, 0));
}

bool table_raise_budget_alert(struct sql *sql, row_number build, struct build_name name,
                              const struct sql_list *series, struct error *err)
{
    CLEANUP(stored_budgets_deinit) struct stored_budgets budgets = {0};
    if (!stored_budgets_init(&budgets, sql, err))
        return false;
    if (!budgets.list.count)
        return true;
    CLEANUP(sql_free_text)
    char *condition = sqlite3_mprintf("number IN (%s)", sql_list_text(series));
    CLEANUP(sql_list_deinit) struct sql_list matches = {0};
    CLEANUP(rows_deinit) struct rows noted = {0};
    return stored_budgets_match(&budgets, sql, condition, &matches, err) &&
           (!matches.count || note_news(sql, build, name, &matches, &noted, err)) &&
           (!noted.count || raise_alert(sql, name, err)) && join_step_alert(sql, build, name, err);
}
