// One file on its way in. The caller's thread hashes and writes the bytes, while another follows
// the growing file and writes its index, so both are done soon after the last byte arrives.
#pragma once
#include "parser/index/index.h"
#include "parser/model/limits.h"
#include "parser/read/input.h"
#include "server/store/base/content_id.h"
#include "server/store/base/files.h"
#include "server/store/base/slots.h"

struct intake;

enum intake_kind {
    INTAKE_TRACE,
    INTAKE_TRACE_OR_OTHER, // A zip or a compilation profile is only written to disk.
    INTAKE_PROFILE,        // It is only written to disk, and refused if it starts as a trace.
    INTAKE_MAPPING,        // It is checked in place of being indexed.
};

// What a finished intake holds, until it is destroyed.
struct received {
    struct content_id id;
    uint64_t size_bytes;
    struct scratch_file original; // On disk.
    struct scratch_file index_file;
    struct index *index; // NULL unless it is a trace.
};

// Holds one of `slots`, unless that is NULL, until it is finished or destroyed, and fails with
// ERROR_BUSY without one.
MUST_CHECK struct intake *intake_create(int scratch_fd, enum intake_kind kind,
                                        const struct trace_limits *limits, struct slots *slots,
                                        struct error *err);

// Stops the work and removes whatever was not stored. Accepts NULL.
void intake_destroy(struct intake *intake);

static inline void intake_release(struct intake **intake)
{
    intake_destroy(*intake);
}

// Also fails as soon as the bytes so far show that the file will be refused.
MUST_CHECK bool intake_write(struct intake *intake, const void *bytes, size_t count,
                             struct error *err);

// Writes all of `input`.
MUST_CHECK bool intake_copy(struct intake *intake, struct input input, struct error *err);

// Whether all that was written is the text of an id.
bool intake_holds_id(const struct intake *intake, struct content_id *id_out);

// Marks the end of the file, and waits for the disk and the index.
MUST_CHECK struct received *intake_finish(struct intake *intake, struct error *err);
