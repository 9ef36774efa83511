#include "server/store/store.h"

#include "parser/base/numbers.h"
#include "server/store/base/disk_space.h"
#include "server/store/reconcile.h"

#include <fcntl.h>

enum { MAX_RENAMINGS_BYTES = 256 << 20, MIN_RENAMING_WEIGHT = 64 << 10 };

static size_t weigh_renaming(const void *value)
{
    const struct renaming *renaming = value;
    size_t bytes = renaming->count * (sizeof *renaming->symbols + sizeof *renaming->same_as) +
                   renaming->text.bytes.capacity;
    return max_u64(bytes, MIN_RENAMING_WEIGHT);
}

static void destroy_renaming(void *renaming)
{
    renaming_destroy(renaming);
}

static bool lock_data_directory(struct store *store, struct error *err)
{
    const char *path = store->settings.data_path;
    store->data_fd = folder_open(path, err);
    if (store->data_fd < 0)
        return false;
    if (access(path, W_OK) != 0)
        return error_from_errno(err, "Cannot write to the data directory %s", path);
    return folder_lock(store->data_fd, path, err);
}

static bool open_catalog(struct store *store, struct error *err)
{
    const struct shared_settings *shared = &store->settings.shared;
    store->catalog = shared->database_url
                         ? postgres_open(shared->database_url, shared->timeout_ns, err)
                         : sqlite_open(store->settings.data_path, err);
    return store->catalog != NULL;
}

// False if there was none.
static bool remove_some_indexes(const struct store *store, size_t count)
{
    CLEANUP(close_descriptor)
    int fd = openat(store->data_fd, "indexes", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    struct error ignored;
    DIR *folder = fd >= 0 ? folder_list(fd, &ignored) : NULL;
    if (!folder)
        return false;
    size_t removed = 0;
    for (const struct dirent *file = readdir(folder); file && removed < count;
         file = readdir(folder))
        removed += unlinkat(fd, file->d_name, 0) == 0;
    closedir(folder);
    return removed > 0;
}

// On a full disk, the catalog gets the reserved space. If that is not enough, as for a migration,
// it gets the space of as few indexes as will do, since those can be built again.
static bool open_catalog_freeing_space(struct store *store, struct error *err)
{
    for (size_t count = 1; !open_catalog(store, err); count *= 2)
        if (err->kind != ERROR_DISK_FULL ||
            !(reserved_space_release(store->data_fd) || remove_some_indexes(store, count)))
            return false;
    return true;
}

static bool open_folders(struct store *store, struct error *err)
{
    store->indexes_fd = folder_open_child(store->data_fd, "indexes", err);
    if (store->indexes_fd < 0)
        return false;
    index_cache_init(&store->indexes, store->indexes_fd);
    store->scratch_fd = folder_open_child(store->data_fd, "scratch", err);
    return store->scratch_fd >= 0;
}

static struct blobs *open_bucket(struct store *store, struct error *err)
{
    const struct store_settings *settings = &store->settings;
    store->cache =
        disk_cache_create(store->data_fd, &store->indexes, settings->max_cache_bytes, err);
    if (!store->cache)
        return NULL;
    struct bucket_parts parts = {store->catalog, store->cache, &store->fetches, store->scratch_fd};
    return bucket_blobs_create(&settings->shared.s3, settings->shared.timeout_ns, parts, err);
}

static bool open_parts(struct store *store, struct error *err)
{
    // The catalog comes first: its version says whether this release may touch the other files.
    if (!open_catalog_freeing_space(store, err) ||
        !catalog_fill_search_texts(store->catalog, err) || !open_folders(store, err))
        return false;
    store->blobs = store->catalog->is_shared ? open_bucket(store, err)
                                             : directory_blobs_create(store->data_fd, err);
    return store->blobs != NULL;
}

struct store *store_create(const struct store_settings *settings, struct error *err)
{
    struct store *store = allocate(1, sizeof *store, err);
    if (!store)
        return NULL;
    store->settings = *settings;
    store->data_fd = store->indexes_fd = store->scratch_fd = -1;
    store->locks = ID_LOCKS_INITIALIZER;
    store->renamings =
        RESULT_CACHE_INITIALIZER(MAX_RENAMINGS_BYTES, weigh_renaming, destroy_renaming);
    store->scratch_space.max_bytes = settings->max_scratch_bytes;
    slots_init(&store->ingests, "uploads", settings->max_ingests, settings->max_wait_ns);
    slots_init(&store->rebuilds, "indexes", settings->max_ingests, settings->max_wait_ns);
    slots_init(&store->mapping_reads, "mappings", settings->max_ingests, settings->max_wait_ns);
    slots_init(&store->fetches, "downloads", settings->max_ingests, settings->max_wait_ns);
    slots_init(&store->sends, "uploads", settings->max_ingests, settings->max_wait_ns);
    if (lock_data_directory(store, err) && open_parts(store, err) &&
        store_reconcile_at_start(store, err)) {
        reserved_space_refill(store->data_fd);
        return store;
    }
    store_destroy(store);
    return NULL;
}

void store_destroy(struct store *store)
{
    if (!store)
        return;
    result_cache_deinit(&store->renamings);
    index_cache_deinit(&store->indexes);
    blobs_destroy(store->blobs);
    disk_cache_destroy(store->cache);
    database_destroy(store->catalog);
    // Closing the catalog frees the space of its log, which the next start needs again.
    if (store->scratch_fd >= 0)
        reserved_space_refill(store->data_fd);
    close_descriptor(&store->scratch_fd);
    close_descriptor(&store->indexes_fd);
    close_descriptor(&store->data_fd);
    free(store);
}

struct receiver *store_start_receiving(struct store *store, const struct file_kind *kind,
                                       uint64_t expected_bytes, struct error *err)
{
    store_restore_folders(store);
    if (!disk_space_check(store->scratch_fd, expected_bytes, err) ||
        !scratch_space_check(&store->scratch_space, expected_bytes, err))
        return NULL;
    struct receiver_parts parts = {store->scratch_fd, &store->scratch_space, &store->ingests,
                                   &store->settings.trace_limits};
    return receiver_create(kind, parts, err);
}

bool store_check_health(struct store *store, struct error *err)
{
    store_restore_folders(store);
    if (faccessat(store->data_fd, "scratch/", W_OK, 0) != 0 ||
        faccessat(store->data_fd, "indexes/", W_OK, 0) != 0)
        return error_from_errno(err, "The data directory cannot be written");
    CLEANUP(stored_file_deinit) struct stored_file newest = {0};
    if (!catalog_find_newest(store->catalog, &(struct file_filter){0}, &newest, err) &&
        err->kind != ERROR_NOT_FOUND)
        return false;
    return !store->blobs->check_health || store->blobs->check_health(store->blobs, err);
}

int store_open_scratch_file(struct store *store, struct error *err)
{
    store_restore_folders(store);
    return scratch_file_open_unlinked(store->scratch_fd, err);
}
