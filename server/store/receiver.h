// Receives one uploaded file. The caller's thread hashes and writes the bytes, while a worker
// thread reads the growing file to check and index it. So both finish soon after the last byte
// arrives.
//
// Only the worker needs a slot. If the bytes come slowly, it gives the slot back, drops what it has
// built, and starts again once the file is complete. So a slow client holds only disk space.
#pragma once
#include "server/store/base/content_id.h"
#include "server/store/base/files.h"
#include "server/store/base/scratch_space.h"
#include "server/store/base/slots.h"
#include "server/store/kinds/file_kind.h"

struct receiver;

// The receiver owns all of it.
struct received_file {
    struct content_id id;
    uint64_t size_bytes;
    struct scratch_file original; // Synced to disk.
    const struct file_kind *kind; // NULL for a zip of other files, and then so is the rest.
    json_t *details;
    json_t *summary;
    struct scratch_file index_file;
};

// All borrowed.
struct receiver_parts {
    int scratch_fd;
    struct scratch_space *space;
    struct slots *slots;
    const struct trace_limits *limits;
};

// With a NULL `kind`, the file's content decides it. The calling thread's cancel token also stops
// the worker, and must outlive the receiver.
MUST_CHECK struct receiver *receiver_create(const struct file_kind *kind,
                                            struct receiver_parts parts, struct error *err);

// Stops the work and removes whatever was not stored. Accepts NULL.
void receiver_destroy(struct receiver *receiver);

static inline void receiver_release(struct receiver **receiver)
{
    receiver_destroy(*receiver);
}

// Also fails as soon as the bytes so far show that the file will be refused.
MUST_CHECK bool receiver_write(struct receiver *receiver, const void *bytes, size_t count,
                               struct error *err);

// Writes all of `input`.
MUST_CHECK bool receiver_copy(struct receiver *receiver, struct input input, struct error *err);

// Whether the bytes written so far are just the text of an id.
bool receiver_holds_id(const struct receiver *receiver, struct content_id *id_out);

// Marks the end of the file, so that the worker can finish while the caller does something else.
void receiver_end(struct receiver *receiver);

// Marks the end of the file, and waits for the disk and the worker. Fails with ERROR_BUSY if no
// slot comes free in time.
MUST_CHECK struct received_file *receiver_finish(struct receiver *receiver, struct error *err);
