// Stores the synthetic month of benchmarks, as if it had been uploaded night by night.
#include "server/http/routes/handlers.h"

#include "parser/base/clock.h"
#include "parser/synth/month.h"
#include "server/http/core/reply.h"
#include "server/http/core/retention.h"
#include "server/http/core/step_causes.h"
#include "server/http/uploads/storing.h"

#define MS_PER_HOUR UINT64_C(3600000)
#define MS_PER_DAY (24 * MS_PER_HOUR)

// The last night is that of the last 02:00 UTC.
static uint64_t time_of_night(uint64_t now_ms, unsigned night)
{
    const uint64_t last_ms = now_ms - (now_ms - 2 * MS_PER_HOUR) % MS_PER_DAY;
    return last_ms - (EXAMPLE_NIGHTS - night) * MS_PER_DAY;
}

static bool store_night(struct request *request, unsigned night, uint64_t now_ms, bool *is_new,
                        struct error *err)
{
    CLEANUP(writer_deinit) struct writer zip = {0};
    if (!writer_init(&zip, (struct writer_options){.fd = -1}, err) ||
        !write_example_night(night, &zip, err) || !writer_finish(&zip, err))
        return false;
    json_auto_t *fields = json_pack("{s:s, s:{s:s, s:s, s:o, s:s}}", "recorded_at",
                                    format_timestamp(time_of_night(now_ms, night)).text, "labels",
                                    "project", "example", "branch", "main", "build",
                                    json_sprintf("%u", night), "synthetic", "true");
    if (!fields)
        return error_no_memory(err);
    CLEANUP(receiver_release)
    struct receiver *receiver =
        store_start_receiving(request->server->store, NULL, zip.memory.count, err);
    if (!receiver || !receiver_write(receiver, zip.memory.items, zip.memory.count, err))
        return false;
    struct uploaded uploaded = {fields, .file = receiver_finish(receiver, err), .is_quiet = true};
    CLEANUP(upload_result_deinit) struct upload_result result = {0};
    if (!uploaded.file || !upload_store(request, &uploaded, &result, err))
        return false;
    *is_new |= result.is_new;
    return true;
}

bool handle_trends_example(struct request *request, struct error *err)
{
    const uint64_t now_ms = calendar_now_ms();
    bool is_new = false;
    for (unsigned night = 1; night <= EXAMPLE_NIGHTS; night++)
        if (!store_night(request, night, now_ms, &is_new, err))
            return false;
    server_explain_steps(request->server, "example");
    server_apply_retention(request->server);
    return reply_json(request, is_new ? MHD_HTTP_CREATED : MHD_HTTP_OK,
                      json_pack("{s:s+, s:i}", "url", request->public_url,
                                "/trends?label=project%3Dexample", "build_count", EXAMPLE_NIGHTS),
                      err);
}
