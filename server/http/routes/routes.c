#include "server/http/routes/routes.h"

#include "server/http/routes/handlers.h"

#include <stdio.h>

// A test holds openapi.json against this table, and tries each route with each kind of credential.
// clang-format off
const struct route routes[] = {
    {"GET",    "/",                            ACCESS_READ,  ROUTE_PAGE,   handle_index_page},
    {"POST",   "/",                            ACCESS_WRITE, ROUTE_UPLOAD, handle_upload},
    {"GET",    "/t/{id}",                      ACCESS_READ,  ROUTE_PAGE,   handle_viewer_page},
    {"GET",    "/embed/{id}",                  ACCESS_LINK,  ROUTE_PAGE | ROUTE_EMBEDDABLE,
                                                                           handle_embed_page},
    {"GET",    "/p/{id}",                      ACCESS_READ,  ROUTE_PAGE,   handle_profile_page},
    {"GET",    "/compare",                     ACCESS_READ,  ROUTE_PAGE,   handle_compare_page},
    {"GET",    "/static/{path}",               ACCESS_NONE,  0,            handle_static_file},
    {"GET",    "/sign-in",                     ACCESS_NONE,  ROUTE_PAGE,   handle_sign_in_page},
    {"POST",   "/sign-in",                     ACCESS_NONE,  ROUTE_PAGE,   handle_sign_in},
    {"POST",   "/sign-out",                    ACCESS_NONE,  ROUTE_PAGE,   handle_sign_out},

    {"GET",    "/api/v1/traces",               ACCESS_READ,  0,            handle_list},
    {"POST",   "/api/v1/traces",               ACCESS_WRITE, ROUTE_UPLOAD, handle_upload},
    {"GET",    "/api/v1/traces/{id}",          ACCESS_LINK,  0,            handle_info},
    {"PATCH",  "/api/v1/traces/{id}",          ACCESS_WRITE, 0,            handle_change},
    {"DELETE", "/api/v1/traces/{id}",          ACCESS_WRITE, 0,            handle_delete},
    {"GET",    "/api/v1/traces/{id}/methods",  ACCESS_LINK,  0,            handle_methods},
    {"GET",    "/api/v1/traces/{id}/method",   ACCESS_LINK,  0,            handle_method},
    {"GET",    "/api/v1/traces/{id}/flame",    ACCESS_LINK,  0,            handle_flame},
    {"GET",    "/api/v1/traces/{id}/timeline", ACCESS_LINK,  0,            handle_timeline},
    {"GET",    "/api/v1/traces/{id}/findings", ACCESS_LINK,  0,            handle_findings},
    {"GET",    "/api/v1/traces/{id}/export",   ACCESS_LINK,  ROUTE_EMBEDDABLE, handle_export},
    {"GET",    "/api/v1/compare",              ACCESS_READ,  0,            handle_compare},
    {"GET",    "/api/v1/mappings",             ACCESS_READ,  0,            handle_mapping_list},
    {"POST",   "/api/v1/mappings",             ACCESS_WRITE, ROUTE_UPLOAD | ROUTE_MAPPING,
                                                                           handle_mapping_upload},
    {"GET",    "/api/v1/mappings/{id}",        ACCESS_READ,  0,            handle_mapping_info},
    {"DELETE", "/api/v1/mappings/{id}",        ACCESS_WRITE, 0,            handle_mapping_delete},
    {"GET",    "/api/v1/mappings/{id}/original", ACCESS_READ, 0,           handle_mapping_original},
    {"GET",    "/api/v1/profiles",             ACCESS_READ,  0,            handle_profile_list},
    {"POST",   "/api/v1/profiles",             ACCESS_WRITE, ROUTE_UPLOAD | ROUTE_PROFILE,
                                                                           handle_upload},
    {"GET",    "/api/v1/profiles/{id}",        ACCESS_READ,  0,            handle_profile_info},
    {"DELETE", "/api/v1/profiles/{id}",        ACCESS_WRITE, 0,            handle_profile_delete},
    {"GET",    "/api/v1/profiles/{id}/contents", ACCESS_READ, 0,           handle_profile_contents},
    {"GET",    "/api/v1/profiles/{id}/rules",  ACCESS_READ,  0,            handle_profile_rules},
    {"GET",    "/api/v1/profiles/{id}/original", ACCESS_READ, 0,           handle_profile_original},
    {"GET",    "/api/v1/traces/{id}/coverage", ACCESS_READ,  0,            handle_coverage},
    {"POST",   "/api/v1/example",              ACCESS_WRITE, 0,            handle_example},
    {"POST",   "/api/v1/links",                ACCESS_WRITE, 0,            handle_new_link},
    {"DELETE", "/api/v1/links",                ACCESS_WRITE, 0,            handle_rotate_links},

    {"GET",    "/healthz",                     ACCESS_NONE,  0,            handle_health},
    {"GET",    "/readyz",                      ACCESS_NONE,  0,            handle_readiness},
    {"GET",    "/metrics",                     ACCESS_READ,  0,            handle_metrics},
    {"GET",    "/api/v1/openapi.json",         ACCESS_READ,  0,            handle_openapi},
};
// clang-format on

