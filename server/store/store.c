#include "server/store/store.h"

#include "server/store/base/room.h"
#include "server/store/settling.h"

#include <fcntl.h>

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
    struct database *database = shared->database_url
                                    ? postgres_open(shared->database_url, shared->timeout_ns, err)
                                    : sqlite_open(store->settings.data_path, err);
    store->catalog = catalog_create(database, err);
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
    store->cache =
        disk_cache_create(store->data_fd, &store->indexes, settings->max_cache_bytes, err);
    if (!store->cache)
        return NULL;
    struct bucket_parts parts = {store->catalog->database, store->cache, &store->fetches,
                                 store->scratch_fd};
    return bucket_blobs_create(&settings->shared.s3, settings->shared.timeout_ns, parts, err);
}

static bool open_parts(struct store *store, struct error *err)
{
    // The catalog comes first: it knows whether this release may touch the rest.
    if (!open_catalog(store, err) || !open_folders(store, err))
        return false;
    store->blobs = store->catalog->database->is_shared
                       ? open_bucket(store, err)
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
    slots_init(&store->fetches, "downloads", settings->max_ingests, settings->max_wait_ns);
    if (lock_data_directory(store, err) && open_parts(store, err) &&
        settle_after_start(store, err) && ballast_init(&store->ballast_fd, store->scratch_fd, err))
        return store;
    store_destroy(store);
    return NULL;
}

void store_destroy(struct store *store)
{
    if (!store)
        return;
    index_cache_deinit(&store->indexes);
    blobs_destroy(store->blobs);
    disk_cache_destroy(store->cache);
    catalog_destroy(store->catalog);
    close_descriptor(&store->ballast_fd);
    close_descriptor(&store->scratch_fd);
    close_descriptor(&store->indexes_fd);
    close_descriptor(&store->data_fd);
    free(store);
}

struct intake *store_begin_intake(struct store *store, enum intake_kind kind,
                                  uint64_t expected_bytes, bool has_turn, struct error *err)
{
    if (!check_room(store->scratch_fd, expected_bytes, err))
        return NULL;
    return intake_create(store->scratch_fd, kind, &store->settings.trace_limits,
                         has_turn ? NULL : &store->ingests, err);
}

bool store_check_health(struct store *store, struct error *err)
{
    if (faccessat(store->data_fd, "scratch", W_OK, 0) != 0)
        return error_from_errno(err, "The data directory cannot be written");
    CLEANUP(entry_deinit) struct entry entry = {0};
    if (!catalog_find_newest(store->catalog, &(struct entry_filter){0}, &entry, err) &&
        err->kind != ERROR_NOT_FOUND)
        return false;
    return !store->blobs->check_health || store->blobs->check_health(store->blobs, err);
}

int store_open_original(struct store *store, const struct content_id *id, struct error *err)
{
    return store->blobs->open(store->blobs, id, err);
}
