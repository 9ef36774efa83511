#include "server/http/core/step_causes.h"

#include "parser/base/clock.h"
#include "parser/compare/run_selection.h"
#include "parser/merge/merged_set.h"
#include "server/http/core/log.h"
#include "server/http/core/server_state.h"
#include "server/store/history/step_causes.h"
#include "server/store/store.h"

struct new_run {
    const struct stored_file *trace;
    struct query query;
    struct runs *runs;
    enum side side;
};

static bool read_run(const struct cached_index *cached, const struct renaming *renaming,
                     void *context, struct error *err)
{
    struct new_run *run = context;
    const char *app = run->trace->app;
    struct query query = run->query;
    query.renaming = renaming;
    query.apps.items = &app;
    query.apps.count = app != NULL;
    const struct index *index = index_for_query(cached->index, &query, err);
    return index &&
           runs_add_trace(run->runs, run->side, (struct run_name){.title = ""}, index, &query, err);
}

static bool add_stored_run(void *context, const struct trend_trace *listed,
                           const struct query *query, struct runs *runs, enum side side,
                           struct error *err)
{
    struct server *server = context;
    struct content_id id = {0};
    content_id_parse(span_of(listed->id), &id);
    CLEANUP(stored_file_deinit) struct stored_file trace = {0};
    struct new_run run = {&trace, *query, runs, side};
    // A trace that lacks what the query asks for ends this attempt; other faulty ones are left out.
    return (catalog_get(server->store->catalog, &trace_kind, &id, &trace, err) &&
            store_read_index(server->store, &trace, read_run, &run, err)) ||
           (error_is_fault_of_trace(err) && err->kind != ERROR_NO_MATCH);
}

// It holds as much memory as any comparison, so it takes a comparison's slot.
static bool compare_step(struct server *server, const struct trend_series *series,
                         const struct trend_step *step, struct step_cause *cause_out,
                         struct error *err)
{
    struct slots *slots = &server->scheduler.long_queries;
    if (!slots_take(slots, err))
        return false;
    const bool is_done =
        step_cause_find(series, step, (struct step_reader){add_stored_run, server}, cause_out, err);
    slots_release(slots);
    return is_done;
}

static void join_side(struct step_explanation *explanation, const char *name,
                      const struct step_side *side)
{
    text_join(explanation->comparison, "&", "%s=%s", name, side->traces[0]->id);
    for (size_t i = 1; i < side->count; i++)
        text_join(explanation->comparison, ",", "%s", side->traces[i]->id);
}

bool step_find_cause(struct server *server, const char *step_id,
                     struct step_explanation *explanation_out, struct error *err)
{
    struct database *catalog = server->store->catalog;
    CLEANUP(step_in_series_deinit) struct step_in_series found = {0};
    if (!step_in_series_init(&found, catalog, step_id, err))
        return false;
    const struct trend_series *series = found.trends.series.items;
    if ((!found.is_explained && found.trace_count &&
         !compare_step(server, series, found.step, &found.cause, err)) ||
        (!found.is_cause_stored && found.trace_count &&
         !history_store_cause(catalog, &found, err)) ||
        !step_cause_apply(&found.cause, found.step, &found.trends, err))
        return false;
    *explanation_out = (struct step_explanation){.cause = found.cause.words};
    struct step_sides sides;
    if (!step_sides_find(series, found.step, &sides))
        return true;
    join_side(explanation_out, "base", &sides.before);
    join_side(explanation_out, "head", &sides.after);
    if (found.cause.needs_all_threads)
        text_join(explanation_out->comparison, "&", "thread=all");
    return true;
}

// Goes on from after `*previous`, which it advances. Returns whether there is more to do.
static bool explain_for_a_while(struct server *server, const char *project,
                                struct content_id *previous)
{
    struct error err;
    CLEANUP(rows_deinit) struct rows ids = {0};
    if (!history_list_steps_to_explain(server->store->catalog, project, previous->text, &ids,
                                       &err)) {
        log_background_failure(&err);
        return false;
    }
    const uint64_t end_ns = steady_now_ns() + BACKGROUND_STEP_NS;
    for (size_t row = 0; row < ids.count && (!row || steady_now_ns() < end_ns); row++) {
        struct step_explanation unused;
        content_id_parse(span_of(rows_text(&ids, row, 0)), previous);
        if (!step_find_cause(server, previous->text, &unused, &err))
            log_background_failure(&err);
    }
    return ids.count && cancel_check(&err);
}

void server_explain_steps(struct server *server, const char *project)
{
    for (struct content_id previous = {0}; explain_for_a_while(server, project, &previous);)
        continue;
}

// A step that the pass has left behind may have got traces since, so passes follow each other until
// one has run without an upload. A pass every few minutes finds other changes, and tries again.
uint64_t step_cause_task(struct server *server)
{
    struct cause_pass *pass = &server->cause_pass;
    uint64_t version = 0;
    struct error err;
    if (!*pass->previous.text) {
        if (!history_read_version(server->store->catalog, &version, &err)) {
            log_background_failure(&err);
            return BACKGROUND_REST_NS;
        }
        if (version == pass->version &&
            steady_now_ns() < pass->started_ns + 10 * BACKGROUND_REST_NS)
            return BACKGROUND_REST_NS;
        *pass = (struct cause_pass){.version = version, .started_ns = steady_now_ns()};
    }
    if (!explain_for_a_while(server, NULL, &pass->previous))
        pass->previous = (struct content_id){0};
    return 0;
}
