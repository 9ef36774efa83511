// The body of an upload as it arrives: a multipart form, or the file itself.
#pragma once
#include "server/http/request.h"

// Makes every check that the headers allow, and takes a turn to ingest.
MUST_CHECK struct upload *upload_create(struct request *request, struct error *err);

// Removes whatever was not stored. Accepts NULL.
void upload_destroy(struct upload *upload);

MUST_CHECK bool upload_take(struct upload *upload, const char *bytes, size_t count,
                            struct error *err);

// Checks that the body was whole and had a file. Both results stay the upload's; `fields_out` is
// for read_changes().
MUST_CHECK struct received *upload_finish(struct upload *upload, json_t **fields_out,
                                          struct error *err);
