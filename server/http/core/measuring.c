#include "server/http/core/measuring.h"

#include "parser/base/clock.h"
#include "server/http/core/log.h"
#include "server/store/store.h"

// Fails with ERROR_NOT_FOUND if there is nothing to do.
static bool measure_next(struct store *store, struct error *err)
{
    CLEANUP(stored_file_deinit) struct stored_file trace = {0};
    if (!catalog_find_unmeasured(store->catalog, &trace, err))
        return false;
    // A step among old traces is no news.
    CLEANUP(build_upload_deinit)
    struct build_upload upload = {trace.id, trace.recorded_at_ms, .change.is_quiet = true};
    struct error refusal;
    if (!store_measure_trace(store, &trace, &(struct file_source){.upload = &upload}, &refusal,
                             err))
        return false;
    if (refusal.kind != ERROR_NONE) {
        error_format(err, refusal.kind, refusal.code, "The trace %s gives no measurements. %s",
                     trace.id.text, refusal.message);
        log_notice(err->message);
    }
    return true;
}

uint64_t measuring_task(struct server *server)
{
    struct error err;
    for (uint64_t end_ns = steady_now_ns() + BACKGROUND_STEP_NS; steady_now_ns() < end_ns;) {
        if (measure_next(server->store, &err))
            continue;
        log_background_failure(&err);
        return BACKGROUND_REST_NS;
    }
    return 0;
}
