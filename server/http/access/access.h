// Decides what a request may do.
#pragma once
#include "server/http/request.h"

#define SESSION_COOKIE "artflame_session"

// Sets `request->public_url`. A server without tokens or --no-auth is for this machine alone, so it
// also refuses a request that came by another name or through a proxy.
MUST_CHECK bool check_host(struct request *request, struct error *err);

// Sets `request->access`, and fails with 401 or 403 if that is too little for the route.
MUST_CHECK bool authorize(struct request *request, struct error *err);

// Fails with 401 for a wrong secret, and with 429 after too many.
MUST_CHECK const struct token *find_token(struct request *request, const char *secret,
                                          struct error *err);
