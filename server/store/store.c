#include "server/store/store.h"

#include "parser/base/clock.h"
#include "server/store/blobs/s3_objects.h"
#include "server/store/settling.h"

#include <fcntl.h>
#include <sys/statvfs.h>

// Uploads leave this much of the disk to the catalog, and the ballast holds as much again.
enum { RESERVED_BYTES = 256 << 10 };

#define EXPIRY_BUDGET_NS (200 * NS_PER_MS)

// Even deleting needs a little room in the catalog, so a nameless file keeps some for a full disk.
static void fill_ballast(struct store *store)
{
    (void)fallocate(store->ballast_fd, 0, 0, RESERVED_BYTES);
}

static bool create_ballast(struct store *store, struct error *err)
{
    store->ballast_fd = open_nameless_file(store->scratch_fd, err);
    fill_ballast(store);
    return store->ballast_fd >= 0 || err->kind == ERROR_DISK_FULL;
}

static bool lock_data_directory(struct store *store, struct error *err)
{
    const char *path = store->settings.data_path;
    store->data_fd = open_folder(path, err);
    if (store->data_fd < 0)
        return false;
    if (access(path, W_OK) != 0)
        return error_from_errno(err, "Cannot write to the data directory %s", path);
    return lock_folder(store->data_fd, path, err);
}

static bool open_catalog(struct store *store, struct error *err)
{
    const struct shared_settings *shared = &store->settings.shared;
    store->database = shared->database_url
                          ? postgres_open(shared->database_url, shared->timeout_ns, err)
                          : sqlite_open(store->settings.data_path, err);
    store->catalog = store->database ? sql_catalog_create(store->database, err) : NULL;
    return store->catalog != NULL;
}

static bool open_folders(struct store *store, struct error *err)
{
    store->indexes_fd = open_subfolder(store->data_fd, "indexes", err);
    if (store->indexes_fd < 0)
        return false;
    index_cache_init(&store->indexes, store->indexes_fd);
    store->scratch_fd = open_subfolder(store->data_fd, "scratch", err);
    return store->scratch_fd >= 0;
}

static struct blobs *open_bucket(struct store *store, struct error *err)
{
    const struct store_settings *settings = &store->settings;
    store->bucket = s3_client_create(&settings->shared.s3, settings->shared.timeout_ns, err);
    if (!store->bucket || !s3_check(store->bucket, err))
        return NULL;
    store->cache =
        disk_cache_create(store->data_fd, &store->indexes, settings->max_cache_bytes, err);
    struct bucket_parts parts = {store->bucket, store->database, store->cache, store->scratch_fd};
    return store->cache ? bucket_blobs_create(parts, err) : NULL;
}

static bool open_parts(struct store *store, struct error *err)
{
    // The catalog comes first: it knows whether this release may touch the rest.
    if (!open_catalog(store, err) || !open_folders(store, err))
        return false;
    store->blobs = store->database->is_shared ? open_bucket(store, err)
                                              : directory_blobs_create(store->data_fd, err);
    return store->blobs != NULL;
}

struct store *store_create(const struct store_settings *settings, struct error *err)
{
    struct store *store = allocate(1, sizeof *store, err);
    if (!store)
        return NULL;
    store->settings = *settings;
    store->data_fd = store->indexes_fd = store->scratch_fd = store->ballast_fd = -1;
    store->locks = ID_LOCKS_INITIALIZER;
    slots_init(&store->ingests, "uploads", settings->max_ingests, settings->max_wait_ns);
    if (lock_data_directory(store, err) && open_parts(store, err) &&
        settle_after_start(store, err) && create_ballast(store, err))
        return store;
    store_destroy(store);
    return NULL;
}

