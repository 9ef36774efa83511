#include "server/http/routes/handlers.h"

#include "parser/synth/example.h"
#include "server/http/reply.h"
#include "server/http/resources/fields.h"
#include "server/http/resources/profiles.h"
#include "server/http/uploads/storing.h"

#include <stdio.h>

static bool reply_stored(struct request *request, const struct stored *stored, struct error *err)
{
    const char *base = request->settings->base_path;
    if (request_accepts(request, "Accept", "text/html")) {
        char path[sizeof request->public_url + sizeof stored->page_path];
        (void)snprintf(path, sizeof path, "%s%s", base, stored->page_path);
        return reply_redirect(request, path, err);
    }
    if (!reply_json(request, stored->is_new ? MHD_HTTP_CREATED : MHD_HTTP_OK,
                    json_incref(stored->description), err))
        return false;
    if (*stored->api_path)
        reply_header(request, "Location", "%s%s", base, stored->api_path);
    return true;
}

// The one place that tells the kinds of upload apart.
static bool store_by_kind(struct request *request, struct received *received, json_t *fields,
                          struct stored *stored_out, struct error *err)
{
    int fd = received->original.fd;
    if (received->index)
        return store_trace(request, received, fields, stored_out, err);
    if (is_zip_file(fd) && !is_profile_container(fd))
        return store_zipped_traces(request, received, fields, stored_out, err);
    return store_profile(request, received, fields, stored_out, err);
}

static bool store_and_reply(struct request *request, struct received *received, json_t *fields,
                            struct error *err)
{
    CLEANUP(stored_deinit) struct stored stored = {0};
    if (!store_by_kind(request, received, fields, &stored, err))
        return false;
    server_apply_retention(request->server);
    return reply_stored(request, &stored, err);
}

bool handle_upload(struct request *request, struct error *err)
{
    struct uploaded uploaded;
    struct entry_changes changes;
    CLEANUP(artifact_deinit) struct artifact mapping = {0};
    bool is_new = false;
    // The fields are tried first, so that a refused upload leaves no mapping behind.
    return upload_finish(request->upload, &uploaded, err) &&
           read_changes(request->settings, uploaded.fields, &changes, err) &&
           (!uploaded.mapping ||
            store_uploaded_mapping(request, &uploaded, &mapping, &is_new, err)) &&
           store_and_reply(request, uploaded.file, uploaded.fields, err);
}

bool handle_example(struct request *request, struct error *err)
{
    CLEANUP(writer_deinit) struct writer trace = {0};
    if (!writer_init(&trace, (struct writer_options){.fd = -1}, err) ||
        !write_example_trace(&trace, err) || !writer_finish(&trace, err))
        return false;
    json_auto_t *fields =
        json_pack("{s:s, s:s, s:{s:s}}", "title", "Example: a synthetic app start-up", "file_name",
                  "example.trace", "labels", "synthetic", "true");
    CLEANUP(intake_release)
    struct intake *intake =
        store_begin_intake(request->server->store, INTAKE_TRACE, trace.memory.count, err);
    struct received *received =
        intake && intake_write(intake, trace.memory.items, trace.memory.count, err)
            ? intake_finish(intake, err)
            : NULL;
    return received && store_and_reply(request, received, fields, err);
}
