// One file on its way in. The caller's thread hashes and writes the bytes, while another follows
// the growing file and writes its index, so both are done soon after the last byte arrives.
#pragma once
#include "parser/index/index.h"
#include "parser/model/limits.h"
#include "server/store/content_id.h"
#include "server/store/files.h"
#include "server/store/slots.h"

struct intake;

// What a finished intake holds, until it is destroyed.
struct received {
    struct content_id id;
    uint64_t size_bytes;
    struct scratch_file original; // On disk.
    struct scratch_file index_file;
    struct index *index;
};

// Holds one of `slots` until it is finished or destroyed, and fails with ERROR_BUSY without one.
MUST_CHECK struct intake *intake_create(int scratch_fd, const struct trace_limits *limits,
                                        struct slots *slots, struct error *err);

// Stops the work and removes whatever was not stored. Accepts NULL.
void intake_destroy(struct intake *intake);

// Also fails as soon as the bytes so far show that the file will be refused.
MUST_CHECK bool intake_write(struct intake *intake, const void *bytes, size_t count,
                             struct error *err);

// Marks the end of the file, and waits for the disk and the index.
MUST_CHECK struct received *intake_finish(struct intake *intake, struct error *err);
