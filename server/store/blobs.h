// Where uploaded bytes are kept, by id. Any thread may call any function.
#pragma once
#include "server/store/content_id.h"
#include "server/store/files.h"

struct blobs {
    // Stores a file that is already on disk, and may move it to do so. Once this returns true the
    // bytes survive a crash.
    bool (*put)(struct blobs *blobs, const struct content_id *id, struct scratch_file *file,
                struct error *err);

    // Returns a seekable descriptor that the caller closes, or -1. It stays readable after
    // remove(). Fails with ERROR_NOT_FOUND if there is no such blob.
    int (*open)(struct blobs *blobs, const struct content_id *id, struct error *err);

    // Succeeds if there is no such blob.
    bool (*remove)(struct blobs *blobs, const struct content_id *id, struct error *err);

    void (*destroy)(struct blobs *blobs);
};

// A file for each blob, in originals/ of the data directory.
MUST_CHECK struct blobs *directory_blobs_create(int data_fd, struct error *err);
