// Everything that the server stores. The blobs and the catalog are the source of truth. An index is
// only a cache, and is rebuilt from its blob when needed. Any thread may call any function.
#pragma once
#include "parser/mapping/excerpt.h"
#include "server/store/base/id_locks.h"
#include "server/store/blobs/blobs.h"
#include "server/store/blobs/s3_client.h"
#include "server/store/cache/disk_cache.h"
#include "server/store/cache/index_cache.h"
#include "server/store/cache/result_cache.h"
#include "server/store/catalog/catalog.h"
#include "server/store/database/sql.h"
#include "server/store/receiver.h"

#include <stdatomic.h>

// The PostgreSQL database and the S3 bucket that replicas share.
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
    bool has_webhooks;    // Their messages wait for the uploads that are under way.
    uint64_t max_ingests; // Uploads and rebuilds together.
    uint64_t max_wait_ns; // For a slot.
    uint64_t max_scratch_bytes;
};

struct store {
    struct database *catalog; // Add and remove files only through the functions below.
    struct blobs *blobs;
    struct slots ingests;
    struct scratch_space scratch_space;
    atomic_uint_least64_t read_mappings;
    atomic_uint_least64_t rebuilt_indexes;
    atomic_uint_least64_t expired_traces;

    // The rest is private to the store.
    struct store_settings settings;
    int data_fd;
    int indexes_fd;
    int scratch_fd; // The folder for unfinished files, which is emptied at start.
    struct index_cache indexes;
    struct result_cache renamings; // A `struct renaming` for an index and a mapping.
    struct id_locks locks;
    struct slots rebuilds;
    struct slots mapping_reads;
    struct slots fetches;     // From the blobs.
    struct slots sends;       // To the blobs.
    struct disk_cache *cache; // NULL on a single machine.
};

// Locks the data directory against other servers, and cleans up after any crash.
MUST_CHECK struct store *store_create(const struct store_settings *settings, struct error *err);
void store_destroy(struct store *store); // Accepts NULL.

// Starts to receive a file; see receiver_create(). Fails with ERROR_DISK_FULL if `expected_bytes`
// clearly will not fit.
MUST_CHECK struct receiver *store_start_receiving(struct store *store, const struct file_kind *kind,
                                                  uint64_t expected_bytes, struct error *err);

// Fails if the catalog, the blobs or the data directory cannot be used.
MUST_CHECK bool store_check_health(struct store *store, struct error *err);

// Creates an unlinked file in the scratch folder. Returns a descriptor, or -1.
MUST_CHECK int store_open_scratch_file(struct store *store, struct error *err);

// Changes, in changes.c.

// Protects the files of one upload from retention, and makes their branch's alerts wait. It starts
// as zeros. If it has a name when the upload has been answered, it must be released.
struct retention_hold {
    char name[33];
    bool has_stored_files;
};

// Adds a file that is already stored to the hold.
MUST_CHECK bool store_hold(struct store *store, struct retention_hold *hold,
                           const struct content_id *id, struct error *err);
MUST_CHECK bool store_release_hold(struct store *store, const struct retention_hold *hold,
                                   struct error *err);

// Stores a received file as catalog_put() describes, and adds it to the hold. Once this returns
// true, the file survives a crash.
MUST_CHECK bool store_put(struct store *store, struct received_file *received,
                          const struct file_changes *changes, struct retention_hold *hold,
                          struct stored_file *file_out, bool *is_new_out, struct error *err);

// With a NULL `kind`, the file is removed only if it has expired.
MUST_CHECK bool store_remove(struct store *store, const struct file_kind *kind,
                             const struct content_id *id, struct error *err);

// Removes the files that the retention rules no longer allow, and sweeps the blobs.
// With a long backlog it stops after 200 ms and fails with the code "busy", so that the caller
// can do other work.
MUST_CHECK bool store_expire(struct store *store, struct error *err);

// Summaries, in summaries.c.

// Does nothing unless the file is a trace whose summary is outdated.
MUST_CHECK bool store_refresh_summary(struct store *store, const struct stored_file *trace,
                                      struct error *err);

// Refreshes one summary of a lower version, or fails with ERROR_NOT_FOUND.
MUST_CHECK bool store_refresh_next_summary(struct store *store, uint64_t below_version,
                                           struct error *err);

// Whether a failure to read a trace says nothing about the trace, so that trying again is
// worthwhile.
bool store_failure_may_pass(const struct error *err);

// Measurements, in measuring.c.

// As `struct history_source` wants it.
const char *profiler_of_trace(const struct index *index);

// Adds the metrics of a benchmark's trace to the history. If the trace itself cannot be measured,
// this succeeds and says why in `refusal_out`, which is otherwise zeroed.
MUST_CHECK bool store_measure_trace(struct store *store, const struct stored_file *trace,
                                    const struct file_source *source, struct error *refusal_out,
                                    struct error *err);

// Reading, in reading.c.

// Opens a stored file, after checking its bytes against its id. Returns a seekable descriptor that
// the caller closes, or -1. A file that has just been deleted fails as catalog_get() does.
MUST_CHECK int store_open_original(struct store *store, const struct file_kind *kind,
                                   const struct content_id *id, struct error *err);

// The same for a mapping that another file uses. An error says that it is about the mapping.
MUST_CHECK int store_open_mapping(struct store *store, const struct content_id *id,
                                  struct error *err);

// Reads all of a mapping, for use with many traces. The caller deinitialises `excerpt_out`, which
// starts as zeros, after a failure too.
MUST_CHECK bool store_read_whole_mapping(struct store *store, const struct content_id *id,
                                         struct excerpt *excerpt_out, struct error *err);

// On a replica, downloads a file and its mapping, so that opening them soon does not wait for that.
MUST_CHECK bool store_prefetch(struct store *store, const struct stored_file *file,
                               struct error *err);

typedef bool index_reader(const struct cached_index *cached, const struct renaming *renaming,
                          void *context, struct error *err);

// Calls `read` with the index of the trace's app and the names of its mapping, or NULL without one.
// If the index is missing or fails with ERROR_BAD_INDEX, it is rebuilt, once however many threads
// ask, and `read` is called again and must start over.
MUST_CHECK bool store_read_index(struct store *store, const struct stored_file *trace,
                                 index_reader *read, void *context, struct error *err);