void store_destroy(struct store *store)
{
    if (!store)
        return;
    index_cache_deinit(&store->indexes);
    if (store->blobs)
        store->blobs->destroy(store->blobs);
    disk_cache_destroy(store->cache);
    s3_client_destroy(store->bucket);
    if (store->catalog)
        store->catalog->destroy(store->catalog);
    if (store->database)
        store->database->destroy(store->database);
    close_descriptor(&store->ballast_fd);
    close_descriptor(&store->scratch_fd);
    close_descriptor(&store->indexes_fd);
    close_descriptor(&store->data_fd);
    free(store);
}

static bool check_room(struct store *store, uint64_t size_bytes, struct error *err)
{
    struct statvfs disk;
    if (fstatvfs(store->scratch_fd, &disk) != 0 || disk.f_blocks == 0)
        return true; // The file system does not say, so writing will tell.
    uint64_t free_bytes = (uint64_t)disk.f_bavail * disk.f_frsize;
    return (free_bytes >= RESERVED_BYTES && free_bytes - RESERVED_BYTES >= size_bytes) ||
           error_set(err, ERROR_DISK_FULL, "disk_full",
                     "The server's disk is too full for this upload: %s are free. Delete some "
                     "traces, or give the server more room.",
                     format_size(free_bytes).text);
}

struct intake *store_begin_intake(struct store *store, enum intake_kind kind,
                                  uint64_t expected_bytes, struct error *err)
{
    if (!check_room(store, expected_bytes, err))
        return NULL;
    return intake_create(store->scratch_fd, kind, &store->settings.trace_limits,
                         kind == INTAKE_MAPPING ? NULL : &store->ingests, err);
}

bool store_check_health(struct store *store, struct error *err)
{
    if (faccessat(store->data_fd, "scratch", W_OK, 0) != 0)
        return error_from_errno(err, "The data directory cannot be written");
    CLEANUP(entry_deinit) struct entry entry = {0};
    if (!store->catalog->find_newest(store->catalog, &(struct entry_filter){0}, &entry, err) &&
        err->kind != ERROR_NOT_FOUND)
        return false;
    return !store->blobs->check_health || store->blobs->check_health(store->blobs, err);
}

// `failure` is NULL if the upload was stored.
static void settle_arrival(struct store *store, const struct arrival *arrival,
                           const struct error *failure)
{
    // Asking a store that is down would only delay the answer. A later sweep sees to it.
    if (failure && strcmp(failure->code, STORE_UNAVAILABLE) == 0)
        return;
    struct error ignored;
    if (failure && store->blobs->abandon)
        (void)store->blobs->abandon(store->blobs, &arrival->blob, &ignored);
    settle(store, &arrival->id);
}

bool store_put(struct store *store, struct received *received, json_t *summary,
               const struct entry_changes *changes, struct entry *entry_out, bool *is_new_out,
               struct error *err)
{
    const struct content_id *id = &received->id;
    struct arrival arrival = {.id = *id, .size_bytes = received->size_bytes, .summary = summary};
    CLEANUP(id_lock_release) struct id_lock lock;
    id_lock_take(&lock, &store->locks, id);
    mark_unsettled(store, id);
    // Bytes that are here already are stored again, which mends a lost or damaged file.
    bool stored = store->blobs->put(store->blobs, id, &received->original, &arrival.blob, err);
    if (stored)
        remove_index(store, id);
    stored = stored && scratch_file_move(&received->index_file, store->indexes_fd, id->text, err) &&
             store->catalog->put(store->catalog, &arrival, changes, entry_out, is_new_out, err);
    disk_cache_add(store->cache, SHELF_INDEXES, id);
    settle_arrival(store, &arrival, stored ? NULL : err);
    return stored;
}

bool store_update(struct store *store, const struct content_id *id,
                  const struct entry_changes *changes, struct entry *entry_out, struct error *err)
{
    return store->catalog->update(store->catalog, id, changes, entry_out, err);
}

enum removal { REMOVE_TRACE, REMOVE_ARTIFACT, REMOVE_EXPIRED };