const size_t route_count = COUNT_OF(routes);

static bool matches(const char *pattern, const char *path, struct span *argument_out)
{
    size_t fixed = strcspn(pattern, "{");
    if (!pattern[fixed])
        return strcmp(pattern, path) == 0;
    if (strncmp(pattern, path, fixed) != 0)
        return false;
    pattern += fixed;
    path += fixed;
    size_t length = strcmp(pattern, "{path}") == 0 ? strlen(path) : strcspn(path, "/");
    if (!length || strcmp(strchr(pattern, '}') + 1, path + length) != 0)
        return false;
    *argument_out = (struct span){path, length};
    return true;
}

static bool is_known(const char *path)
{
    struct span argument;
    for (size_t i = 0; i < route_count; i++)
        if (matches(routes[i].pattern, path, &argument))
            return true;
    return false;
}

// A proxy may pass the base path on or take it off; both work.
static const char *without_base_path(const struct request *request)
{
    const char *base = request->settings->base_path;
    if (!text_starts_with(request->path, base))
        return request->path;
    const char *rest = request->path + strlen(base);
    rest = *rest ? rest : "/";
    return *rest == '/' && (is_known(rest) || !is_known(request->path)) ? rest : request->path;
}

bool find_route(struct request *request, struct error *err)
{
    const char *path = without_base_path(request);
    const char *method = strcmp(request->method, "HEAD") == 0 ? "GET" : request->method;
    for (size_t i = 0; i < route_count; i++) {
        if (strcmp(routes[i].method, method) == 0 &&
            matches(routes[i].pattern, path, &request->path_argument)) {
            request->route = &routes[i];
            return true;
        }
    }
    if (!is_known(path))
        return error_set(err, ERROR_NOT_FOUND, "not_found",
                         "There is nothing at this address. Check the link; the routes are listed "
                         "at /api/v1/openapi.json.");
    return refuse(request, MHD_HTTP_METHOD_NOT_ALLOWED, err, "method_not_allowed",
                  "This address takes %s, not %s.", allowed_methods(request).text, request->method);
}

struct method_list allowed_methods(const struct request *request)
{
    const char *path = without_base_path(request);
    struct method_list list = {""};
    struct span argument;
    for (size_t i = 0; i < route_count; i++) {
        if (!matches(routes[i].pattern, path, &argument))
            continue;
        size_t length = strlen(list.text);
        (void)snprintf(list.text + length, sizeof list.text - length, "%s%s", length ? ", " : "",
                       strcmp(routes[i].method, "GET") == 0 ? "GET, HEAD" : routes[i].method);
    }
    return list;
}
