// One file of an upload, on its way to disk.
#pragma once
#include "server/http/core/request.h"

// Set the first three fields and zero the rest.
struct upload_file {
    struct request *request;
    const struct file_kind *kind; // NULL if the content decides.
    const char *field;            // What messages call its part of the form.
    struct receiver *receiver;    // NULL until it is begun.
    uint64_t size_bytes;
    bool was_sent; // The form had a part for it, even an empty one.
    json_t *name;  // The file name that the form gave, repaired; or NULL.
};

void upload_file_deinit(struct upload_file *file);

// The request's main file is begun right away, so that a lack of space is known before its body. A
// mapping that comes with it begins with its first bytes.
MUST_CHECK bool upload_file_begin(struct upload_file *file, uint64_t expected_bytes,
                                  struct error *err);
MUST_CHECK bool upload_file_take(struct upload_file *file, struct span bytes, struct error *err);

// `file` owns the result.
MUST_CHECK struct received_file *upload_file_finish(struct upload_file *file, struct error *err);
