// Sends stored bytes as they were uploaded.
#pragma once
#include "server/http/request.h"

struct original {
    const struct content_id *id;
    uint64_t size_bytes;
    const char *file_name; // May be NULL: it is then named by its id and `extension`.
    const char *extension;
};

// Honours Range and If-Range.
MUST_CHECK bool reply_original(struct request *request, struct original original,
                               struct error *err);
