// Browser sessions. The cookie is "ID.SIGNATURE", with a random id, and the server stores nothing
// until the session is signed out. The signature covers the token, so revoking it ends the session.
#pragma once
#include "server/http/core/request.h"

#define SESSION_COOKIE "artflame_session"

enum { SESSION_LIFETIME_S = 30 * 86400 };

struct session_cookie {
    char text[160];
};

MUST_CHECK bool session_start(const struct request *request, const struct token *token,
                              struct session_cookie *cookie_out, struct error *err);

// What the request's cookie allows: ACCESS_NONE without a valid one.
MUST_CHECK bool session_read_access(const struct request *request, enum access *access_out,
                                    struct error *err);

// Ends the request's session, if it has one, on every replica and for every copy of the cookie.
MUST_CHECK bool session_end(const struct request *request, struct error *err);
