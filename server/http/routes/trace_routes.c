#include "server/http/routes/handlers.h"

#include "server/http/reply.h"
#include "server/http/resources/fields.h"
#include "server/http/resources/traces.h"

static bool read_words(const struct request *request, struct entry_filter *filter,
                       struct error *err)
{
    filter->words = request_parameter(request, "q");
    struct span rest = span_of(filter->words ? filter->words : "");
    if (!check_field_text(request->settings, "q", rest, err))
        return false;
    for (size_t i = 0; i < MAX_FILTER_TERMS; i++)
        span_split(&rest, ' ');
    return !rest.length || error_set(err, ERROR_USAGE, "bad_parameter",
                                     "A search can have at most %d words.", MAX_FILTER_TERMS);
}

// The summary holds the guess, which packages given by a user replace.
static json_t *describe_listed_trace(const struct request *request, const struct entry *entry)
{
    json_t *trace = describe_trace(request, entry, entry->summary);
    if (!entry->app)
        return trace;
    json_t *packages = json_array();
    for (struct span rest = span_of(entry->app); rest.length;) {
        struct span name = span_split(&rest, ',');
        if (name.length)
            json_array_append_new(packages, json_stringn(name.start, name.length));
    }
    json_object_set_new(trace, "app_packages", packages);
    return trace;
}

bool handle_list(struct request *request, struct error *err)
{
    struct entry_filter filter;
    struct paging paging;
    if (!request_check_names(request, "q, label, limit, offset", err) ||
        !request_label_filter(request, &filter, err) || !read_words(request, &filter, err) ||
        !request_paging(request, &paging, err))
        return false;

    struct catalog *catalog = request->server->store->catalog;
    CLEANUP(entry_page_deinit) struct entry_page page = {0};
    if (!catalog_list(catalog, &filter, paging.offset, paging.limit, &page, err))
        return false;
    json_auto_t *traces = json_array();
    for (size_t i = 0; i < page.entries.count; i++)
        if (json_array_append_new(traces, describe_listed_trace(request, &page.entries.items[i])))
            return error_no_memory(err);
    return reply_page_of(request, "traces", traces, page.total, paging, err);
}

static bool reply_info(struct request *request, const struct entry *entry, struct error *err)
{
    CLEANUP(query_deinit) struct query query;
    query_init(&query);
    json_auto_t *info =
        read_query(request, entry, &query, err) ? queried_info(request, entry, &query, err) : NULL;
    if (!info)
        return false;
    return reply_json(request, MHD_HTTP_OK, describe_trace(request, entry, info), err);
}

bool handle_info(struct request *request, struct error *err)
{
    CLEANUP(entry_deinit) struct entry entry = {0};
    return find_trace(request, &entry, err) && reply_info(request, &entry, err);
}

bool handle_change(struct request *request, struct error *err)
{
    CLEANUP(entry_deinit) struct entry before = {0};
    CLEANUP(entry_deinit) struct entry after = {0};
    if (!find_trace(request, &before, err))
        return false;
    json_auto_t *fields = request_json(request, err);
    struct entry_changes changes;
    // The parameters are tried first, so that a request that is refused changes nothing.
    CLEANUP(query_deinit) struct query query;
    query_init(&query);
    return fields && read_changes(request->settings, fields, &changes, err) &&
           read_query(request, &before, &query, err) &&
           catalog_update(request->server->store->catalog, &before.id, &changes, &after, err) &&
           (!changes.mapping || update_summary(request, &after, err)) &&
           reply_info(request, &after, err);
}

bool handle_delete(struct request *request, struct error *err)
{
    // A misspelt `label` would otherwise make "latest" mean another trace.
    if (!request_check_names(request, "label, at", err))
        return false;
    CLEANUP(entry_deinit) struct entry entry = {0};
    return find_trace(request, &entry, err) &&
           store_remove(request->server->store, &entry.id, err) &&
           reply_empty(request, MHD_HTTP_NO_CONTENT, err);
}
