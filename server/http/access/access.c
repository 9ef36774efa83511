#include "server/http/access/access.h"

#include "server/http/access/signing.h"
#include "server/http/addresses.h"
#include "server/http/routes/routes.h"

#include <stdio.h>
#include <strings.h>

static bool check_local_use(struct request *request, const char *host, struct error *err)
{
    static const char *const forwarding_headers[] = {
        "Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto", "X-Real-IP", "Via",
    };
    for (size_t i = 0; i < COUNT_OF(forwarding_headers); i++)
        if (request_header(request, forwarding_headers[i]))
            return refuse(request, MHD_HTTP_FORBIDDEN, err, "proxy_needs_tokens",
                          "This request came through a proxy (it has %s), and the server has no "
                          "tokens. Start it with --tokens FILE, or with --no-auth if the proxy "
                          "checks who may enter.",
                          forwarding_headers[i]);
    // Otherwise a web page could point its own name at 127.0.0.1 and read the traces.
    return is_loopback_authority(host) ||
           refuse(request, MHD_HTTP_FORBIDDEN, err, "foreign_host",
                  "Without tokens the server answers only as localhost, not as %s. Use localhost, "
                  "or start it with --tokens FILE or --no-auth.",
                  host);
}

bool check_host(struct request *request, struct error *err)
{
    const struct settings *settings = request->settings;
    const char *host = request_header(request, "Host");
    host = host ? host : request->server->authority;
    if (!is_authority(span_of(host)))
        return error_set(err, ERROR_USAGE, "bad_host", "The Host header is not a host name.");
    if (!settings->tokens.list.count && !settings->no_auth && !check_local_use(request, host, err))
        return false;
    const char *scheme = request_header(request, "X-Forwarded-Proto");
    if (settings->public_url[0])
        (void)snprintf(request->public_url, sizeof request->public_url, "%s", settings->public_url);
    else
        (void)snprintf(request->public_url, sizeof request->public_url, "%s://%s",
                       scheme && strcmp(scheme, "https") == 0 ? "https" : "http", host);
    return true;
}

// Browsers say where a request comes from. Other clients do not, and no page can steer those.
static bool comes_from_trusted_site(const struct request *request)
{
    const char *site = request_header(request, "Sec-Fetch-Site");
    const char *origin = request_header(request, "Origin");
    if (site && (strcmp(site, "same-origin") == 0 || strcmp(site, "none") == 0))
        return true;
    if (!origin)
        return !site;
    struct span own = {request->public_url, origin_length(span_of(request->public_url))};
    return same_origin(own, span_of(origin)) ||
           origin_list_has(&request->settings->cors_origins, origin);
}

// NULL without one. Another scheme, such as a proxy's Basic, is not ours to judge.
static const char *bearer_token(const struct request *request)
{
    static const char scheme[] = "Bearer ";
    const char *header = request_header(request, "Authorization");
    return header && strncasecmp(header, scheme, strlen(scheme)) == 0 ? header + strlen(scheme)
                                                                      : NULL;
}

const struct token *find_token(struct request *request, const char *secret, struct error *err)
{
    const struct token *token = NULL;
    if (!guesses_try(&request->server->guesses, &request->settings->tokens, span_of(secret),
                     &token))
        (void)refuse(request, MHD_HTTP_TOO_MANY_REQUESTS, err, "too_many_guesses",
                     "Too many wrong tokens have been tried, so none under %d characters is "
                     "checked just now. Try again in a few seconds.",
                     MIN_SAFE_SECRET_BYTES);
    else if (!token)
        (void)refuse(request, MHD_HTTP_UNAUTHORIZED, err, "bad_token",
                     "The server does not know this token.");
    return token;
}

static bool read_session(struct request *request, struct error *err)
{
    const char *cookie = MHD_lookup_connection_value(request->mhd, MHD_COOKIE_KIND, SESSION_COOKIE);
    if (!cookie || signature_has_expired(cookie))
        return true;
    struct secret key;
    if (!read_session_key(request->server->store->catalog, &key, err))
        return false;
    const struct tokens *tokens = &request->settings->tokens;
    for (size_t i = 0; i < tokens->list.count; i++) {
        const struct token *token = &tokens->list.items[i];
        struct signature expected = sign_session(&key, token, signature_expiry_s(cookie));
        if (signature_matches(&expected, cookie) && token->access > request->access)
            request->access = token->access;
    }
    return true;
}

static bool read_link(struct request *request, const char *signature, struct error *err)
{
    if (request->route->needs != ACCESS_LINK)
        return refuse(request, MHD_HTTP_FORBIDDEN, err, "forbidden",
                      "A signed link shows only its own embedded view. This needs a token.");
    struct entry_filter filter;
    struct secret key;
    if (!request_label_filter(request, &filter, err) ||
        !read_link_key(request->server->store->catalog, &key, err))
        return false;
    struct signature expected = sign_link(
        &key, (struct link_target){request->path_argument, &filter}, signature_expiry_s(signature));
    if (!signature_matches(&expected, signature))
        return refuse(request, MHD_HTTP_FORBIDDEN, err, "bad_signature",
                      "This link was changed or has been revoked. Ask for a new one.");
    if (signature_has_expired(signature))
        return refuse(request, MHD_HTTP_FORBIDDEN, err, "link_expired",
                      "This link has expired. Ask for a new one.");
    request->access = ACCESS_LINK;
    return true;
}

static bool identify(struct request *request, struct error *err)
{
    const char *secret = bearer_token(request);
    if (secret) {
        const struct token *token = find_token(request, secret, err);
        request->access = token ? token->access : ACCESS_NONE;
        return token != NULL;
    }
    if (!read_session(request, err))
        return false;
    const char *signature = request_parameter(request, "signature");
    return request->access != ACCESS_NONE || !signature || read_link(request, signature, err);
}

static const char *how_to_get_in(const struct request *request)
{
    if (request_is_foreign_frame(request))
        return "An embed in another site needs a signed link. In the viewer, choose Share, then "
               "Copy embed code.";
    if (route_has(request->route, ROUTE_PAGE))
        return "This server needs an access token. Whoever runs it can give you one.";
    return "This needs a token. Send the header 'Authorization: Bearer TOKEN', or sign in.";
}

bool authorize(struct request *request, struct error *err)
{
    enum access needs = request->route->needs;
    if (!request->settings->tokens.list.count)
        request->access = ACCESS_OPEN;
    else if (needs != ACCESS_NONE && !identify(request, err))
        return false;

    if (request->access == ACCESS_NONE && needs != ACCESS_NONE)
        return refuse(request, MHD_HTTP_UNAUTHORIZED, err, "unauthorized", "%s",
                      how_to_get_in(request));
    if (request->access < needs)
        return refuse(request, MHD_HTTP_FORBIDDEN, err, "forbidden",
                      "This needs a write token, and yours can only read.");

    // Any page can make a browser send its cookie, or reach an open server; it cannot add a token.
    bool has_token = request->access == ACCESS_WRITE && bearer_token(request);
    return request_is_read_only(request) || has_token || comes_from_trusted_site(request) ||
           refuse(request, MHD_HTTP_FORBIDDEN, err, "cross_site",
                  "A page of another site may not change anything here. If this is your own "
                  "site, name it with --cors-origin or --public-url.");
}