static bool unlist(struct store *store, enum removal removal, const struct content_id *id,
                   struct error *err)
{
    struct catalog *catalog = store->catalog;
    if (removal != REMOVE_EXPIRED)
        return (removal == REMOVE_TRACE ? catalog->remove : catalog->remove_artifact)(catalog, id,
                                                                                      err);
    bool was_trace = false;
    if (!catalog->remove_expired(catalog, &store->settings.retention, id, &was_trace, err))
        return false;
    store->expired_traces += was_trace;
    return true;
}

static bool remove_file(struct store *store, enum removal removal, const struct content_id *id,
                        struct error *err)
{
    CLEANUP(id_lock_release) struct id_lock lock;
    id_lock_take(&lock, &store->locks, id);
    mark_unsettled(store, id);
    bool removed = unlist(store, removal, id, err);
    if (!removed && err->kind == ERROR_DISK_FULL && ftruncate(store->ballast_fd, 0) == 0)
        removed = unlist(store, removal, id, err);
    settle(store, id);
    fill_ballast(store);
    return removed;
}

bool store_remove(struct store *store, const struct content_id *id, struct error *err)
{
    return remove_file(store, REMOVE_TRACE, id, err);
}

bool store_put_artifact(struct store *store, enum artifact_kind kind, struct received *received,
                        json_t *summary, const char *file_name, struct artifact *artifact_out,
                        bool *is_new_out, struct error *err)
{
    const struct content_id *id = &received->id;
    struct arrival arrival = {.id = *id, .size_bytes = received->size_bytes, .summary = summary};
    CLEANUP(id_lock_release) struct id_lock lock;
    id_lock_take(&lock, &store->locks, id);
    mark_unsettled(store, id);
    bool stored = store->blobs->put(store->blobs, id, &received->original, &arrival.blob, err) &&
                  store->catalog->put_artifact(store->catalog, kind, &arrival, file_name,
                                               artifact_out, is_new_out, err);
    settle_arrival(store, &arrival, stored ? NULL : err);
    return stored;
}

bool store_get_artifact(struct store *store, enum artifact_kind kind, const struct content_id *id,
                        struct artifact *artifact_out, struct error *err)
{
    bool found = store->catalog->get_artifact(store->catalog, id, artifact_out, err);
    if (!found && err->kind != ERROR_NOT_FOUND)
        return false;
    return (found && artifact_out->kind == kind) ||
           error_no_such_artifact(err, artifact_kind_names[kind], id->text);
}

bool store_remove_artifact(struct store *store, const struct content_id *id, struct error *err)
{
    return remove_file(store, REMOVE_ARTIFACT, id, err);
}

int store_open_original(struct store *store, const struct content_id *id, struct error *err)
{
    return store->blobs->open(store->blobs, id, err);
}

// Fails with ERROR_NOT_FOUND if there is nothing to do.
static bool expire_one(struct store *store, struct error *err)
{
    const struct retention *rules = &store->settings.retention;
    struct content_id id;
    if (!rules->max_age_ns && !rules->max_total_bytes)
        return error_set(err, ERROR_NOT_FOUND, "not_found", "Nothing expires.");
    return store->catalog->find_expired(store->catalog, rules, &id, err) &&
           (remove_file(store, REMOVE_EXPIRED, &id, err) || err->kind == ERROR_NOT_FOUND);
}

bool store_expire(struct store *store, struct error *err)
{
    struct blobs *blobs = store->blobs;
    uint64_t deadline_ns = steady_now_ns() + EXPIRY_BUDGET_NS;
    while (expire_one(store, err) ||
           (err->kind == ERROR_NOT_FOUND && blobs->sweep && blobs->sweep(blobs, err)))
        if (steady_now_ns() > deadline_ns)
            return error_set(err, ERROR_BUSY, "busy", "More traces may have expired.");
    return err->kind == ERROR_NOT_FOUND;
}
