// The body of an upload as it arrives: a multipart form, or the file itself.
#pragma once
#include "server/http/request.h"

// Makes every check that the headers allow, and takes a turn to ingest.
MUST_CHECK struct upload *upload_create(struct request *request, struct error *err);

// Removes whatever was not stored. Accepts NULL.
void upload_destroy(struct upload *upload);

MUST_CHECK bool upload_take(struct upload *upload, const char *bytes, size_t count,
                            struct error *err);

// All of it stays the upload's.
struct uploaded {
    json_t *fields;           // For read_changes().
    struct received *file;    // NULL on the route for mappings.
    struct received *mapping; // NULL if none came, or only its id. `fields` has the id either way.
    const char *mapping_name; // May be NULL.
};

// Checks that the body was whole and had its file.
MUST_CHECK bool upload_finish(struct upload *upload, struct uploaded *uploaded_out,
                              struct error *err);
