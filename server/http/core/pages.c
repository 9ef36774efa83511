#include "server/http/core/pages.h"

#include "parser/base/escape.h"
#include "server/http/core/assets.h"
#include "server/http/core/reply.h"

#include <inttypes.h>
#include <stdio.h>

static void write_placeholder(struct writer *out, struct span name, const struct request *request,
                              const struct page *page)
{
    char id[CONTENT_ID_DIGITS + 1];
    (void)snprintf(id, sizeof id, "%.*s", (int)request->path_argument.length,
                   request->path_argument.length ? request->path_argument.start : "");
    text_make_printable(id);
    char max_upload_bytes[24];
    (void)snprintf(max_upload_bytes, sizeof max_upload_bytes, "%" PRIu64,
                   request->settings->max_upload_bytes);
    const char *bundle = asset_find_bundle(name);
    if (bundle) {
        write_markup_text(out, request->settings->base_path);
        write_format(out, "/%s", bundle);
    }
    const struct {
        const char *name;
        const char *value;
    } values[] = {
        {"base", request->settings->base_path},
        {"public_url", request->public_url},
        {"id", id},
        {"title", page->title},
        {"message", page->message},
        {"version", ARTFLAME_VERSION},
        {"max_upload_bytes", max_upload_bytes},
        {"access", access_names[request->access]},
    };
    for (size_t i = 0; i < COUNT_OF(values); i++)
        if (span_equals(name, values[i].name) && values[i].value)
            write_markup_text(out, values[i].value);
}

// Writes the text up to the next {{placeholder}}, and gives its name. False at the end of the text.
static bool write_to_placeholder(struct writer *out, const char **at, struct span *name_out)
{
    const char *open = strstr(*at, "{{");
    const char *close = open ? strstr(open, "}}") : NULL;
    if (!close) {
        write_unescaped(out, *at);
        return false;
    }
    write_bytes(out, *at, (size_t)(open - *at));
    *name_out = (struct span){open + 2, (size_t)(close - open - 2)};
    *at = close + 2;
    return true;
}

bool reply_page(struct request *request, unsigned status, const struct page *page,
                struct error *err)
{
    char file_name[64];
    (void)snprintf(file_name, sizeof file_name, "%s.html", page->name);
    const struct asset *layout = asset_find("templates/", "layout.html", err);
    const struct asset *template = asset_find("templates/", file_name, err);
    CLEANUP(writer_deinit) struct writer out = {0};
    if (!layout || !template || !writer_init(&out, (struct writer_options){.fd = -1}, err))
        return false;
    const char *at = layout->start;
    for (struct span name; write_to_placeholder(&out, &at, &name);) {
        const char *in_page = span_equals(name, "page") ? template->start : "";
        for (struct span inner; write_to_placeholder(&out, &in_page, &inner);)
            write_placeholder(&out, inner, request, page);
        write_placeholder(&out, name, request, page);
    }
    return reply_written(request, status, "text/html; charset=utf-8", &out, err);
}
