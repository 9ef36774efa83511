#include "server/http/traces.h"

#include "parser/write/report.h"
#include "server/http/reply.h"

#include <stdio.h>

enum { SHORT_ID_DIGITS = 8 };

static bool find_latest(struct request *request, struct entry *entry_out, struct error *err)
{
    struct catalog *catalog = request->server->store->catalog;
    struct entry_filter filter;
    if (!request_label_filter(request, &filter, err) ||
        !catalog->find_newest(catalog, &filter, entry_out, err))
        return false;
    const char *expected = request_parameter(request, "at");
    return !expected || strcmp(expected, entry_out->id.text) == 0 ||
           refuse(request, MHD_HTTP_CONFLICT, err, "latest_changed",
                  "Another trace is now the latest. Load the view again.");
}

bool find_trace(struct request *request, struct entry *entry_out, struct error *err)
{
    struct span name = request->path_argument;
    if (span_equals(name, "latest"))
        return find_latest(request, entry_out, err);
    struct content_id id;
    if (!content_id_parse(name, &id))
        return error_set(err, ERROR_NOT_FOUND, "trace_not_found",
                         "That is not the id of a trace, which has 32 hexadecimal digits or is "
                         "'latest'. Check that the link is whole.");
    struct catalog *catalog = request->server->store->catalog;
    return catalog->get(catalog, &id, entry_out, err);
}

const char *trace_title(const struct entry *entry, struct short_text *buffer)
{
    if (entry->title || entry->file_name)
        return entry->title ? entry->title : entry->file_name;
    (void)snprintf(buffer->text, sizeof buffer->text, "%.*s", SHORT_ID_DIGITS, entry->id.text);
    return buffer->text;
}

static bool is_own_parameter(const char *name)
{
    static const char *const names[] = {"label", "at", "signature", "format"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcmp(name, names[i]) == 0)
            return true;
    return false;
}

static bool use_stored_app(struct query *query, const struct entry *entry, struct error *err)
{
    return query->apps.count || !entry->app || query_set(query, "app", entry->app, err);
}

bool read_query(const struct request *request, const struct entry *entry, struct query *query,
                struct error *err)
{
    for (size_t i = 0; i < request->parameters.count; i++) {
        struct parameter parameter = request->parameters.items[i];
        if (!is_own_parameter(parameter.name) &&
            !query_set(query, parameter.name, parameter.value, err))
            return false;
    }
    query->search_step_limit = request->settings->max_search_steps;
    return use_stored_app(query, entry, err);
}

json_t *stored_info(const struct index *index, const struct entry *entry, struct error *err)
{
    CLEANUP(query_deinit) struct query query;
    query_init(&query);
    return use_stored_app(&query, entry, err) ? report_info(index, &query, err) : NULL;
}

json_t *summary_of(json_t *info)
{
    return json_pack("{s:O, s:O, s:O, s:O, s:I, s:O}", "layout", json_object_get(info, "layout"),
                     "mode", json_object_get(info, "mode"), "duration_ns",
                     json_object_get(info, "duration_ns"), "records",
                     json_object_get(info, "records"), "thread_count",
                     (json_int_t)json_array_size(json_object_get(info, "threads")), "app_packages",
                     json_object_get(info, "app_packages"));
}

json_t *describe_trace(const struct request *request, const struct entry *entry, json_t *details)
{
    struct short_text short_id;
    // clang-format off
    json_auto_t *trace = json_pack("{s:s, s:s++, s:s, s:s?, s:O, s:s?, s:b, s:I, s:s}",
        "id", entry->id.text,
        "url", request->public_url, "/t/", entry->id.text,
        "title", trace_title(entry, &short_id),
        "file_name", entry->file_name,
        "labels", entry->labels,
        "app", entry->app,
        "pinned", entry->pinned,
        "size_bytes", (json_int_t)entry->size_bytes,
        "uploaded_at", format_timestamp(entry->uploaded_at_ms).text);
    // clang-format on
    return json_object_update_missing(trace, details) == 0 ? json_incref(trace) : NULL;
}
