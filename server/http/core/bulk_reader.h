// Reads many stored traces one after the other, for a merge or a comparison. A mapping that several
// of them share is read once and whole, so those with one mapping should come in a row.
#pragma once
#include "parser/mapping/excerpt.h"
#include "server/http/core/job.h"

// All zeros is a new one.
struct bulk_reader {
    struct content_id mapping_id; // Of the one that was last read whole.
    struct excerpt mapping;
    struct error mapping_failure; // All zeros if it could be read.
};

void bulk_reader_deinit(struct bulk_reader *reader);

// Runs the job's step `read_trace` on `trace`, in a slot that the caller has. A trace without a
// kind was deleted. `next_mapping` is that of the trace that will be read next, or NULL.
MUST_CHECK bool bulk_read_trace(struct bulk_reader *reader, struct job job,
                                struct stored_file trace, const struct content_id *next_mapping,
                                struct error *err);
