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

// Stores the upload's mapping, which it must have.
MUST_CHECK bool store_mapping(struct request *request, const struct uploaded *uploaded,
                              struct artifact *mapping_out, bool *is_new_out, struct error *err);

// Stores the mapping that came beside a file, if there is one and this has not been done. It is
// called once that file has proved good, so that a refused upload leaves nothing behind.
MUST_CHECK bool store_mapping_beside(struct request *request, struct uploaded *uploaded,
                                     struct error *err);

// Each of these stores the upload's file with its fields and its mapping.
MUST_CHECK bool store_trace(struct request *request, struct uploaded *uploaded,
                            struct stored *stored_out, struct error *err);
MUST_CHECK bool store_profile(struct request *request, struct uploaded *uploaded,
                              struct stored *stored_out, struct error *err);

// Each trace in the zip gets the same fields. The zip itself is not kept.
MUST_CHECK bool store_zipped_traces(struct request *request, struct uploaded *uploaded,
                                    struct stored *stored_out, struct error *err);
