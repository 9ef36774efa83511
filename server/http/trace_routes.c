#include "server/http/handlers.h"

#include "parser/write/report.h"
#include "server/http/fields.h"
#include "server/http/reply.h"
#include "server/http/traces.h"

enum { DEFAULT_PAGE_ENTRIES = 50, MAX_PAGE_ENTRIES = 1000 };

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
    uint64_t limit = DEFAULT_PAGE_ENTRIES;
    uint64_t offset = 0;
    if (!request_check_names(request, "q, label, limit, offset", err) ||
        !request_label_filter(request, &filter, err) || !read_words(request, &filter, err) ||
        !request_number(request, "limit", &limit, err) ||
        !request_number(request, "offset", &offset, err))
        return false;
    if (!limit || limit > MAX_PAGE_ENTRIES)
        limit = MAX_PAGE_ENTRIES;

    struct catalog *catalog = request->server->store->catalog;
    CLEANUP(entry_page_deinit) struct entry_page page = {0};
    if (!catalog->list(catalog, &filter, offset, limit, &page, err))
        return false;
    json_auto_t *traces = json_array();
    for (size_t i = 0; i < page.entries.count; i++)
        if (json_array_append_new(traces, describe_listed_trace(request, &page.entries.items[i])))
            return error_no_memory(err);
    return reply_json(request, MHD_HTTP_OK,
                      json_pack("{s:O, s:I, s:I, s:I}", "traces", traces, "total",
                                (json_int_t)page.total, "limit", (json_int_t)limit, "offset",
                                (json_int_t)offset),
                      err);
}

struct info_job {
    const struct query *query;
    json_t *info;
};

static bool read_info(const struct index *index, void *context, struct error *err)
{
    struct info_job *job = context;
    job->info = report_info(index, job->query, err);
    return job->info != NULL;
}

static bool reply_info(struct request *request, const struct entry *entry, struct error *err)
{
    CLEANUP(query_deinit) struct query query;
    query_init(&query);
    struct info_job job = {.query = &query};
    if (!read_query(request, entry, &query, err) ||
        !store_read_index(request->server->store, &entry->id, read_info, &job, err))
        return false;
    json_auto_t *info = job.info;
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
           store_update(request->server->store, &before.id, &changes, &after, err) &&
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
