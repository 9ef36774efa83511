#include "server/http/resources/traces.h"

#include "parser/write/report.h"
#include "server/http/reply.h"
#include "server/http/resources/artifacts.h"

#include <stdio.h>

enum { SHORT_ID_DIGITS = 8 };

static bool find_latest(struct request *request, struct entry *entry_out, struct error *err)
{
    struct catalog *catalog = request->server->store->catalog;
    struct entry_filter filter;
    if (!request_label_filter(request, &filter, err) ||
        !catalog_find_newest(catalog, &filter, entry_out, err))
        return false;
    const char *expected = request_parameter(request, "at");
    return !expected || strcmp(expected, entry_out->id.text) == 0 ||
           refuse(request, MHD_HTTP_CONFLICT, err, "latest_changed",
                  "Another trace is now the latest. Load the view again.");
}

static bool find_entry(struct request *request, struct entry *entry_out, struct error *err)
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
    return catalog_get(catalog, &id, entry_out, err);
}

bool use_mapping(struct request *request, const char *given, struct entry *entry, struct error *err)
{
    if (!given)
        return true;
    if (request->access == ACCESS_LINK)
        return refuse(request, MHD_HTTP_FORBIDDEN, err, "forbidden",
                      "A signed link cannot choose a mapping.");
    CLEANUP(artifact_deinit) struct artifact mapping = {0};
    if (*given && !find_given_artifact(request, ARTIFACT_MAPPING, given, &mapping, err))
        return false;
    entry->mapping = mapping.id;
    return true;
}

bool find_trace(struct request *request, struct entry *entry_out, struct error *err)
{
    return find_entry(request, entry_out, err) &&
           use_mapping(request, request_parameter(request, "mapping"), entry_out, err);
}

const char *trace_title(const struct entry *entry, struct short_text *buffer)
{
    if (entry->title || entry->file_name)
        return entry->title ? entry->title : entry->file_name;
    (void)snprintf(buffer->text, sizeof buffer->text, "%.*s", SHORT_ID_DIGITS, entry->id.text);
    return buffer->text;
}

static bool use_stored_app(struct query *query, const struct entry *entry, struct error *err)
{
    return query->apps.count || !entry->app || query_set(query, "app", entry->app, err);
}

bool read_query_except(const struct request *request, const char *own_names,
                       const struct entry *entry, struct query *query, struct error *err)
{
    for (size_t i = 0; i < request->parameters.count; i++) {
        struct parameter parameter = request->parameters.items[i];
        if (!is_listed_name(parameter.name, "label, at, signature, format, mapping") &&
            !is_listed_name(parameter.name, own_names) &&
            !query_set(query, parameter.name, parameter.value, err))
            return false;
    }
    query->search_step_limit = request->settings->max_search_steps;
    return use_stored_app(query, entry, err);
}

bool read_query(const struct request *request, const struct entry *entry, struct query *query,
                struct error *err)
{
    return read_query_except(request, "", entry, query, err);
}

bool wants_markdown(const struct request *request, bool *wants_out, struct error *err)
{
    unsigned format = 1;
    bool is_valid =
        request_choice(request, "format", (const char *[]){"markdown", "json", NULL}, &format, err);
    *wants_out = format == 0;
    return is_valid;
}

json_t *plain_info(const struct index *index, struct error *err)
{
    CLEANUP(query_deinit) struct query query;
    query_init(&query);
    return report_info(index, &query, err);
}

struct info_job {
    struct query *query;
    json_t *info;
};

static bool read_info(const struct index *index, const struct renaming *renaming, void *context,
                      struct error *err)
{
    struct info_job *job = context;
    job->query->renaming = renaming;
    job->info = report_info(index, job->query, err);
    return job->info != NULL;
}

json_t *queried_info(struct request *request, const struct entry *entry, struct query *query,
                     struct error *err)
{
    struct info_job job = {.query = query};
    return store_read_index(request->server->store, entry, read_info, &job, err) ? job.info : NULL;
}

json_t *stored_info(struct request *request, const struct entry *entry, struct error *err)
{
    CLEANUP(query_deinit) struct query query;
    query_init(&query);
    return use_stored_app(&query, entry, err) ? queried_info(request, entry, &query, err) : NULL;
}

bool update_summary(struct request *request, struct entry *entry, struct error *err)
{
    struct entry without_app = {.id = entry->id, .mapping = entry->mapping};
    json_auto_t *info = stored_info(request, &without_app, err);
    if (!info)
        return false;
    json_auto_t *summary = summary_of(info);
    entry_deinit(entry);
    return catalog_update(request->server->store->catalog, &without_app.id,
                          &(struct entry_changes){.summary = summary}, entry, err);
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
    json_auto_t *trace = json_pack("{s:s, s:s++, s:s, s:s?, s:O, s:s?, s:s?, s:b, s:I, s:s}",
        "id", entry->id.text,
        "url", request->public_url, "/t/", entry->id.text,
        "title", trace_title(entry, &short_id),
        "file_name", entry->file_name,
        "labels", entry->labels,
        "app", entry->app,
        "mapping", entry->mapping.text[0] ? entry->mapping.text : NULL,
        "pinned", entry->pinned,
        "size_bytes", (json_int_t)entry->size_bytes,
        "uploaded_at", format_timestamp(entry->uploaded_at_ms).text);
    // clang-format on
    return json_object_update_missing(trace, details) == 0 ? json_incref(trace) : NULL;
}
