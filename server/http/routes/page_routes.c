#include "server/http/routes/handlers.h"

#include "server/http/core/assets.h"
#include "server/http/core/pages.h"
#include "server/http/core/route.h"
#include "server/http/core/set_choice.h"
#include "server/http/resources/traces.h"

bool handle_page(struct request *request, struct error *err)
{
    return reply_page(request, MHD_HTTP_OK, &(struct page){.name = request->route->page}, err);
}

// A frame on the newest trace gets its page before there is one, and that page waits for it.
static bool waits_for_trace(const struct request *request, const struct error *cause)
{
    return (request->route->flags & ROUTE_EMBEDDABLE) && cause->kind == ERROR_NOT_FOUND &&
           span_equals(request->path_argument, "latest");
}

static bool reply_merged_page(struct request *request, struct error *err)
{
    CLEANUP(set_choice_deinit) struct set_choice choice = {0};
    if (!set_choice_init(&choice, request, err))
        return false;
    const struct set_title title = set_choice_title(&choice);
    struct page page = {.name = request->route->page, .title = title.text};
    return reply_page(request, MHD_HTTP_OK, &page, err);
}

bool handle_trace_page(struct request *request, struct error *err)
{
    if (request_is_for_merged(request))
        return reply_merged_page(request, err);
    CLEANUP(stored_file_deinit) struct stored_file trace = {0};
    if (!request_find_trace(request, &trace, err))
        return waits_for_trace(request, err) &&
               reply_page(request, MHD_HTTP_NOT_FOUND,
                          &(struct page){.name = request->route->page, .title = "No trace yet"},
                          err);
    struct short_text short_id;
    struct page page = {.name = request->route->page,
                        .title = stored_file_title(&trace, &short_id)};
    return reply_page(request, MHD_HTTP_OK, &page, err);
}

bool handle_static_file(struct request *request, struct error *err)
{
    return reply_static_file(request, request->path_argument.start, err);
}
