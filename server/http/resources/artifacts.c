#include "server/http/resources/artifacts.h"

#include "server/http/reply.h"
#include "server/http/resources/original.h"

#include <stdio.h>

bool find_artifact(struct request *request, enum artifact_kind kind, struct artifact *artifact_out,
                   struct error *err)
{
    struct content_id id;
    if (!content_id_parse(request->path_argument, &id))
        return error_set(err, ERROR_NOT_FOUND, artifact_not_found_codes[kind],
                         "That is not the id of a %s, which has 32 hexadecimal digits. Check that "
                         "the link is whole.",
                         artifact_kind_names[kind]);
    return catalog_get_artifact(request->server->store->catalog, kind, &id, artifact_out, err);
}

json_t *describe_artifact(const struct artifact *artifact, json_t *details)
{
    // clang-format off
    json_auto_t *description = json_pack("{s:s, s:s, s:s?, s:I, s:s}",
        "id", artifact->id.text,
        "kind", artifact_kind_names[artifact->kind],
        "file_name", artifact->file_name,
        "size_bytes", (json_int_t)artifact->size_bytes,
        "uploaded_at", format_timestamp(artifact->uploaded_at_ms).text);
    // clang-format on
    return json_object_update_missing(description, details) == 0 ? json_incref(description) : NULL;
}

bool reply_artifact_list(struct request *request, enum artifact_kind kind, struct error *err)
{
    struct catalog *catalog = request->server->store->catalog;
    struct paging paging;
    CLEANUP(artifact_page_deinit) struct artifact_page page = {0};
    if (!request_check_names(request, "limit, offset", err) ||
        !request_paging(request, &paging, err) ||
        !catalog_list_artifacts(catalog, kind, paging.offset, paging.limit, &page, err))
        return false;
    json_auto_t *items = json_array();
    for (size_t i = 0; i < page.artifacts.count; i++) {
        const struct artifact *artifact = &page.artifacts.items[i];
        if (json_array_append_new(items, describe_artifact(artifact, artifact->summary)) != 0)
            return error_no_memory(err);
    }
    char plural[16];
    (void)snprintf(plural, sizeof plural, "%ss", artifact_kind_names[kind]);
    return reply_page_of(request, plural, items, page.total, paging, err);
}

bool reply_artifact_deleted(struct request *request, enum artifact_kind kind, struct error *err)
{
    CLEANUP(artifact_deinit) struct artifact artifact = {0};
    return request_check_names(request, "", err) && find_artifact(request, kind, &artifact, err) &&
           store_remove_artifact(request->server->store, kind, &artifact.id, err) &&
           reply_empty(request, MHD_HTTP_NO_CONTENT, err);
}

bool reply_artifact_original(struct request *request, enum artifact_kind kind, struct error *err)
{
    CLEANUP(artifact_deinit) struct artifact artifact = {0};
    return find_artifact(request, kind, &artifact, err) &&
           reply_original(request,
                          (struct original){&artifact.id, artifact.size_bytes, artifact.file_name,
                                            artifact_kind_names[kind]},
                          err);
}

bool find_given_artifact(struct request *request, enum artifact_kind kind, const char *value,
                         struct artifact *artifact_out, struct error *err)
{
    struct content_id id;
    if (!content_id_parse(span_of(value), &id))
        return error_set(err, ERROR_USAGE, "bad_parameter",
                         "'%.60s' is not the id of a %s, which has 32 hexadecimal digits.", value,
                         artifact_kind_names[kind]);
    return catalog_get_artifact(request->server->store->catalog, kind, &id, artifact_out, err);
}
