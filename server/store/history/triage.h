// What people have decided about steps, and what helps them to decide.
//
// A decision is kept apart from its step, which judging may remove and find again. A step that has
// been announced gets one too, which is open and has no time, so that it is known wherever it
// moves.
#pragma once
#include "server/store/history/tables.h"

// Sets the status, which is one of `step_status_names`, and the comment. NULL leaves either as it
// is. It belongs inside a write transaction, and fails with ERROR_NOT_FOUND for an unknown step.
// The caller owns the result, which has the step's `id`, `status`, `comment` and `triaged_at`.
MUST_CHECK json_t *history_triage_step(struct sql *sql, const char *id, const char *status,
                                       const char *comment, struct error *err);

// Fills `triage`, `undone_by` and `commits` of each step that has an id. These depend on the whole
// series, however few of its builds `trends` holds.
MUST_CHECK bool history_attach_triage(struct sql *sql, struct trends *trends, struct error *err);

// When a late or a deleted build moves a step, it gets another id. This moves the decision along,
// after these series have been judged.
MUST_CHECK bool table_follow_moved_steps(struct sql *sql, const struct sql_list *series,
                                         struct error *err);

// Notes the steps of an alert, if every webhook has got it.
MUST_CHECK bool history_note_announced_steps(struct sql *sql, row_number alert, struct error *err);

// After measurements of these series were removed: if an announced step has gone with them, one
// that comes in its place is news.
MUST_CHECK bool table_forget_announced_steps(struct sql *sql, const struct sql_list *series,
                                             struct error *err);

// Adds each decision of one catalog to the other, unless that has a later one.
MUST_CHECK bool table_copy_triage(struct sql *from, struct database *to, struct error *err);
