#include "server/http/failures.h"

#include "server/http/core/pages.h"
#include "server/http/core/reply.h"
#include "server/http/routes/routes.h"

enum { RETRY_AFTER_S = 5 };

static unsigned status_of(enum error_kind kind)
{
    switch (kind) {
    case ERROR_USAGE:
    case ERROR_NO_MATCH:
        return MHD_HTTP_BAD_REQUEST;
    case ERROR_NOT_FOUND:
        return MHD_HTTP_NOT_FOUND;
    case ERROR_CONFLICT:
        return MHD_HTTP_CONFLICT;
    case ERROR_TOO_LARGE:
        return MHD_HTTP_CONTENT_TOO_LARGE;
    case ERROR_UNSUPPORTED:
        return MHD_HTTP_UNSUPPORTED_MEDIA_TYPE;
    case ERROR_DAMAGED:
        return MHD_HTTP_UNPROCESSABLE_CONTENT;
    case ERROR_BUSY:
        return MHD_HTTP_SERVICE_UNAVAILABLE;
    case ERROR_DISK_FULL:
        return MHD_HTTP_INSUFFICIENT_STORAGE;
    case ERROR_NONE:
    case ERROR_BAD_INDEX:
    case ERROR_SYSTEM:
        break;
    }
    return MHD_HTTP_INTERNAL_SERVER_ERROR;
}

static bool wants_page(const struct request *request, unsigned status)
{
    if (route_has(request->route, ROUTE_UPLOAD))
        return !route_is_api(request->route) && request_is_navigation(request);
    if (request->route)
        return route_has(request->route, ROUTE_PAGE);
    return status == MHD_HTTP_NOT_FOUND && !strstr(request->path, "/api/");
}

// The server's own failures name hosts, users and paths, which are not for whoever can reach it.
static const char *message_to_show(const struct request *request, unsigned status)
{
    bool is_private = status >= MHD_HTTP_INTERNAL_SERVER_ERROR && request->access < ACCESS_READ &&
                      strcmp(request->failure.code, "busy") != 0 &&
                      strcmp(request->failure.code, "stopping") != 0;
    return is_private ? "The server cannot answer just now. Its log says why."
                      : request->failure.message;
}

static bool reply_with_body(struct request *request, unsigned status, struct error *err)
{
    const char *message = message_to_show(request, status);
    if (!wants_page(request, status))
        return reply_json(
            request, status,
            json_pack("{s:{s:s, s:s}}", "error", "code", request->failure.code, "message", message),
            err);
    bool can_sign_in = status == MHD_HTTP_UNAUTHORIZED && !request_is_foreign_frame(request);
    struct page page = {.name = can_sign_in ? "sign-in" : "error",
                        .title = MHD_get_reason_phrase_for(status),
                        .message = message};
    return reply_page(request, status, &page, err);
}

bool reply_with_failure(struct request *request, struct error *err)
{
    unsigned status =
        request->failure_status ? request->failure_status : status_of(request->failure.kind);
    if (!reply_with_body(request, status, err))
        return false;
    if (status == MHD_HTTP_UNAUTHORIZED)
        reply_header(request, "WWW-Authenticate", "Bearer realm=\"artflame\"");
    else if (status == MHD_HTTP_METHOD_NOT_ALLOWED)
        reply_header(request, "Allow", "%s", request_allowed_methods(request).text);
    else if (status == MHD_HTTP_SERVICE_UNAVAILABLE || status == MHD_HTTP_TOO_MANY_REQUESTS)
        reply_header(request, "Retry-After", "%d", RETRY_AFTER_S);
    return true;
}
