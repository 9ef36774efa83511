// Everything that the server keeps. The blobs and the catalog are the truth; an index is a cache
// that is rebuilt from its blob when need be. Any thread may call any function.
#pragma once
#include "parser/mapping/renaming.h"
#include "server/store/base/id_locks.h"
#include "server/store/blobs/blobs.h"
#include "server/store/blobs/s3_client.h"
#include "server/store/cache/disk_cache.h"
#include "server/store/cache/index_cache.h"
#include "server/store/catalog/catalog.h"
#include "server/store/database/sql.h"
#include "server/store/intake.h"

#include <stdatomic.h>

// The stores of replicas.
struct shared_settings {
    const char *database_url; // NULL on a single machine.
    struct s3_settings s3;
    uint64_t timeout_ns;
};

struct store_settings {
    const char *data_path;
    struct shared_settings shared;
    uint64_t max_cache_bytes; // Of a replica.
    struct trace_limits trace_limits;
    struct retention retention;
    uint64_t max_ingests; // Uploads and rebuilds together.
    uint64_t max_wait_ns; // For a turn to ingest.
};

struct store {
    struct catalog *catalog; // Add and remove files only through the functions below.
    struct blobs *blobs;
    struct slots ingests;
    int scratch_fd; // The folder for unfinished files, which is emptied at start.
    atomic_uint_least64_t rebuilt_indexes;
    atomic_uint_least64_t expired_traces;

    // The rest is the store's own.
    struct store_settings settings;
    int data_fd;
    int indexes_fd;
    int ballast_fd;
    struct index_cache indexes;
    struct id_locks locks;
    struct slots fetches;
    struct disk_cache *cache; // NULL on a single machine.
};

// Locks the data directory against other servers, and clears away what a crash left half done.
MUST_CHECK struct store *store_create(const struct store_settings *settings, struct error *err);
void store_destroy(struct store *store); // Accepts NULL.

// Fails with ERROR_DISK_FULL if `expected_bytes` plainly will not fit. Waits for a turn to ingest,
// unless the request has one already for another file.
MUST_CHECK struct intake *store_begin_intake(struct store *store, enum intake_kind kind,
                                             uint64_t expected_bytes, bool has_turn,
                                             struct error *err);

// Fails if the catalog, the blobs or the data directory cannot be used.
MUST_CHECK bool store_check_health(struct store *store, struct error *err);

// The bytes of a trace or an artifact, in a seekable descriptor that the caller closes; or -1.
MUST_CHECK int store_open_original(struct store *store, const struct content_id *id,
                                   struct error *err);

// Changes, in changes.c.

// Stores a received trace. Once this returns true, it survives a crash. See catalog_put().
MUST_CHECK bool store_put(struct store *store, struct received *received, json_t *summary,
                          const struct entry_changes *changes, struct entry *entry_out,
                          bool *is_new_out, struct error *err);

MUST_CHECK bool store_remove(struct store *store, const struct content_id *id, struct error *err);

// The same for mappings and compilation profiles.
MUST_CHECK bool store_put_artifact(struct store *store, enum artifact_kind kind,
                                   struct received *received, json_t *summary,
                                   const char *file_name, struct artifact *artifact_out,
                                   bool *is_new_out, struct error *err);
MUST_CHECK bool store_remove_artifact(struct store *store, enum artifact_kind kind,
                                      const struct content_id *id, struct error *err);

// Removes the traces and artifacts that the retention rules no longer allow, and sweeps the blobs.
// With a long backlog it stops after a moment and fails with the code "busy", so that the caller
// can see to other things.
MUST_CHECK bool store_expire(struct store *store, struct error *err);

// Reading, in reading.c.

typedef bool index_reader(const struct index *index, const struct renaming *renaming, void *context,
                          struct error *err);

// Calls `read` with the trace's index and the names of its mapping, or NULL without one. If the
// index is missing or fails with ERROR_BAD_INDEX, it is rebuilt, once however many threads ask, and
// `read` is called again and must start over.
MUST_CHECK bool store_read_index(struct store *store, const struct entry *entry, index_reader *read,
                                 void *context, struct error *err);
