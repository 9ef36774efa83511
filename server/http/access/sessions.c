#include "server/http/access/sessions.h"

#include "parser/base/clock.h"
#include "server/http/access/signing.h"

#include <stdio.h>

enum { SESSION_ID_DIGITS = 32 };

struct session {
    char id[SESSION_ID_DIGITS + 1];
    uint64_t expires_at_s;
    enum access access;
};

bool session_start(const struct request *request, const struct token *token,
                   struct session_cookie *cookie_out, struct error *err)
{
    char id[SESSION_ID_DIGITS + 1];
    struct secret key;
    if (!random_hex(SESSION_ID_DIGITS, id, err) ||
        !signing_read_session_key(request->server->store->catalog, &key, err))
        return false;
    uint64_t expires_at_s = calendar_now_ms() / 1000 + SESSION_LIFETIME_S;
    (void)snprintf(cookie_out->text, sizeof cookie_out->text, "%s.%s", id,
                   signature_of_session(&key, token, id, expires_at_s).text);
    return true;
}

// `session` starts as zeros, and its access stays ACCESS_NONE unless the signature is valid.
static bool verify_cookie(const struct request *request, struct session *session, struct error *err)
{
    const char *cookie = MHD_lookup_connection_value(request->mhd, MHD_COOKIE_KIND, SESSION_COOKIE);
    if (!cookie || strchr(cookie, '.') != cookie + strnlen(cookie, SESSION_ID_DIGITS))
        return true;
    memcpy(session->id, cookie, SESSION_ID_DIGITS);
    const char *signature = cookie + SESSION_ID_DIGITS + 1;
    session->expires_at_s = signature_expiry_s(signature);
    if (signature_has_expired(signature))
        return true;
    struct secret key;
    if (!signing_read_session_key(request->server->store->catalog, &key, err))
        return false;
    const struct tokens *tokens = &request->settings->tokens;
    for (size_t i = 0; i < tokens->list.count; i++) {
        const struct token *token = &tokens->list.items[i];
        struct signature expected =
            signature_of_session(&key, token, session->id, session->expires_at_s);
        if (signature_matches(&expected, signature) && token->access > session->access)
            session->access = token->access;
    }
    return true;
}

bool session_read_access(const struct request *request, enum access *access_out, struct error *err)
{
    struct session session = {0};
    bool has_ended = false;
    if (!verify_cookie(request, &session, err) ||
        (session.access != ACCESS_NONE &&
         !catalog_has_session_ended(request->server->store->catalog, session.id, &has_ended, err)))
        return false;
    *access_out = has_ended ? ACCESS_NONE : session.access;
    return true;
}

bool session_end(const struct request *request, struct error *err)
{
    struct session session = {0};
    return verify_cookie(request, &session, err) &&
           (session.access == ACCESS_NONE ||
            catalog_end_session(request->server->store->catalog, session.id, session.expires_at_s,
                                err));
}
