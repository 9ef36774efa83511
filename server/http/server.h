// A running server: a thread for each connection, over one store.
#pragma once
#include "server/http/access/guesses.h"
#include "server/http/connections.h"
#include "server/http/settings.h"

struct server {
    const struct settings *settings;
    char authority[64]; // Where it listens, such as "127.0.0.1:8080".
    struct store *store;
    struct slots queries;
    struct slots exports;
    struct connections connections;
    struct guesses guesses;
    struct memo known_apps;
    struct metrics *metrics;
    atomic_uint_least64_t running_requests;
    atomic_uint_least64_t retention_due_ns;
    atomic_bool stopping;

    int listener_fd;
    struct MHD_Daemon *daemon;
};

// Starts serving. Borrows `settings`. The calling thread must have blocked SIGTERM and SIGINT.
MUST_CHECK struct server *server_create(const struct settings *settings, struct error *err);
void server_destroy(struct server *server); // Cuts off what still runs. Accepts NULL.

// Removes expired traces for a moment, and leaves any more to server_run(). Failures are logged.
void server_apply_retention(struct server *server);

// Keeps deadlines and retention until SIGTERM or SIGINT, then lets running requests finish.
void server_run(struct server *server);
