// Stores the files of a complete upload, and describes them for the reply.
#pragma once
#include "server/http/uploads/upload.h"

// What an upload stored. All zeros is an empty one.
struct upload_result {
    json_t *description;          // Owned.
    const struct file_kind *kind; // NULL if there were several files.
    struct content_id id;
    bool is_new;
};

void upload_result_deinit(struct upload_result *result);

// Stores a complete upload, whose fields have been checked.
MUST_CHECK bool upload_store(struct request *request, struct uploaded *uploaded,
                             struct upload_result *result_out, struct error *err);

// The rest are its steps.

// Stores the mapping that came with the file, or checks the stored one that the upload names. Call
// it once the file has proved valid, so that a refused upload leaves nothing behind. A second call
// does nothing.
MUST_CHECK bool upload_store_mapping(struct request *request, struct uploaded *uploaded,
                                     struct error *err);

// Stores one file of the upload with its fields, and adds its measurements to the history. Its
// mapping must have been stored.
MUST_CHECK bool upload_store_file(struct request *request, const struct uploaded *uploaded,
                                  struct file_source source, struct upload_result *result_out,
                                  struct error *err);

// Stores each trace and result file in the zip with the same fields and mapping. The zip itself is
// not kept.
MUST_CHECK bool upload_store_zip(struct request *request, struct uploaded *uploaded,
                                 struct build_upload *build, struct upload_result *result_out,
                                 struct error *err);
