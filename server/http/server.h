// A running server: a thread for each connection, over one store.
#pragma once
#include "server/http/core/server_state.h"

// Starts serving. Borrows `settings`. The calling thread must have blocked SIGTERM and SIGINT.
MUST_CHECK struct server *server_create(const struct settings *settings, struct error *err);
void server_destroy(struct server *server); // Cuts off what still runs. Accepts NULL.

// Watches the connections until SIGTERM or SIGINT, then lets running requests finish.
void server_run(struct server *server);
