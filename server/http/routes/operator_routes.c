#include "server/http/routes/handlers.h"

#include "server/http/core/reply.h"
#include "server/http/routes/metrics.h"

bool handle_health(struct request *request, struct error *err)
{
    return reply_json(request, MHD_HTTP_OK, json_pack("{s:s}", "status", "ok"), err);
}

bool handle_readiness(struct request *request, struct error *err)
{
    if (request->server->stopping)
        return error_set(err, ERROR_BUSY, "stopping", "The server is shutting down.");
    if (store_check_health(request->server->store, err))
        return handle_health(request, err);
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
