#include "server/http/routes/handlers.h"

#include "server/http/reply.h"
#include "server/http/resources/artifacts.h"
#include "server/http/uploads/storing.h"
#include "server/http/uploads/upload.h"

static bool check_fields(json_t *fields, struct error *err)
{
    for (void *at = json_object_iter(fields); at; at = json_object_iter_next(fields, at))
        if (!is_listed_name(json_object_iter_key(at), "mapping, file_name"))
            return error_set(err, ERROR_USAGE, "unknown_field",
                             "A mapping has no %s, only a file_name.", json_object_iter_key(at));
    return true;
}

bool handle_mapping_upload(struct request *request, struct error *err)
{
    struct uploaded uploaded;
    CLEANUP(artifact_deinit) struct artifact mapping = {0};
    bool is_new = false;
    if (!upload_finish(request->upload, &uploaded, err) || !check_fields(uploaded.fields, err) ||
        !store_mapping(request, &uploaded, &mapping, &is_new, err))
        return false;
    server_apply_retention(request->server);
    if (!reply_json(request, is_new ? MHD_HTTP_CREATED : MHD_HTTP_OK,
                    describe_artifact(&mapping, mapping.summary), err))
        return false;
    reply_header(request, "Location", "%s/api/v1/mappings/%s", request->settings->base_path,
                 mapping.id.text);
    return true;
}

bool handle_mapping_list(struct request *request, struct error *err)
{
    return reply_artifact_list(request, ARTIFACT_MAPPING, err);
}

bool handle_mapping_info(struct request *request, struct error *err)
{
    CLEANUP(artifact_deinit) struct artifact mapping = {0};
    return find_artifact(request, ARTIFACT_MAPPING, &mapping, err) &&
           reply_json(request, MHD_HTTP_OK, describe_artifact(&mapping, mapping.summary), err);
}

bool handle_mapping_original(struct request *request, struct error *err)
{
    return reply_artifact_original(request, ARTIFACT_MAPPING, err);
}

bool handle_mapping_delete(struct request *request, struct error *err)
{
    return reply_artifact_deleted(request, ARTIFACT_MAPPING, err);
}
