// Stored budgets, and the series that each holds for.
#pragma once
#include "parser/results/budget.h"
#include "server/store/history/tables.h"

enum { MAX_STORED_BUDGETS = 500 };

// It borrows its texts. An empty project, branch or device stands for any.
struct stored_budget {
    const char *id;
    const char *text; // As the user wrote it.
    const char *project;
    const char *branch;
    const char *device;
    uint64_t created_at_ms;
    struct budget rule; // The parsed text.

    // Counted by stored_budgets_match().
    uint64_t series_count;
    uint64_t stopped_count;
};

// All zeros is an empty list.
struct stored_budgets {
    ARRAY(struct stored_budget) list; // Oldest first. They borrow from `rows`.
    struct rows rows;
};

MUST_CHECK bool stored_budgets_init(struct stored_budgets *budgets, struct sql *sql,
                                    struct error *err);
void stored_budgets_deinit(struct stored_budgets *budgets);

// Starts a statement. Its argument is the text of the list that stored_budgets_match() gives.
#define WITH_BUDGET_MATCHES                                                                        \
    "WITH matches (series_number, place, budget_id, max_value) AS (VALUES %s)"

// exceeds_limit(), in SQL.
#define POINT_EXCEEDS_BUDGET(points)                                                               \
    "CAST(" points ".median AS DOUBLE PRECISION) - CAST(max_value AS DOUBLE PRECISION)"            \
    " > 1e-14 * abs(CAST(max_value AS DOUBLE PRECISION))"

// Lists each pair of a budget and a series that it holds for. `condition` is on the table `series`;
// NULL means that memory ran out.
MUST_CHECK bool stored_budgets_match(struct stored_budgets *budgets, struct sql *sql,
                                     const char *condition, struct sql_list *matches_out,
                                     struct error *err);

// Stores the text, project, branch and device, unless they are stored already. It fails with
// ERROR_NO_MATCH if no series matches. This and the next belong inside a write transaction.
MUST_CHECK bool history_add_budget(struct sql *sql, struct stored_budget budget,
                                   struct content_id *id_out, bool *is_new_out, struct error *err);

// Fails with ERROR_NOT_FOUND for an unknown id.
MUST_CHECK bool history_remove_budget(struct sql *sql, const char *id, struct error *err);

// Fills `budgets` of each stored series.
MUST_CHECK bool history_attach_budgets(struct sql *sql, struct trends *trends, struct error *err);

// Adds the budgets of one catalog to the other, with what has been announced about them.
MUST_CHECK bool table_copy_budgets(struct sql *from, struct database *to, struct error *err);

// Raises an alert for the budgets that the build is the first to exceed, after it got measurements
// of these series and was judged. In budget_alerts.c.
MUST_CHECK bool table_raise_budget_alert(struct sql *sql, row_number build, struct build_name name,
                                         const struct sql_list *series, struct error *err);
