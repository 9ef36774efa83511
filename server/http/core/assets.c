#include "server/http/core/assets.h"

#include "server/http/core/reply.h"

enum { HASH_BYTES = sizeof "-5QZ3XK7A" - 1 };

const struct asset *asset_find(const char *folder, const char *name, struct error *err)
{
    for (const struct asset *asset = assets; asset->path; asset++)
        if (text_starts_with(asset->path, folder) &&
            strcmp(asset->path + strlen(folder), name) == 0)
            return asset;
    error_set(err, ERROR_NOT_FOUND, "not_found", "There is no such file.");
    return NULL;
}

const char *asset_find_bundle(struct span source)
{
    const char *dot = memrchr(source.start, '.', source.length);
    size_t stem_bytes = dot ? (size_t)(dot - source.start) : source.length;
    for (const struct asset *asset = assets; asset->path; asset++)
        if (strlen(asset->path) == source.length + HASH_BYTES &&
            memcmp(asset->path, source.start, stem_bytes) == 0 && asset->path[stem_bytes] == '-' &&
            span_equals(span_after(source, stem_bytes), asset->path + stem_bytes + HASH_BYTES))
            return asset->path;
    return NULL;
}

const char *asset_page_code(const char *name)
{
    struct error err;
    const struct asset *page = asset_find("offline/", name, &err);
    return page ? page->start : NULL;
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
        {".map", JSON_TYPE},
    };
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (text_ends_with(path, types[i].extension))
            return types[i].type;
    return "application/octet-stream";
}

bool reply_static_file(struct request *request, const char *path, struct error *err)
{
    const struct asset *asset = asset_find("static/", path, err);
    if (!asset ||
        !reply_bytes(request, MHD_HTTP_OK, content_type_of(path),
                     (struct span){asset->start, (size_t)(asset->end - asset->start)}, err))
        return false;
    reply_header(request, "Cache-Control", "max-age=31536000, immutable");
    return true;
}
