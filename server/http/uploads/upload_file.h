// One file of an upload, on its way to disk.
#pragma once
#include "server/http/request.h"

// Set the first three fields and zero the rest.
struct upload_file {
    struct request *request;
    enum intake_kind kind;
    const char *field;     // What messages call its part of the form.
    struct intake *intake; // NULL until it is begun.
    uint64_t size_bytes;
    bool was_sent; // The form had a part for it, even an empty one.
    json_t *name;  // The file name that the form gave, repaired; or NULL.
};

void upload_file_deinit(struct upload_file *file);

// The request's main file is begun at once, which takes its turn to ingest. Another begins with its
// first bytes, and shares that turn.
MUST_CHECK bool upload_file_begin(struct upload_file *file, uint64_t expected_bytes,
                                  struct error *err);
MUST_CHECK bool upload_file_take(struct upload_file *file, struct span bytes, struct error *err);

// The result stays the file's.
MUST_CHECK struct received *upload_file_finish(struct upload_file *file, struct error *err);
