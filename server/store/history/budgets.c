#include "server/store/history/budgets.h"

#include "parser/base/clock.h"

#include <ctype.h>
#include <stdio.h>

#define BUDGET_COLUMNS "id, budget, project, branch, device, created_at_ms"

bool stored_budgets_init(struct stored_budgets *budgets, struct sql *sql, struct error *err)
{
    const struct rows *rows = &budgets->rows;
    if (!sql_query(sql, &budgets->rows, err,
                   "SELECT " BUDGET_COLUMNS " FROM budgets ORDER BY created_at_ms, id"))
        return false;
    for (size_t row = 0; row < rows->count; row++) {
        struct stored_budget budget = {
            .id = rows_text(rows, row, 0),
            .text = rows_text(rows, row, 1),
            .project = rows_text(rows, row, 2),
            .branch = rows_text(rows, row, 3),
            .device = rows_text(rows, row, 4),
            .created_at_ms = rows_number(rows, row, 5),
        };
        if (!budget_parse(budget.text, &budget.rule, err) ||
            !array_push(&budgets->list, err, budget))
            return false;
    }
    return true;
}

void stored_budgets_deinit(struct stored_budgets *budgets)
{
    free(budgets->list.items);
    rows_deinit(&budgets->rows);
}

static bool allows(const char *wanted, const char *name)
{
    return !*wanted || strcmp(wanted, name ?: "") == 0;
}

static bool holds_for(const struct stored_budget *budget, const struct trend_series *series)
{
    return allows(budget->project, series->project) && allows(budget->branch, series->branch) &&
           allows(budget->device, series->device) &&
           budget_matches(&budget->rule, series->benchmark ?: "", series->metric);
}

bool stored_budgets_match(struct stored_budgets *budgets, struct sql *sql, const char *condition,
                          struct sql_list *matches_out, struct error *err)
{
    CLEANUP(rows_deinit) struct rows rows = {0};
    if (!condition)
        return error_no_memory(err);
    if (budgets->list.count &&
        !sql_query(sql, &rows, err,
                   "SELECT number, project, branch, device, benchmark, metric, overdue_at_ms"
                   " FROM series WHERE %s",
                   condition))
        return false;
    const uint64_t now_ms = calendar_now_ms();
    for (size_t row = 0; row < rows.count; row++) {
        const struct trend_series series = {.project = rows_text(&rows, row, 1),
                                            .branch = rows_text(&rows, row, 2),
                                            .device = rows_text(&rows, row, 3),
                                            .benchmark = rows_text(&rows, row, 4),
                                            .metric = rows_text(&rows, row, 5)};
        for (size_t i = 0; i < budgets->list.count; i++) {
            struct stored_budget *budget = &budgets->list.items[i];
            if (!holds_for(budget, &series))
                continue;
            budget->series_count++;
            budget->stopped_count += rows_number(&rows, row, 6) < now_ms;
            sql_list_add(matches_out, "(%lld, %lld, %Q, %Q)", rows_integer(&rows, row, 0),
                         (long long)i, budget->id,
                         format_real(budget_max_of(&budget->rule, series.metric)).text);
        }
    }
    return true;
}

// `column` is one of the table `series`. The message lists the values that it has.
static bool check_is_known(struct sql *sql, const char *column, const char *wanted,
                           struct error *err)
{
    CLEANUP(rows_deinit) struct rows rows = {0};
    if (*wanted && !sql_query(sql, &rows, err, "SELECT DISTINCT %s FROM series ORDER BY 1", column))
        return false;
    char known[230] = "";
    for (size_t row = 0; row < rows.count; row++) {
        const char *name = rows_text(&rows, row, 0);
        if (strcmp(name, wanted) == 0)
            return true;
        if (*name && !text_ends_with(known, "…"))
            text_join(known, ", ", "%s",
                      strlen(known) + strlen(name) + 8 < sizeof known ? name : "…");
    }
    return !*wanted || error_set(err, ERROR_NO_MATCH, "no_such_metric",
                                 "The budget matches no metric, because no results have the %s "
                                 "'%.90s'. There are: %s",
                                 column, wanted, *known ? known : "none");
}

// The names become a list of measurements, so that the error is the one of `metrics --budget`.
// `max_out` is in the metric's unit.
static bool check_matches_a_series(struct sql *sql, const struct stored_budget *budget,
                                   double *max_out, struct error *err)
{
    if (!check_is_known(sql, "project", budget->project, err) ||
        !check_is_known(sql, "branch", budget->branch, err) ||
        !check_is_known(sql, "device", budget->device, err))
        return false;
    CLEANUP(rows_deinit) struct rows rows = {0};
    if (!sql_query(sql, &rows, err,
                   "SELECT DISTINCT benchmark, metric, metric_rank FROM series"
                   " WHERE %Q IN ('', project) AND %Q IN ('', branch) AND %Q IN ('', device)"
                   " ORDER BY metric_rank, metric, benchmark",
                   budget->project, budget->branch, budget->device))
        return false;
    if (!rows.count)
        return error_set(err, ERROR_NO_MATCH, "no_such_metric",
                         "The budget matches no metric, because no results%s have been uploaded.",
                         *budget->project || *budget->branch || *budget->device
                             ? " with that project, branch and device"
                             : "");
    CLEANUP(measurements_deinit) struct measurements names = {0};
    for (size_t row = 0; row < rows.count; row++)
        if (!measurements_add(&names, rows_text(&rows, row, 0), rows_text(&rows, row, 1), "", 0,
                              err))
            return false;
    budget_checks checks = {0};
    const bool has_match = budget_check_all(&budget->rule, &names, &checks, err);
    *max_out = has_match ? checks.items->max : 0;
    free(checks.items);
    return has_match;
}

