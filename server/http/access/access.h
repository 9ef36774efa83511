// Decides what a request may do.
#pragma once
#include "server/http/core/request.h"

// Sets `request->public_url`. A server without tokens or --no-auth serves only this machine, so it
// also refuses a request that has another host name or came through a proxy.
MUST_CHECK bool access_check_host(struct request *request, struct error *err);

// Sets `request->access`, and fails with 401 or 403 if the route needs more.
MUST_CHECK bool access_authorize(struct request *request, struct error *err);

// Fails with 401 for a wrong secret, and with 429 after too many.
MUST_CHECK const struct token *access_find_token(struct request *request, const char *secret,
                                                 struct error *err);
