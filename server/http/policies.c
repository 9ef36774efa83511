#include "server/http/policies.h"

#include "server/http/core/addresses.h"
#include "server/http/core/reply.h"
#include "server/http/routes/routes.h"

#define PAGE_POLICY                                                                                \
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "                    \
    "connect-src 'self'; form-action 'self'; base-uri 'none'"

// For all the rest, should a browser show it. An SVG export carries its own style sheet.
#define DATA_POLICY "default-src 'none'; style-src 'unsafe-inline'; sandbox allow-downloads"

static void add_content_policy(struct request *request)
{
    const char *type = MHD_get_response_header(request->response, "Content-Type");
    // An exported page is a download, and must not run in this origin.
    const bool is_page = type && text_starts_with(type, "text/html") &&
                         !MHD_get_response_header(request->response, "Content-Disposition");
    const char *policy = is_page ? PAGE_POLICY : DATA_POLICY;
    const char *ancestors = request->settings->frame_ancestors.text;
    if (!route_has(request->route, ROUTE_EMBEDDABLE))
        reply_header(request, "Content-Security-Policy", "%s; frame-ancestors 'self'", policy);
    else if (*ancestors)
        reply_header(request, "Content-Security-Policy", "%s; frame-ancestors 'self' %s", policy,
                     ancestors);
    else
        reply_header(request, "Content-Security-Policy", "%s", policy);
}

// What Access-Control-Allow-Origin should say, or NULL.
static const char *allowed_origin(const struct request *request)
{
    const struct origin_list *allowed = &request->settings->cors_origins;
    const char *origin = request_header(request, "Origin");
    if (origin && origin_list_has(allowed, origin))
        return origin;
    return origin_list_has(allowed, "*") ? "*" : NULL;
}

void reply_add_policies(struct request *request)
{
    reply_header(request, "X-Content-Type-Options", "nosniff");
    add_content_policy(request);
    // With no-referrer everywhere, forms would be posted with "Origin: null".
    reply_header(request, "Referrer-Policy", "%s",
                 request_parameter(request, "signature") ? "no-referrer" : "same-origin");
    if (!MHD_get_response_header(request->response, "Cache-Control"))
        reply_header(request, "Cache-Control", "no-store");
    reply_header(request, "Vary", "Accept-Encoding, Origin");
    const char *origin = allowed_origin(request);
    if (origin) {
        reply_header(request, "Access-Control-Allow-Origin", "%s", origin);
        reply_header(request, "Access-Control-Expose-Headers",
                     "Content-Disposition, Location, Retry-After");
    }
}

bool reply_to_options(struct request *request, struct error *err)
{
    if (!reply_empty(request, MHD_HTTP_NO_CONTENT, err))
        return false;
    struct method_list methods = request_allowed_methods(request);
    reply_header(request, "Allow", "%s", methods.text);
    if (allowed_origin(request)) {
        reply_header(request, "Access-Control-Allow-Methods", "%s", methods.text);
        reply_header(request, "Access-Control-Allow-Headers", "Authorization, Content-Type, Range");
        reply_header(request, "Access-Control-Max-Age", "600");
    }
    return true;
}
