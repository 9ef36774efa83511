// The stored causes of steps, and the builds around a step from which its cause is found.
#pragma once
#include "parser/explain/step_cause.h"
#include "server/store/base/content_id.h"
#include "server/store/database/sql.h"

// A step within a piece of its series. All zeros is an empty one.
struct step_in_series {
    struct trends trends; // One series, whose builds have their traces but no numbers.
    struct trend_step *step;

    // Of the step's direction, and of the traces that could be compared and their mappings. Steps
    // with the same hash have the same cause.
    struct content_id traces_hash;
    uint64_t trace_count;

    // The stored cause, if it is still the best. One from more traces than are left stays.
    bool is_explained;
    bool is_cause_stored; // Otherwise it is that of another step with the same hash.
    struct step_cause cause;
};

// Fails with ERROR_NOT_FOUND for an unknown step.
MUST_CHECK bool step_in_series_init(struct step_in_series *found, struct database *catalog,
                                    const char *step_id, struct error *err);
void step_in_series_deinit(struct step_in_series *found);

MUST_CHECK bool history_store_cause(struct database *catalog, const struct step_in_series *found,
                                    struct error *err);

// A number that changes with each upload that adds a mapping or a source, and when a step moves.
MUST_CHECK bool history_read_version(struct database *catalog, uint64_t *version_out,
                                     struct error *err);

// Lists, in the order of their ids and from after `previous_id`, the steps that have traces before
// them and are either recent or have never been explained. A NULL `project` stands for any.
MUST_CHECK bool history_list_steps_to_explain(struct database *catalog, const char *project,
                                              const char *previous_id, struct rows *ids_out,
                                              struct error *err);

// A query with the columns `file_id` and `distance_ms`: the traces on both sides of each step among
// its series' RECENT_BUILDS, and how far they are from it. The caller frees it with sqlite3_free().
// NULL if memory ran out.
char *history_select_traces_of_recent_steps(void);
