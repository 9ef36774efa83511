// Where uploaded bytes are kept, by id. Any thread may call any function.
#pragma once
#include "server/store/base/content_id.h"
#include "server/store/base/files.h"
#include "server/store/base/slots.h"

struct blobs {
    // Stores a file that is already on disk, and may move it to do so. Once this returns true the
    // bytes survive a crash. `name_out` starts as zeros, and is then passed to the catalog.
    bool (*put)(struct blobs *blobs, const struct content_id *id, struct scratch_file *file,
                struct blob_name *name_out, struct error *err);

    // Returns a seekable descriptor that the caller closes, or -1. Its bytes have been checked
    // against the id, and stay readable after remove(). Fails with ERROR_NOT_FOUND if there is no
    // such blob.
    int (*open)(struct blobs *blobs, const struct content_id *id, struct error *err);

    // The same for bytes that will be read only once, so a replica keeps no copy.
    int (*open_once)(struct blobs *blobs, const struct content_id *id, struct error *err);

    // For an id that the catalog does not list. Succeeds if there is no such blob.
    bool (*remove)(struct blobs *blobs, const struct content_id *id, struct error *err);

    // The next three are NULL if the implementation does not need them.

    // Undoes a put() that the catalog refused.
    bool (*abandon)(struct blobs *blobs, const struct blob_name *name, struct error *err);

    // Deletes one file that a new upload replaced, or that a crash or an outage left behind. Fails
    // with ERROR_NOT_FOUND if there is none.
    bool (*sweep)(struct blobs *blobs, struct error *err);

    bool (*check_health)(struct blobs *blobs, struct error *err);

    void (*destroy)(struct blobs *blobs);
};

// A file for each blob, in originals/ of the data directory.
MUST_CHECK struct blobs *directory_blobs_create(int data_fd, struct error *err);

struct database;
struct disk_cache;
struct s3_settings;

// All borrowed. Without a cache and a scratch folder, nothing can be opened.
struct bucket_parts {
    struct database *database;
    struct disk_cache *cache;
    struct slots *fetches; // Limits the downloads in progress, and so their disk space.
    int scratch_fd;
};

// An object for each blob, and a copy in the cache of those that were opened. Fails unless the
// bucket answers.
MUST_CHECK struct blobs *bucket_blobs_create(const struct s3_settings *settings,
                                             uint64_t timeout_ns, struct bucket_parts parts,
                                             struct error *err);

static inline void blobs_destroy(struct blobs *blobs)
{
    if (blobs)
        blobs->destroy(blobs);
}
