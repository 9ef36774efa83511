#include "server/http/pages.h"

#include "parser/base/escape.h"
#include "server/http/assets.h"
#include "server/http/reply.h"

#include <inttypes.h>
#include <stdio.h>
#include <xxhash.h>

// Only the table is searched, so no path can lead to a file on the disk.
static const struct asset *find_asset(const char *folder, const char *name, struct error *err)
{
    for (const struct asset *asset = assets; asset->path; asset++)
        if (text_starts_with(asset->path, folder) &&
            strcmp(asset->path + strlen(folder), name) == 0)
            return asset;
    error_set(err, ERROR_NOT_FOUND, "not_found", "There is no such file.");
    return NULL;
}

static const char *content_type_of(const char *path)
{
    static const struct {
        const char *extension;
        const char *type;
    } types[] = {
        {".js", "text/javascript; charset=utf-8"},
        {".css", "text/css; charset=utf-8"},
        {".html", "text/html; charset=utf-8"},
        {".svg", "image/svg+xml"},
        {".png", "image/png"},
        {".json", JSON_TYPE},
    };
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (text_ends_with(path, types[i].extension))
            return types[i].type;
    return "application/octet-stream";
}

bool reply_asset(struct request *request, const char *folder, const char *name, struct error *err)
{
    const struct asset *asset = find_asset(folder, name, err);
    if (!asset)
        return false;
    struct span body = {asset->start, (size_t)(asset->end - asset->start)};
    char tag[24];
    (void)snprintf(tag, sizeof tag, "\"%016" PRIx64 "\"", XXH3_64bits(body.start, body.length));
    const char *known = request_header(request, "If-None-Match");
    // libmicrohttpd sends no body with a 304, but states the length of the one it was given.
    unsigned status = known && strstr(known, tag) ? MHD_HTTP_NOT_MODIFIED : MHD_HTTP_OK;
    if (!reply_bytes(request, status, content_type_of(name), body, err))
        return false;
    reply_header(request, "ETag", "W/%s", tag); // Weak, since it is the same with gzip.
    reply_header(request, "Cache-Control", "no-cache");
    return true;
}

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
    const struct parameter values[] = {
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

bool reply_page(struct request *request, unsigned status, const struct page *page,
                struct error *err)
{
    char name[64];
    (void)snprintf(name, sizeof name, "%s.html", page->name);
    const struct asset *template = find_asset("templates/", name, err);
    CLEANUP(writer_deinit) struct writer out = {0};
    if (!template || !writer_init(&out, (struct writer_options){.fd = -1}, err))
        return false;
    const char *at = template->start;
    for (;;) {
        const char *open = strstr(at, "{{");
        const char *close = open ? strstr(open, "}}") : NULL;
        if (!close)
            break;
        write_bytes(&out, at, (size_t)(open - at));
        write_placeholder(&out, (struct span){open + 2, (size_t)(close - open - 2)}, request, page);
        at = close + 2;
    }
    write_unescaped(&out, at);
    return reply_written(request, status, content_type_of(name), &out, err);
}
