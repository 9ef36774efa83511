// What all requests of a running server share.
#pragma once
#include "server/http/core/background.h"
#include "server/http/core/connections.h"
#include "server/http/core/rate_limiter.h"
#include "server/http/core/scheduler.h"
#include "server/store/base/content_id.h"

// How far step_cause_task() has got.
struct cause_pass {
    struct content_id previous; // The step that was explained last. Empty between passes.
    uint64_t version;           // Of the history, when the pass began.
    uint64_t started_ns;
};

struct server {
    const struct settings *settings;
    char authority[64]; // Where it listens, such as "127.0.0.1:8080".
    struct store *store;
    struct scheduler scheduler;
    struct background background;
    struct cause_pass cause_pass; // Only the background thread uses it.
    struct webhooks *webhooks;    // NULL if there are none.
    struct connections connections;
    struct rate_limiter limiter;
    struct result_cache known_apps;
    struct metrics *metrics;
    atomic_uint_least64_t running_requests;
    atomic_bool stopping;

    int listener_fd;
    struct MHD_Daemon *daemon;
};
