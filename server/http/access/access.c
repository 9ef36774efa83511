#include "server/http/access/access.h"

#include "server/http/access/sessions.h"
#include "server/http/access/signing.h"
#include "server/http/core/addresses.h"
#include "server/http/core/route.h"
#include "server/http/core/set_choice.h"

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
    // Prevents DNS rebinding, where a site points its own name at 127.0.0.1 to read the traces.
    return is_loopback_authority(host) ||
           refuse(request, MHD_HTTP_FORBIDDEN, err, "foreign_host",
                  "Without tokens the server answers only as localhost, not as %s. Use localhost, "
                  "or start it with --tokens FILE or --no-auth.",
                  host);
}

bool access_check_host(struct request *request, struct error *err)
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

// The CSRF check. Browsers say which site a request comes from. Other clients send neither header,
// and are trusted because a web page cannot control them.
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

// NULL if there is none. Other schemes, such as a proxy's Basic, are ignored.
static const char *bearer_token(const struct request *request)
{
    static const char scheme[] = "Bearer ";
    const char *header = request_header(request, "Authorization");
    return header && strncasecmp(header, scheme, strlen(scheme)) == 0 ? header + strlen(scheme)
                                                                      : NULL;
}

const struct token *access_find_token(struct request *request, const char *secret,
                                      struct error *err)
{
    const struct token *token = NULL;
    if (!rate_limiter_find_token(&request->server->limiter, &request->settings->tokens,
                                 span_of(secret), &token))
        (void)refuse(request, MHD_HTTP_TOO_MANY_REQUESTS, err, "too_many_guesses",
                     "Too many wrong tokens have been tried, so none under %d characters is "
                     "checked just now. Try again in a few seconds.",
                     MIN_SAFE_SECRET_BYTES);
    else if (!token)
        (void)refuse(request, MHD_HTTP_UNAUTHORIZED, err, "bad_token",
                     "The server does not know this token.");
    return token;
}

// The signature that a link to the request's trace or trends must have. It is empty if there is no
// such trace, so that the answer to a forged link does not tell which traces exist.
static bool expected_signature(struct request *request, const struct file_filter *filter,
                               const char *claimed, struct signature *signature_out,
                               struct error *err)
{
    uint64_t expires_at_s = signature_expiry_s(claimed);
    struct database *catalog = request->server->store->catalog;
    struct secret key;
    if (!signing_read_link_key(catalog, signature_link_id(claimed), &key, err))
        return false;
    struct content_id id;
    CLEANUP(stored_file_deinit) struct stored_file trace = {0};
    *signature_out = (struct signature){""};
    if (request->route->parameters & FOR_TRENDS) {
        const char *values[TREND_LINK_NAME_COUNT];
        for (size_t i = 0; i < TREND_LINK_NAME_COUNT; i++)
            values[i] = request_parameter(request, trend_link_names[i]);
        *signature_out = signature_of_trends(&key, filter, values, expires_at_s);
    } else if (span_equals(request->path_argument, "latest")) {
        *signature_out = signature_of_latest(&key, filter, expires_at_s);
    } else if (request_is_for_merged(request)) {
        CLEANUP(set_choice_deinit) struct set_choice choice = {0};
        if (!set_choice_init(&choice, request, err))
            return false;
        *signature_out = signature_of_merged(&key, choice.url_query, expires_at_s);
    } else if (content_id_parse(request->path_argument, &id)) {
        if (!catalog_get(catalog, &trace_kind, &id, &trace, err))
            return err->kind == ERROR_NOT_FOUND;
        *signature_out = signature_of_trace(&key, &trace, expires_at_s);
    }
    return true;
}

static bool read_link(struct request *request, const char *signature, struct error *err)
{
    if (request->route->needs != ACCESS_LINK)
        return refuse(request, MHD_HTTP_FORBIDDEN, err, "forbidden",
                      "A signed link shows only its own embedded view. This needs a token.");
    struct file_filter filter;
    struct signature expected;
    if (!request_label_filter(request, &filter, err) ||
        !expected_signature(request, &filter, signature, &expected, err))
        return false;
    const char *link_id = signature_link_id(signature);
    signature_add_link_id(&expected, link_id);
    if (!signature_matches(&expected, signature))
        return refuse(
            request, MHD_HTTP_FORBIDDEN, err, "bad_signature",
            "This link was changed or revoked, or its trace was deleted. Ask for a new one.");
    if (span_equals(request->path_argument, "latest") && !filter.label_count)
        return refuse(
            request, MHD_HTTP_FORBIDDEN, err, "link_needs_label",
            "This link has no label, so it would show whatever anyone uploads next. Ask for a "
            "link to the newest trace with a label.");
    if (signature_has_expired(signature))
        return refuse(request, MHD_HTTP_FORBIDDEN, err, "link_expired",
                      "This link has expired. Ask for a new one.");
    bool is_listed = true;
    if (*link_id && !catalog_has_link(request->server->store->catalog, link_id, &is_listed, err))
        return false;
    if (!is_listed)
        return refuse(request, MHD_HTTP_FORBIDDEN, err, "link_ended",
                      "This link has been ended. Ask for a new one.");
    request->access = ACCESS_LINK;
    return true;
}

static bool identify(struct request *request, struct error *err)
{
    const char *secret = bearer_token(request);
    if (secret) {
        const struct token *token = access_find_token(request, secret, err);
        request->access = token ? token->access : ACCESS_NONE;
        return token != NULL;
    }
    if (!session_read_access(request, &request->access, err))
        return false;
    const char *signature = request_parameter(request, "signature");
    return request->access != ACCESS_NONE || !signature || read_link(request, signature, err);
}

static const char *sign_in_advice(const struct request *request)
{
    if (request_is_foreign_frame(request))
        return "An embed in another site needs a signed link. In the viewer, choose Share, then "
               "Copy embed code.";
    if (route_has(request->route, ROUTE_PAGE))
        return "This server needs an access token. Whoever runs it can give you one.";
    return "This needs a token. Send the header 'Authorization: Bearer TOKEN', or sign in.";
}

bool access_authorize(struct request *request, struct error *err)
{
    enum access needs = request->route->needs;
    if (!request->settings->tokens.list.count)
        request->access = ACCESS_OPEN;
    else if (needs != ACCESS_NONE && !identify(request, err))
        return false;

    if (request->access == ACCESS_NONE && needs != ACCESS_NONE)
        return refuse(request, MHD_HTTP_UNAUTHORIZED, err, "unauthorized", "%s",
                      sign_in_advice(request));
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
