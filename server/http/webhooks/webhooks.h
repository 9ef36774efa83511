// Tells the operator's webhooks of each build that got worse.
//
// It has a background thread of its own, so that a webhook that does not answer holds up neither
// an upload nor retention. A message is sent at least once: if the server dies between sending it
// and noting that, it is sent again.
#pragma once
#include "server/http/core/server_state.h"

// Does nothing if there are no webhooks. Call it before other threads may use the store.
MUST_CHECK bool webhooks_start(struct server *server, struct error *err);

// Breaks off a message that is being sent, which then stays due. Accepts NULL.
void webhooks_destroy(struct webhooks *webhooks);
