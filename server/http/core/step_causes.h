// Finds and stores the causes of steps, by comparing the stored traces on both sides.
#pragma once
#include "parser/explain/step_cause.h"
#include "server/http/core/background.h"
#include "server/store/base/content_id.h"

struct step_explanation {
    struct prose cause; // Empty if it is not known. Names stand between backticks.

    // The parameters of /compare for the step, such as "base=ID,ID&head=ID". Empty unless both
    // sides have stored traces.
    char comparison[2 * MAX_SIDE_TRACES * (CONTENT_ID_DIGITS + 1) + 32];
};

// Compares the traces only if the stored cause is outdated, which can take as long as /compare
// does. Fails with ERROR_NOT_FOUND for an unknown step. Call it outside any transaction and slot.
MUST_CHECK bool step_find_cause(struct server *server, const char *step_id,
                                struct step_explanation *explanation_out, struct error *err);

// Does that for each step that new traces may explain, or explain better.
background_task step_cause_task;

// The same for one project, to the end, for a caller that needs the causes now. Failures are only
// logged.
void server_explain_steps(struct server *server, const char *project);
