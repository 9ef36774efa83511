// One file of an upload, on its way to disk.
#pragma once
#include "server/http/request.h"

// Set the first two fields and zero the rest.
struct upload_file {
    struct request *request;
    enum intake_kind kind;
    struct intake *intake; // NULL until it is begun.
    uint64_t size_bytes;
    bool was_sent; // The form had a part for it, even an empty one.
    json_t *name;  // The file name that the form gave, repaired; or NULL.
};

void upload_file_deinit(struct upload_file *file);

// Begins with the first bytes at the latest. Beginning sooner refuses sooner.
MUST_CHECK bool upload_file_begin(struct upload_file *file, uint64_t expected_bytes,
                                  struct error *err);
MUST_CHECK bool upload_file_take(struct upload_file *file, struct span bytes, struct error *err);

// The result stays the file's.
MUST_CHECK struct received *upload_file_finish(struct upload_file *file, struct error *err);

// Fills `err` and returns false.
bool error_upload_too_large(const struct settings *settings, struct error *err);
