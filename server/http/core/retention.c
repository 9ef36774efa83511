#include "server/http/core/retention.h"

#include "parser/base/numbers.h"
#include "server/http/core/log.h"

#define MAX_EXPIRY_PERIOD_NS (60 * NS_PER_SECOND)

uint64_t retention_task(struct server *server)
{
    struct error err;
    if (!store_expire(server->store, &err)) {
        if (strcmp(err.code, "busy") == 0 || error_is_cancellation(&err))
            return 0;
        log_notice(err.message);
    }
    uint64_t max_age_ns = server->settings->store.retention.max_age_ns;
    return max_age_ns ? min_u64(max_age_ns / 10 + NS_PER_MS, MAX_EXPIRY_PERIOD_NS)
                      : MAX_EXPIRY_PERIOD_NS;
}

void server_apply_retention(struct server *server)
{
    if (retention_task(server) == 0)
        background_wake(&server->background);
}

void server_release_hold(struct server *server, const struct retention_hold *hold)
{
    struct error err;
    if (!store_release_hold(server->store, hold, &err))
        log_notice(err.message);
    background_wake(&server->background);
}
