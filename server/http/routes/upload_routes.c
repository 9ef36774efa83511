#include "server/http/routes/handlers.h"

#include "parser/synth/example.h"
#include "server/http/core/reply.h"
#include "server/http/core/retention.h"
#include "server/http/core/route.h"
#include "server/http/resources/fields.h"
#include "server/http/uploads/storing.h"

#include <stdio.h>

static bool reply_result(struct request *request, const struct upload_result *result,
                         struct error *err)
{
    const char *base = request->settings->base_path;
    const struct file_kind *kind = result->kind;
    const char *page_path = kind ? kind->page_path : "/";
    const char *page_id = result->id.text;
    if (kind == &results_kind) {
        page_path = "/trends";
        page_id = "";
    }
    if (page_path && !route_is_api(request->route) && request_is_navigation(request)) {
        char path[sizeof request->public_url + 64];
        (void)snprintf(path, sizeof path, "%s%s%s", base, page_path, page_id);
        return reply_redirect(request, path, err);
    }
    if (!reply_json(request, result->is_new ? MHD_HTTP_CREATED : MHD_HTTP_OK,
                    json_incref(result->description), err))
        return false;
    if (kind)
        reply_header(request, "Location", "%s/api/v1/%s/%s", base, kind->plural, result->id.text);
    return true;
}

static bool store_and_reply(struct request *request, struct uploaded *uploaded, struct error *err)
{
    CLEANUP(upload_result_deinit) struct upload_result result = {0};
    if (!upload_store(request, uploaded, &result, err))
        return false;
    server_apply_retention(request->server);
    return reply_result(request, &result, err);
}

bool handle_upload(struct request *request, struct error *err)
{
    struct uploaded uploaded;
    if (!upload_finish(request->upload, &uploaded, err))
        return false;
    // A zip and a result file take the fields of traces, and each file keeps those of its kind.
    const struct file_kind *kind = uploaded.file->kind;
    if (!kind || kind == &results_kind)
        kind = &trace_kind;
    // A script may send the same fields with a build's profile as with its traces.
    if (kind == &profile_kind)
        json_object_del(uploaded.fields, "app");
    // The fields are checked first, so that a refused upload leaves no mapping behind.
    return fields_check(request->settings, kind, uploaded.fields, err) &&
           stored_file_check_label_count(
               json_object_size(json_object_get(uploaded.fields, "labels")),
               request->settings->max_labels, err) &&
           store_and_reply(request, &uploaded, err);
}

static bool store_example(struct request *request, struct writer *trace, const char *title,
                          const char *file_name, struct error *err)
{
    if (!writer_finish(trace, err))
        return false;
    json_auto_t *fields = json_pack("{s:s, s:s, s:{s:s}}", "title", title, "file_name", file_name,
                                    "labels", "synthetic", "true");
    CLEANUP(receiver_release)
    struct receiver *receiver =
        store_start_receiving(request->server->store, &trace_kind, trace->memory.count, err);
    struct received_file *received =
        receiver && receiver_write(receiver, trace->memory.items, trace->memory.count, err)
            ? receiver_finish(receiver, err)
            : NULL;
    return received &&
           store_and_reply(request, &(struct uploaded){.fields = fields, .file = received}, err);
}

bool handle_example(struct request *request, struct error *err)
{
    CLEANUP(writer_deinit) struct writer trace = {0};
    return writer_init(&trace, (struct writer_options){.fd = -1}, err) &&
           write_example_trace(&trace, err) &&
           store_example(request, &trace, "Example: a synthetic app start-up", "example.trace",
                         err);
}

bool handle_system_example(struct request *request, struct error *err)
{
    CLEANUP(writer_deinit) struct writer trace = {0};
    if (!writer_init(&trace, (struct writer_options){.fd = -1}, err))
        return false;
    write_example_system_trace(&trace);
    return store_example(request, &trace, "Example: a synthetic system trace",
                         "example.perfetto-trace", err);
}
