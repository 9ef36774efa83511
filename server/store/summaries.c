// The part of the store that keeps the summaries of traces up to date. A summary depends on how the
// trace is read, and its guess at the app's packages depends on the mapping.
#include "server/store/store.h"

#include "parser/base/cancel.h"
#include "parser/query/selection.h"
#include "parser/write/report.h"

static bool summarise(const struct cached_index *cached, const struct renaming *renaming,
                      void *summary_out, struct error *err)
{
    CLEANUP(query_deinit) struct query query;
    query_init(&query);
    query.renaming = renaming;
    const struct index *index = index_for_query(cached->index, &query, err);
    json_auto_t *info = index ? report_info(index, &query, err) : NULL;
    return info && ((*(json_t **)summary_out = trace_kind.summarise(info)) || error_no_memory(err));
}

bool store_failure_may_pass(const struct error *err)
{
    return err->kind == ERROR_BUSY || err->kind == ERROR_DISK_FULL || error_is_cancellation(err);
}

bool store_refresh_summary(struct store *store, const struct stored_file *trace, struct error *err)
{
    if (!stored_file_has_outdated_summary(trace))
        return true;
    struct stored_file without_app = {.id = trace->id, .mapping = trace->mapping};
    json_auto_t *summary = NULL;
    if (!store_read_index(store, &without_app, summarise, &summary, err) &&
        store_failure_may_pass(err))
        return false;
    // A trace that cannot be read keeps its summary, or it would be tried for ever.
    return catalog_set_summary(store->catalog, trace, summary ? summary : trace->summary, err);
}

bool store_refresh_next_summary(struct store *store, uint64_t below_version, struct error *err)
{
    CLEANUP(stored_file_deinit) struct stored_file trace = {0};
    return catalog_find_outdated_summary(store->catalog, below_version, &trace, err) &&
           store_refresh_summary(store, &trace, err);
}