// Budgets that differ only in the case of letters, in spaces or in their units are one.
static struct content_id id_of(struct stored_budget budget, double max)
{
    char *to = budget.rule.subject;
    for (const char *at = to; *at; at++)
        if (*at != ' ')
            *to++ = (char)tolower((uint8_t)*at);
    *to = '\0';
    struct short_text limit;
    (void)snprintf(limit.text, sizeof limit.text, "%.14g", max);
    const char *const key[] = {budget.rule.subject, limit.text, budget.project, budget.branch,
                               budget.device};
    return id_of_texts(key, COUNT_OF(key));
}

static bool insert_budget(struct sql *sql, const struct stored_budget *budget, struct error *err)
{
    return sql_run(sql, err,
                   "INSERT INTO budgets (" BUDGET_COLUMNS ") VALUES (%Q, %Q, %Q, %Q, %Q, %lld)"
                   " ON CONFLICT DO NOTHING",
                   budget->id, budget->text, budget->project, budget->branch, budget->device,
                   sql_count(budget->created_at_ms));
}

bool history_add_budget(struct sql *sql, struct stored_budget budget, struct content_id *id_out,
                        bool *is_new_out, struct error *err)
{
    double max = 0;
    if (!budget_parse(budget.text, &budget.rule, err) ||
        !check_matches_a_series(sql, &budget, &max, err))
        return false;
    *id_out = id_of(budget, max);
    budget.id = id_out->text;
    budget.created_at_ms = calendar_now_ms();
    CLEANUP(rows_deinit) struct rows counts = {0};
    if (!sql_query(sql, &counts, err,
                   "SELECT count(*), count(*) FILTER (WHERE id = %Q) FROM budgets", budget.id))
        return false;
    *is_new_out = !rows_number(&counts, 0, 1);
    if (*is_new_out && rows_number(&counts, 0, 0) >= MAX_STORED_BUDGETS)
        return error_set(err, ERROR_CONFLICT, "too_many_budgets",
                         "A server holds at most %d budgets. Remove one first.",
                         MAX_STORED_BUDGETS);
    return insert_budget(sql, &budget, err);
}

bool history_remove_budget(struct sql *sql, const char *id, struct error *err)
{
    CLEANUP(rows_deinit) struct rows removed = {0};
    return sql_run(sql, err, "DELETE FROM exceeded_budgets WHERE budget = %Q", id) &&
           sql_query(sql, &removed, err, "DELETE FROM budgets WHERE id = %Q", id) &&
           (removed.changed || error_set(err, ERROR_NOT_FOUND, "budget_not_found",
                                         "There is no such budget. It may have been removed."));
}

static bool attach_to_series(const struct stored_budgets *budgets, struct trends *trends,
                             struct trend_series *series, struct error *err)
{
    struct trend_budget found[MAX_STORED_BUDGETS];
    size_t count = 0;
    for (size_t i = 0; i < budgets->list.count && count < COUNT_OF(found); i++) {
        const struct stored_budget *stored = &budgets->list.items[i];
        if (!holds_for(stored, series))
            continue;
        struct trend_budget budget = {.max = budget_max_of(&stored->rule, series->metric)};
        if (!trends_keep_text(trends, stored->id, &budget.id, err) ||
            !trends_keep_text(trends, stored->text, &budget.text, err))
            return false;
        size_t place = count++;
        for (; place && found[place - 1].max > budget.max; place--)
            found[place] = found[place - 1];
        found[place] = budget;
    }
    series->budget_count = count;
    return !count || (series->budgets = trends_keep(trends, found, count * sizeof *found, err));
}

bool history_attach_budgets(struct sql *sql, struct trends *trends, struct error *err)
{
    CLEANUP(stored_budgets_deinit) struct stored_budgets budgets = {0};
    if (!stored_budgets_init(&budgets, sql, err))
        return false;
    for (size_t i = 0; i < trends->series.count; i++)
        if (!attach_to_series(&budgets, trends, &trends->series.items[i], err))
            return false;
    return true;
}

bool table_copy_budgets(struct sql *from, struct database *to, struct error *err)
{
    CLEANUP(stored_budgets_deinit) struct stored_budgets budgets = {0};
    CLEANUP(rows_deinit) struct rows rows = {0};
    if (!stored_budgets_init(&budgets, from, err) ||
        !sql_query(from, &rows, err,
                   "SELECT budget, series, project, branch, build_name FROM exceeded_budgets"))
        return false;
    CLEANUP(sql_release) struct sql *sql = sql_begin(to, SQL_WRITER, err);
    for (size_t i = 0; sql && i < budgets.list.count; i++)
        if (!insert_budget(sql, &budgets.list.items[i], err))
            return false;
    for (size_t row = 0; sql && row < rows.count; row++)
        if (!sql_run(sql, err,
                     "INSERT INTO exceeded_budgets VALUES (%Q, %Q, %Q, %Q, %Q, '')"
                     " ON CONFLICT DO NOTHING",
                     rows_text(&rows, row, 0), rows_text(&rows, row, 1), rows_text(&rows, row, 2),
                     rows_text(&rows, row, 3), rows_text(&rows, row, 4)))
            return false;
    return sql && sql_commit(sql, err);
}
