#include "server/http/routes/handlers.h"

#include "parser/profile/profile_file.h"
#include "parser/synth/example.h"
#include "server/http/reply.h"
#include "server/http/resources/fields.h"
#include "server/http/routes/routes.h"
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
static bool store_by_kind(struct request *request, struct uploaded *uploaded,
                          struct stored *stored_out, struct error *err)
{
    int fd = uploaded->file->original.fd;
    if (uploaded->file->index)
        return store_trace(request, uploaded, stored_out, err);
    if (!route_has(request->route, ROUTE_PROFILE) && is_zip_file(fd) && !is_profile_container(fd))
        return store_zipped_traces(request, uploaded, stored_out, err);
    return store_profile(request, uploaded, stored_out, err);
}

static bool store_and_reply(struct request *request, struct uploaded *uploaded, struct error *err)
{
    CLEANUP(stored_deinit) struct stored stored = {0};
    if (!store_by_kind(request, uploaded, &stored, err))
        return false;
    server_apply_retention(request->server);
    return reply_stored(request, &stored, err);
}

bool handle_upload(struct request *request, struct error *err)
{
    struct uploaded uploaded;
    struct entry_changes changes;
    // The fields are tried first, so that a refused upload leaves no mapping behind.
    return upload_finish(request->upload, &uploaded, err) &&
           read_changes(request->settings, uploaded.fields, &changes, err) &&
           check_label_count(json_object_size(changes.labels), changes.max_labels, err) &&
           store_and_reply(request, &uploaded, err);
}

bool handle_example(struct request *request, struct error *err)
{
    CLEANUP(writer_deinit) struct writer trace = {0};
    if (!request_check_names(request, "", err) ||
        !writer_init(&trace, (struct writer_options){.fd = -1}, err) ||
        !write_example_trace(&trace, err) || !writer_finish(&trace, err))
        return false;
    json_auto_t *fields =
        json_pack("{s:s, s:s, s:{s:s}}", "title", "Example: a synthetic app start-up", "file_name",
                  "example.trace", "labels", "synthetic", "true");
    CLEANUP(intake_release)
    struct intake *intake =
        store_begin_intake(request->server->store, INTAKE_TRACE, trace.memory.count, false, err);
    struct received *received =
        intake && intake_write(intake, trace.memory.items, trace.memory.count, err)
            ? intake_finish(intake, err)
            : NULL;
    return received &&
           store_and_reply(request, &(struct uploaded){.fields = fields, .file = received}, err);
}
