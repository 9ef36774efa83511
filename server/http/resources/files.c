#include "server/http/resources/files.h"

#include "server/http/core/reply.h"
#include "server/http/core/route.h"
#include "server/http/core/set_choice.h"

const struct file_kind *request_file_kind(const struct request *request)
{
    static const char api[] = "/api/v1/";
    const char *path = request->route->pattern;
    for (const struct file_kind *const *kind = file_kinds; *kind; kind++)
        if (text_starts_with(path, api)
                ? text_starts_with(path + strlen(api), (*kind)->plural)
                : (*kind)->page_path && text_starts_with(path, (*kind)->page_path))
            return *kind;
    return &trace_kind;
}

static bool find_latest(struct request *request, struct stored_file *trace_out, struct error *err)
{
    struct file_filter filter;
    if (!request_label_filter(request, &filter, err) ||
        !catalog_find_newest(request->server->store->catalog, &filter, trace_out, err))
        return false;
    const char *expected = request_parameter(request, "at");
    return !expected || strcmp(expected, trace_out->id.text) == 0 ||
           error_set(err, ERROR_CONFLICT, "latest_changed",
                     "Another trace is now the latest. Load the view again.");
}

// Ignoring a parameter that only "merged" heeds would show other data than was asked for.
static bool check_names_one_trace(const struct request *request, struct error *err)
{
    static const char *const names[] = {"q", "since", "until", "trace"};
    if (request_is_for_merged(request))
        return error_set(err, ERROR_USAGE, "needs_one_trace",
                         "This needs one stored trace, and 'merged' stands for many. Use the id of "
                         "one of them.");
    for (size_t i = 0; route_is_api(request->route) && i < COUNT_OF(names); i++)
        if (request_parameter(request, names[i]))
            return error_set(err, ERROR_USAGE, "needs_merged_set",
                             "The parameter '%s' chooses the traces to merge. Write 'merged' in "
                             "place of the trace's id, or leave it out.",
                             names[i]);
    return true;
}

bool request_find_file(struct request *request, struct stored_file *file_out, struct error *err)
{
    const struct file_kind *kind = request_file_kind(request);
    if (kind == &trace_kind && !check_names_one_trace(request, err))
        return false;
    if (kind == &trace_kind && span_equals(request->path_argument, "latest"))
        return find_latest(request, file_out, err);
    struct content_id id;
    if (!content_id_parse(request->path_argument, &id))
        return error_set(err, ERROR_NOT_FOUND, kind->not_found_code,
                         "That is not the id of a %s, which has 32 hexadecimal digits%s. Check "
                         "that the link is complete.",
                         kind->noun, kind == &trace_kind ? " or is 'latest'" : "");
    return catalog_get(request->server->store->catalog, kind, &id, file_out, err);
}

bool request_find_file_by_id(struct request *request, const struct file_kind *kind, const char *id,
                             struct stored_file *file_out, struct error *err)
{
    struct content_id parsed;
    if (!content_id_parse(span_of(id), &parsed))
        return error_set(err, ERROR_USAGE, "bad_parameter",
                         "'%.60s' is not the id of a %s, which has 32 hexadecimal digits.", id,
                         kind->noun);
    return catalog_get(request->server->store->catalog, kind, &parsed, file_out, err);
}

// Where a trace's mapping comes from and its result file, or how many traces a mapping has.
static json_t *describe_relations(const struct stored_file *file)
{
    if (file->kind == &trace_kind)
        return json_pack("{s:O?, s:s*}", "mapping_by_labels",
                         file->has_mapping_by_labels ? file->matched_mapping : NULL, "results",
                         file->results_id.text[0] ? file->results_id.text : NULL);
    return file->kind == &mapping_kind
               ? json_pack("{s:I}", "trace_count", (json_int_t)file->trace_count)
               : json_object();
}

json_t *request_describe_file(const struct request *request, const struct stored_file *file,
                              json_t *details)
{
    const struct file_kind *kind = file->kind;
    const char *id = file->id.text;
    struct short_text short_id;
    // clang-format off
    json_auto_t *description = json_pack("{s:s, s:s, s:o*, s:s*}",
        "id", id,
        "kind", kind->name,
        "url", kind->page_path ? json_pack("s++", request->public_url, kind->page_path, id) : NULL,
        "title", kind == &trace_kind ? stored_file_title(file, &short_id) : NULL);
    json_auto_t *upload = json_pack("{s:I, s:s}",
        "size_bytes", (json_int_t)file->size_bytes,
        "uploaded_at", format_timestamp(file->uploaded_at_ms).text);
    // clang-format on
    json_auto_t *fields = stored_file_fields(file);
    json_auto_t *relations = describe_relations(file);
    bool failed = json_object_update_missing(description, fields) ||
                  json_object_update_missing(description, relations) ||
                  json_object_update_missing(description, upload) ||
                  json_object_update_missing(description, details);
    return failed ? NULL : json_incref(description);
}
