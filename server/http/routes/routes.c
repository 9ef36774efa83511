#include "server/http/routes/routes.h"

#include "parser/write/report.h"
#include "server/http/routes/handlers.h"

// A test holds openapi.json against this table, and tries each route with each kind of credential.
const struct route routes[] = {
    {"GET", "/", ACCESS_READ, handle_page, .flags = ROUTE_PAGE, .page = "index"},
    {"POST", "/", ACCESS_WRITE, handle_upload, .flags = ROUTE_UPLOAD},
    {"GET", "/t/{id}", ACCESS_READ, handle_trace_page, .flags = ROUTE_PAGE, .parameters = FOR_TRACE,
     .page = "viewer"},
    {"GET", "/trends", ACCESS_READ, handle_page, .flags = ROUTE_PAGE, .page = "trends"},
    {"GET", "/embed/trends", ACCESS_LINK, handle_page, .flags = ROUTE_PAGE | ROUTE_EMBEDDABLE,
     .parameters = FOR_TRENDS, .page = "embed-trends"},
    {"GET", "/embed/{id}", ACCESS_LINK, handle_trace_page, .flags = ROUTE_PAGE | ROUTE_EMBEDDABLE,
     .parameters = FOR_TRACE, .page = "embed"},
    {"GET", "/p/{id}", ACCESS_READ, handle_profile_page, .flags = ROUTE_PAGE},
    {"GET", "/compare", ACCESS_READ, handle_page, .flags = ROUTE_PAGE, .page = "compare"},
    {"GET", "/static/{path}", ACCESS_NONE, handle_static_file, .parameters = 0},
    {"GET", "/sign-in", ACCESS_NONE, handle_sign_in_page, .flags = ROUTE_PAGE},
    {"POST", "/sign-in", ACCESS_NONE, handle_sign_in, .flags = ROUTE_PAGE},
    {"POST", "/sign-out", ACCESS_NONE, handle_sign_out, .flags = ROUTE_PAGE},

    {"GET", "/api/v1/traces", ACCESS_READ, handle_list, .parameters = FOR_LIST},
    {"POST", "/api/v1/traces", ACCESS_WRITE, handle_upload, .flags = ROUTE_UPLOAD},
    {"GET", "/api/v1/traces/{id}", ACCESS_LINK, handle_info, .parameters = FOR_INFO},
    {"PATCH", "/api/v1/traces/{id}", ACCESS_WRITE, handle_change, .parameters = FOR_INFO},
    {"DELETE", "/api/v1/traces/{id}", ACCESS_WRITE, handle_delete, .parameters = FOR_TRACE},
    {"GET", "/api/v1/traces/{id}/methods", ACCESS_LINK, handle_report, .parameters = FOR_METHODS,
     .report = &methods_report},
    {"GET", "/api/v1/traces/{id}/method", ACCESS_LINK, handle_report, .parameters = FOR_METHOD,
     .report = &method_report},
    {"GET", "/api/v1/traces/{id}/flame", ACCESS_LINK, handle_report, .parameters = FOR_FLAME,
     .report = &flame_report},
    {"GET", "/api/v1/traces/{id}/timeline", ACCESS_LINK, handle_report, .parameters = FOR_TIMELINE,
     .report = &timeline_report},
    {"GET", "/api/v1/traces/{id}/findings", ACCESS_LINK, handle_findings,
     .parameters = FOR_FINDINGS},
    {"GET", "/api/v1/traces/{id}/metrics", ACCESS_LINK, handle_trace_metrics,
     .parameters = FOR_INFO | FOR_METRICS},
    {"GET", "/api/v1/traces/{id}/progress", ACCESS_LINK, handle_merge_progress,
     .parameters = FOR_INFO},
    {"GET", "/api/v1/traces/{id}/export", ACCESS_LINK, handle_export, .flags = ROUTE_EMBEDDABLE,
     .parameters = FOR_ANY_EXPORT},
    {"GET", "/api/v1/compare", ACCESS_READ, handle_compare,
     .parameters = FOR_COMPARE | FOR_COMPARE_FLAME},
    {"GET", "/api/v1/compare/progress", ACCESS_READ, handle_compare_progress,
     .parameters = FOR_COMPARE | FOR_COMPARE_FLAME},
    {"GET", "/api/v1/trends", ACCESS_LINK, handle_trends, .flags = ROUTE_EMBEDDABLE,
     .parameters = FOR_TRENDS},
    {"GET", "/api/v1/mappings", ACCESS_READ, handle_list, .parameters = FOR_LIST},
    {"POST", "/api/v1/mappings", ACCESS_WRITE, handle_upload, .flags = ROUTE_UPLOAD},
    {"GET", "/api/v1/mappings/{id}", ACCESS_READ, handle_info, .parameters = 0},
    {"PATCH", "/api/v1/mappings/{id}", ACCESS_WRITE, handle_change, .parameters = 0},
    {"DELETE", "/api/v1/mappings/{id}", ACCESS_WRITE, handle_delete, .parameters = 0},
    {"GET", "/api/v1/mappings/{id}/original", ACCESS_READ, handle_original, .parameters = 0},
    {"GET", "/api/v1/profiles", ACCESS_READ, handle_list, .parameters = FOR_LIST},
    {"POST", "/api/v1/profiles", ACCESS_WRITE, handle_upload, .flags = ROUTE_UPLOAD},
    {"GET", "/api/v1/profiles/{id}", ACCESS_READ, handle_profile_info, .parameters = 0},
    {"PATCH", "/api/v1/profiles/{id}", ACCESS_WRITE, handle_change, .parameters = 0},
    {"DELETE", "/api/v1/profiles/{id}", ACCESS_WRITE, handle_delete, .parameters = 0},
    {"GET", "/api/v1/profiles/{id}/contents", ACCESS_READ, handle_profile_contents,
     .parameters = FOR_PROFILE_CONTENTS},
    {"GET", "/api/v1/profiles/{id}/rules", ACCESS_READ, handle_profile_rules,
     .parameters = FOR_PROFILE_RULES},
    {"GET", "/api/v1/profiles/{id}/original", ACCESS_READ, handle_original, .parameters = 0},
    {"GET", "/api/v1/traces/{id}/coverage", ACCESS_READ, handle_coverage,
     .parameters = FOR_COVERAGE},
    {"GET", "/api/v1/results", ACCESS_READ, handle_list, .parameters = FOR_LIST},
    {"POST", "/api/v1/results", ACCESS_WRITE, handle_upload, .flags = ROUTE_UPLOAD},
    {"GET", "/api/v1/results/{id}", ACCESS_READ, handle_info, .parameters = 0},
    {"PATCH", "/api/v1/results/{id}", ACCESS_WRITE, handle_change, .parameters = 0},
    {"DELETE", "/api/v1/results/{id}", ACCESS_WRITE, handle_delete, .parameters = 0},
    {"GET", "/api/v1/results/{id}/metrics", ACCESS_READ, handle_results_metrics,
     .parameters = FOR_METRICS},
    {"GET", "/api/v1/results/{id}/original", ACCESS_READ, handle_original, .parameters = 0},
    {"PATCH", "/api/v1/steps/{id}", ACCESS_WRITE, handle_triage, .parameters = 0},
    {"GET", "/api/v1/budgets", ACCESS_READ, handle_list_budgets, .parameters = 0},
    {"POST", "/api/v1/budgets", ACCESS_WRITE, handle_new_budget, .parameters = 0},
    {"DELETE", "/api/v1/budgets", ACCESS_WRITE, handle_delete_budget, .parameters = FOR_BUDGET},
    {"DELETE", "/api/v1/budgets/{id}", ACCESS_WRITE, handle_delete_budget, .parameters = 0},
    {"DELETE", "/api/v1/builds", ACCESS_WRITE, handle_delete_build, .parameters = FOR_BUILD},
    {"POST", "/api/v1/example", ACCESS_WRITE, handle_example, .parameters = 0},
    {"POST", "/api/v1/example/system", ACCESS_WRITE, handle_system_example, .parameters = 0},
    {"POST", "/api/v1/example/trends", ACCESS_WRITE, handle_trends_example, .parameters = 0},
    {"GET", "/api/v1/labels", ACCESS_READ, handle_list_labels, .parameters = FOR_LIST},
    {"GET", "/api/v1/links", ACCESS_WRITE, handle_list_links, .parameters = FOR_PAGING},
    {"POST", "/api/v1/links", ACCESS_WRITE, handle_new_link, .parameters = 0},
    {"DELETE", "/api/v1/links", ACCESS_WRITE, handle_rotate_links, .parameters = 0},
    {"DELETE", "/api/v1/links/{id}", ACCESS_WRITE, handle_end_link, .parameters = 0},

    {"GET", "/healthz", ACCESS_NONE, handle_health, .parameters = 0},
    {"GET", "/readyz", ACCESS_NONE, handle_readiness, .parameters = 0},
    {"GET", "/metrics", ACCESS_READ, handle_metrics, .parameters = 0},
    {"GET", "/api/v1/openapi.json", ACCESS_READ, handle_openapi, .parameters = 0},
};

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

bool request_find_route(struct request *request, struct error *err)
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
                  "This address takes %s, not %s.", request_allowed_methods(request).text,
                  request->method);
}

struct method_list request_allowed_methods(const struct request *request)
{
    const char *path = without_base_path(request);
    struct method_list list = {""};
    struct span argument;
    for (size_t i = 0; i < route_count; i++)
        if (matches(routes[i].pattern, path, &argument))
            text_join(list.text, ", ", "%s",
                      strcmp(routes[i].method, "GET") == 0 ? "GET, HEAD" : routes[i].method);
    return list;
}
