// The body of an upload as it arrives: a multipart form, or the file itself.
#pragma once
#include "server/http/core/request.h"

// Makes every check that the headers allow, such as that there is room for the body.
MUST_CHECK struct upload *upload_create(struct request *request, struct error *err);

// Removes whatever was not stored. Accepts NULL.
void upload_destroy(struct upload *upload);

MUST_CHECK bool upload_take(struct upload *upload, const char *bytes, size_t count,
                            struct error *err);

// The upload owns all of it.
struct uploaded {
    json_t *fields; // Not yet checked against the file's kind.
    struct received_file *file;
    struct received_file
        *mapping;             // NULL if none came, or only its id. `fields` has the id either way.
    const char *mapping_name; // May be NULL.
    bool is_mapping_stored;
    bool is_quiet; // Its steps raise no alert.
};

// Checks that the body was complete and had its file.
MUST_CHECK bool upload_finish(struct upload *upload, struct uploaded *uploaded_out,
                              struct error *err);
