// Stores what an upload brought, by its kind.
#pragma once
#include "server/http/uploads/upload.h"

// One stored thing, for the upload's reply.
struct stored {
    json_t *description; // Owned.
    bool is_new;
    char api_path[64];  // Without the base path; empty if it has no address of its own.
    char page_path[64]; // Where a browser goes next.
};

void stored_deinit(struct stored *stored);

// Stores the upload's `mapping`, and names it in its fields.
MUST_CHECK bool store_uploaded_mapping(struct request *request, const struct uploaded *uploaded,
                                       struct artifact *mapping_out, bool *is_new_out,
                                       struct error *err);

// `fields` is for read_changes().
MUST_CHECK bool store_trace(struct request *request, struct received *received, json_t *fields,
                            struct stored *stored_out, struct error *err);

// Stores each trace in a zip, with the same fields. The zip itself is not kept.
MUST_CHECK bool store_zipped_traces(struct request *request, struct received *received,
                                    json_t *fields, struct stored *stored_out, struct error *err);
