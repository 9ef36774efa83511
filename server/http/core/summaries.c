#include "server/http/core/summaries.h"

#include "parser/base/clock.h"
#include "parser/index/format.h"
#include "server/http/core/log.h"
#include "server/store/store.h"

// Returns whether there is more to do at once.
static bool refresh_for_a_step(struct server *server, uint64_t below_version)
{
    struct error err;
    for (uint64_t end_ns = steady_now_ns() + BACKGROUND_STEP_NS; steady_now_ns() < end_ns;) {
        if (store_refresh_next_summary(server->store, below_version, &err))
            continue;
        log_background_failure(&err);
        return false;
    }
    return true;
}

uint64_t summary_task(struct server *server)
{
    return refresh_for_a_step(server, INDEX_VERSION) ? 0 : BACKGROUND_REST_NS;
}

void server_refresh_summaries(struct server *server, const struct stored_file *file)
{
    struct error ignored;
    if (file->kind == &mapping_kind ? refresh_for_a_step(server, SUMMARY_OF_OTHER_MAPPING + 1)
                                    : !store_refresh_summary(server->store, file, &ignored))
        background_wake(&server->background);
}
