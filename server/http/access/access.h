// Decides what a request may do.
#pragma once
#include "server/http/request.h"

#define SESSION_COOKIE "artflame_session"

// Sets `request->public_url`. A server without tokens or --no-auth is for this machine alone, so it
// also refuses a request that came by another name or through a proxy.
MUST_CHECK bool check_host(struct request *request, struct error *err);

// Sets `request->access`, and fails with 401 or 403 if that is too little for the route.
MUST_CHECK bool authorize(struct request *request, struct error *err);
