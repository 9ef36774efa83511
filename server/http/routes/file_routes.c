// Lists, describes, changes, downloads and deletes stored files. The route decides their kind.
#include "server/http/routes/handlers.h"

#include "server/http/core/reply.h"
#include "server/http/core/summaries.h"
#include "server/http/resources/fields.h"
#include "server/http/resources/original.h"
#include "server/http/resources/traces.h"
#include "server/http/routes/merged_routes.h"

static bool read_filter(const struct request *request, struct file_filter *filter_out,
                        struct error *err)
{
    if (!request_label_filter(request, filter_out, err))
        return false;
    filter_out->words = request_parameter(request, "q");
    return request_time_range(request, &filter_out->recorded, err) &&
           (!filter_out->words ||
            fields_check_text(request->settings, "q", span_of(filter_out->words), err));
}

// A trace's summary holds the guessed packages, which those that a user has set replace. A
// guess that was made with another mapping is left out.
static json_t *describe_listed_file(const struct request *request, const struct stored_file *file)
{
    json_t *description = request_describe_file(request, file, file->summary);
    bool is_outdated = stored_file_has_outdated_summary(file);
    if (is_outdated)
        json_object_set_new(description, "is_summary_outdated", json_true());
    if (!file->app && !(is_outdated && file->summary_version == SUMMARY_OF_OTHER_MAPPING))
        return description;
    json_t *packages = json_array();
    for (struct span rest = span_of(file->app ? file->app : ""); rest.length;) {
        struct span name = span_split(&rest, ',');
        if (name.length)
            json_array_append_new(packages, json_stringn(name.start, name.length));
    }
    json_object_set_new(description, "app_packages", packages);
    return description;
}

bool handle_list(struct request *request, struct error *err)
{
    struct file_filter filter;
    struct paging paging = request_paging(request);
    if (!read_filter(request, &filter, err))
        return false;

    const struct file_kind *kind = request_file_kind(request);
    CLEANUP(file_list_deinit) struct file_list list = {0};
    if (!catalog_list(request->server->store->catalog, kind, &filter, paging.offset, paging.limit,
                      &list, err))
        return false;
    json_auto_t *items = json_array();
    for (size_t i = 0; i < list.files.count; i++)
        if (json_array_append_new(items, describe_listed_file(request, &list.files.items[i])))
            return error_no_memory(err);
    return reply_page_of(request, kind->plural, items, list.total, paging, err);
}

bool handle_list_labels(struct request *request, struct error *err)
{
    struct file_filter filter;
    struct paging paging = request_paging(request);
    json_auto_t *all = json_array();
    json_auto_t *items = json_array();
    if (!read_filter(request, &filter, err) ||
        !catalog_suggest_labels(request->server->store->catalog, &filter, all, err))
        return false;
    for (size_t i = paging.offset; i < json_array_size(all) && i - paging.offset < paging.limit;
         i++)
        if (json_array_append(items, json_array_get(all, i)) != 0)
            return error_no_memory(err);
    return reply_page_of(request, "labels", items, json_array_size(all), paging, err);
}

// The `info` of a trace, for the query in the request's parameters; the summary of any other file.
static json_t *read_details(struct request *request, const struct stored_file *file,
                            struct error *err)
{
    return file->kind == &trace_kind ? trace_info(request, file, &request->query, err)
                                     : json_incref(file->summary);
}

bool handle_info(struct request *request, struct error *err)
{
    CLEANUP(stored_file_deinit) struct stored_file file = {0};
    bool is_trace = request_file_kind(request) == &trace_kind;
    if (is_trace && request_is_for_merged(request))
        return answer_merged_info(request, err);
    if (!(is_trace ? request_find_trace : request_find_file)(request, &file, err))
        return false;
    json_auto_t *details = read_details(request, &file, err);
    return details &&
           reply_json(request, MHD_HTTP_OK, request_describe_file(request, &file, details), err);
}

// Gives `preview`, which borrows everything, the app and the mapping that it will have.
static bool preview_change(struct request *request, json_t *fields, struct stored_file *preview,
                           struct error *err)
{
    const json_t *app = json_object_get(fields, "app");
    const json_t *mapping = json_object_get(fields, "mapping");
    if (app)
        preview->app = json_string_length(app) ? (char *)json_string_value(app) : NULL;
    return !mapping ||
           request_use_mapping(request, json_is_null(mapping) ? "" : json_string_value(mapping),
                               preview, err);
}

// The trace is read before the one commit, so a change that it cannot be read with is refused.
static bool change_file(struct request *request, const struct stored_file *before,
                        struct file_changes changes, struct error *err)
{
    struct stored_file preview = *before;
    json_auto_t *details = preview_change(request, changes.fields, &preview, err)
                               ? read_details(request, &preview, err)
                               : NULL;
    CLEANUP(stored_file_deinit) struct stored_file after = {0};
    if (!details || !catalog_update(request->server->store->catalog, before->kind, &before->id,
                                    &changes, &after, err))
        return false;
    server_refresh_summaries(request->server, &after);
    if (after.is_measuring_due || stored_file_has_moved(before, &after))
        background_wake(&request->server->background);
    // Only the catalog knows which mapping the new labels give.
    if (strcmp(after.mapping.text, preview.mapping.text) != 0) {
        json_decref(details);
        details = read_details(request, &after, err);
    }
    return details &&
           reply_json(request, MHD_HTTP_OK, request_describe_file(request, &after, details), err);
}

bool handle_change(struct request *request, struct error *err)
{
    CLEANUP(stored_file_deinit) struct stored_file file = {0};
    if (!request_find_file(request, &file, err))
        return false;
    json_auto_t *fields = request_json(request, err);
    json_auto_t *expected = json_incref(json_object_get(fields, "expected"));
    json_object_del(fields, "expected");
    const struct settings *settings = request->settings;
    struct file_changes changes = {fields, settings->max_labels, .expected = expected};
    return fields && fields_check(settings, file.kind, fields, err) &&
           (!expected || fields_check_expected(file.kind, expected, err)) &&
           change_file(request, &file, changes, err);
}

bool handle_original(struct request *request, struct error *err)
{
    CLEANUP(stored_file_deinit) struct stored_file file = {0};
    return request_find_file(request, &file, err) && reply_original(request, &file, err);
}

bool handle_delete(struct request *request, struct error *err)
{
    CLEANUP(stored_file_deinit) struct stored_file file = {0};
    if (!request_find_file(request, &file, err) ||
        !store_remove(request->server->store, file.kind, &file.id, err))
        return false;
    if (file.kind == &mapping_kind)
        server_refresh_summaries(request->server, &file);
    return reply_empty(request, MHD_HTTP_NO_CONTENT, err);
}
