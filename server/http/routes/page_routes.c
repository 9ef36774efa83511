#include "server/http/routes/handlers.h"

#include "server/http/assets.h"
#include "server/http/pages.h"
#include "server/http/resources/traces.h"

bool handle_index_page(struct request *request, struct error *err)
{
    return reply_page(request, MHD_HTTP_OK, &(struct page){.name = "index", .title = "Traces"},
                      err);
}

static bool reply_trace_page(struct request *request, const char *name, struct error *err)
{
    CLEANUP(entry_deinit) struct entry entry = {0};
    if (!find_trace(request, &entry, err))
        return false;
    struct short_text short_id;
    struct page page = {.name = name, .title = trace_title(&entry, &short_id)};
    return reply_page(request, MHD_HTTP_OK, &page, err);
}

bool handle_viewer_page(struct request *request, struct error *err)
{
    return reply_trace_page(request, "viewer", err);
}

bool handle_embed_page(struct request *request, struct error *err)
{
    return reply_trace_page(request, "embed", err);
}

bool handle_static_file(struct request *request, struct error *err)
{
    return reply_static_file(request, request->path_argument.start, err);
}
