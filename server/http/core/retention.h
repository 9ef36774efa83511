// When the server applies its retention rules.
#pragma once
#include "server/http/core/server_state.h"

// The background_task that removes expired files.
uint64_t retention_task(struct server *server);

// Does one step of that task at once, so that an upload's reply comes after the removals that it
// causes. The background worker does any more.
void server_apply_retention(struct server *server);

// Hands the files of an answered upload over to retention. A failure is logged.
void server_release_hold(struct server *server, const struct retention_hold *hold);
