// The files of static/ and templates/, compiled into the program by `embed-assets`.
#pragma once
#include "server/http/request.h"

struct asset {
    const char *path; // From the top of the source tree, such as "static/logo.svg".
    const char *start;
    const char *end; // One past the last byte, where a NUL stands.
};

// Sorted by path. The entry after the last has a NULL path.
extern const struct asset assets[];

// A folder's name that changes whenever any of the files does.
extern const char assets_folder[];

// `folder` and `name` together are the path. Only the table is searched, never the disk.
const struct asset *find_asset(const char *folder, const char *name, struct error *err);

// Answers 304 if the client has the file.
MUST_CHECK bool reply_asset(struct request *request, const char *folder, const char *name,
                            struct error *err);

// `path` is within static/. The pages put `assets_folder` before it, and then a browser may keep
// the file for good, rather than ask about each of some seventy modules on every visit.
MUST_CHECK bool reply_static_file(struct request *request, const char *path, struct error *err);
