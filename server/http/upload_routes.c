#include "server/http/handlers.h"

#include "parser/synth/example.h"
#include "server/http/fields.h"
#include "server/http/reply.h"
#include "server/http/traces.h"
#include "server/http/upload.h"

#include <stdio.h>

static bool reply_stored(struct request *request, const struct entry *entry, json_t *info,
                         bool is_new, struct error *err)
{
    const char *base = request->settings->base_path;
    if (request_accepts(request, "Accept", "text/html")) {
        char path[sizeof request->public_url + 64];
        (void)snprintf(path, sizeof path, "%s/t/%s", base, entry->id.text);
        return reply_redirect(request, path, err);
    }
    if (!reply_json(request, is_new ? MHD_HTTP_CREATED : MHD_HTTP_OK,
                    describe_trace(request, entry, info), err))
        return false;
    reply_header(request, "Location", "%s/api/v1/traces/%s", base, entry->id.text);
    return true;
}

static bool store_and_reply(struct request *request, struct received *received, json_t *fields,
                            struct error *err)
{
    struct store *store = request->server->store;
    struct entry_changes changes;
    if (!read_changes(request->settings, fields, &changes, err))
        return false;
    CLEANUP(entry_deinit) struct entry entry = {0};
    json_auto_t *guessed = stored_info(received->index, &entry, err);
    if (!guessed)
        return false;
    json_auto_t *summary = summary_of(guessed);
    bool is_new = false;
    if (!store_put(store, received, summary, &changes, &entry, &is_new, err))
        return false;
    server_apply_retention(request->server);
    json_auto_t *info =
        entry.app ? stored_info(received->index, &entry, err) : json_incref(guessed);
    return info && reply_stored(request, &entry, info, is_new, err);
}

bool handle_upload(struct request *request, struct error *err)
{
    json_t *fields = NULL;
    struct received *received = upload_finish(request->upload, &fields, err);
    return received && store_and_reply(request, received, fields, err);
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
    struct intake *intake = store_begin_intake(request->server->store, trace.memory.count, err);
    struct received *received =
        intake && intake_write(intake, trace.memory.items, trace.memory.count, err)
            ? intake_finish(intake, err)
            : NULL;
    bool done = received && store_and_reply(request, received, fields, err);
    intake_destroy(intake);
    return done;
}
