#include "server/http/assets.h"

#include "server/http/reply.h"

#include <inttypes.h>
#include <stdio.h>
#include <xxhash.h>

const struct asset *find_asset(const char *folder, const char *name, struct error *err)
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
        {".svg", "image/svg+xml"},
        {".png", "image/png"},
        {".json", JSON_TYPE},
    };
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (text_ends_with(path, types[i].extension))
            return types[i].type;
    return "application/octet-stream";
}

static bool reply_cached(struct request *request, const char *folder, const char *name,
                         const char *caching, struct error *err)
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
    reply_header(request, "Cache-Control", "%s", caching);
    return true;
}

bool reply_asset(struct request *request, const char *folder, const char *name, struct error *err)
{
    return reply_cached(request, folder, name, "no-cache", err);
}

bool reply_static_file(struct request *request, const char *path, struct error *err)
{
    const char *slash = strchr(path, '/');
    if (!slash || !text_starts_with(path, "v-"))
        return reply_asset(request, "static/", path, err);
    // Another build's folder still works, since replicas are upgraded one by one.
    bool is_ours = span_equals((struct span){path, (size_t)(slash - path)}, assets_folder);
    return reply_cached(request, "static/", slash + 1,
                        is_ours ? "max-age=31536000, immutable" : "no-cache", err);
}
