// The templates, and the bundles that esbuild makes of static/; `embed-assets` compiles them in.
#pragma once
#include "server/http/core/request.h"

struct asset {
    const char *path; // Such as "templates/index.html" or "static/logo-5QZ3XK7A.svg".
    const char *start;
    const char *end; // One past the last byte, where a NUL stands.
};

// The entry after the last has a NULL path.
extern const struct asset assets[];

// `folder` and `name` together are the path. Only the table is searched, never the disk.
const struct asset *asset_find(const char *folder, const char *name, struct error *err);

// The path of the bundle that was made of a source file such as "static/logo.svg", or NULL.
const char *asset_find_bundle(struct span source);

// A query's `page_code`. `name` is that of a page in static/offline, such as "trace.html".
const char *asset_page_code(const char *name);

// `path` is within static/. A bundle's name changes with its content, so a browser may keep it for
// good, and a page can never get the code of another build.
MUST_CHECK bool reply_static_file(struct request *request, const char *path, struct error *err);
