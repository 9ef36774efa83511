#include "server/http/routes/handlers.h"

#include "server/http/assets.h"
#include "server/http/metrics.h"
#include "server/http/reply.h"

static bool reply_ok(struct request *request, struct error *err)
{
    return reply_json(request, MHD_HTTP_OK, json_pack("{s:s}", "status", "ok"), err);
}

bool handle_health(struct request *request, struct error *err)
{
    return reply_ok(request, err);
}

bool handle_readiness(struct request *request, struct error *err)
{
    if (request->server->stopping)
        return error_set(err, ERROR_BUSY, "stopping", "The server is shutting down.");
    if (store_check_health(request->server->store, err))
        return reply_ok(request, err);
    err->kind = ERROR_BUSY;
    return false;
}

bool handle_metrics(struct request *request, struct error *err)
{
    CLEANUP(writer_deinit) struct writer out = {0};
    if (!writer_init(&out, (struct writer_options){.fd = -1}, err))
        return false;
    metrics_write(request->server, &out);
    return reply_written(request, MHD_HTTP_OK, "text/plain; version=0.0.4; charset=utf-8", &out,
                         err);
}

bool handle_openapi(struct request *request, struct error *err)
{
    return reply_asset(request, "server/http/", "openapi.json", err);
}
