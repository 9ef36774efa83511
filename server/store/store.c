#include "server/store/store.h"

#include "server/store/clock.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/statvfs.h>

// Uploads leave this much of the disk to the catalog, and the ballast holds as much again.
enum { RESERVED_BYTES = 256 << 10 };

#define EXPIRY_BUDGET_NS (200 * NS_PER_MS)

// While a trace is being added or removed, the blobs and the catalog may disagree about it. An
// empty file in the scratch folder marks that, so that the next start can finish the job. A blob
// without a mark is never removed, so a lost or outdated catalog costs no original.
#define MARK_PREFIX "unsettled-"

struct mark {
    char name[sizeof MARK_PREFIX + CONTENT_ID_DIGITS];
};

static struct mark mark_of(const struct content_id *id)
{
    struct mark mark;
    (void)snprintf(mark.name, sizeof mark.name, MARK_PREFIX "%s", id->text);
    return mark;
}

// Failing is harmless enough to go on: at worst, a crash then leaves an unlisted blob.
static void mark_unsettled(struct store *store, const struct content_id *id)
{
    int fd = openat(store->scratch_fd, mark_of(id).name, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    close_descriptor(&fd);
}

// False, with ERROR_NOT_FOUND, if the catalog has neither a trace nor an artifact with this id.
static bool is_listed(struct catalog *catalog, const struct content_id *id, struct error *err)
{
    CLEANUP(entry_deinit) struct entry entry = {0};
    CLEANUP(artifact_deinit) struct artifact artifact = {0};
    return catalog->get(catalog, id, &entry, err) ||
           (err->kind == ERROR_NOT_FOUND && catalog->get_artifact(catalog, id, &artifact, err));
}

// Removes the id's files unless the catalog lists it. The mark stays if that cannot be done.
static void settle(struct store *store, const struct content_id *id)
{
    struct error err;
    if (!is_listed(store->catalog, id, &err)) {
        if (err.kind != ERROR_NOT_FOUND)
            return;
        index_cache_remove(&store->indexes, id);
        if (!store->blobs->remove(store->blobs, id, &err))
            return;
    }
    (void)unlinkat(store->scratch_fd, mark_of(id).name, 0);
}

static bool clear_scratch(struct store *store, struct error *err)
{
    int fd = openat(store->scratch_fd, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    DIR *folder = fd >= 0 ? fdopendir(fd) : NULL;
    if (!folder) {
        error_from_errno(err, "Cannot read scratch/ in the data directory");
        close_descriptor(&fd);
        return false;
    }
    for (const struct dirent *file = readdir(folder); file; file = readdir(folder)) {
        struct content_id id;
        if (content_id_parse(span_of(file->d_name), &id))
            (void)unlinkat(store->scratch_fd, file->d_name, 0);
        else if (text_starts_with(file->d_name, MARK_PREFIX) &&
                 content_id_parse(span_of(file->d_name + strlen(MARK_PREFIX)), &id))
            settle(store, &id);
    }
    closedir(folder);
    return true;
}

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
    // Some network file systems have no locks; that is no reason to refuse them.
    if (flock(store->data_fd, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return error_set(err, ERROR_BUSY, "data_directory_in_use",
                         "Another artflame is using %s. Stop it, or choose another with --data.",
                         path);
    return true;
}

static bool open_parts(struct store *store, struct error *err)
{
    // The catalog comes first: it knows whether this release may touch the rest.
    store->catalog = sqlite_catalog_create(store->settings.data_path, err);
    if (!store->catalog)
        return false;
    store->blobs = directory_blobs_create(store->data_fd, err);
    if (!store->blobs)
        return false;
    store->indexes_fd = open_subfolder(store->data_fd, "indexes", err);
    if (store->indexes_fd < 0)
        return false;
    index_cache_init(&store->indexes, store->indexes_fd);
    store->scratch_fd = open_subfolder(store->data_fd, "scratch", err);
    return store->scratch_fd >= 0;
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
    if (lock_data_directory(store, err) && open_parts(store, err) && clear_scratch(store, err) &&
        create_ballast(store, err))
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
    if (store->catalog)
        store->catalog->destroy(store->catalog);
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
    return store->catalog->find_newest(store->catalog, &(struct entry_filter){0}, &entry, err) ||
           err->kind == ERROR_NOT_FOUND;
}

bool store_put(struct store *store, struct received *received, json_t *summary,
               const struct entry_changes *changes, struct entry *entry_out, bool *is_new_out,
               struct error *err)
{
    const struct content_id *id = &received->id;
    struct arrival arrival = {*id, received->size_bytes, summary};
    CLEANUP(id_lock_release) struct id_lock lock;
    id_lock_take(&lock, &store->locks, id);
    mark_unsettled(store, id);
    // Bytes that are here already are stored again, which mends a lost or damaged file.
    index_cache_remove(&store->indexes, id);
    bool stored =
        store->blobs->put(store->blobs, id, &received->original, err) &&
        scratch_file_move(&received->index_file, store->indexes_fd, id->text, err) &&
        store->catalog->put(store->catalog, &arrival, changes, entry_out, is_new_out, err);
    settle(store, id);
    return stored;
}

bool store_update(struct store *store, const struct content_id *id,
                  const struct entry_changes *changes, struct entry *entry_out, struct error *err)
{
    // With the lock, a trace whose pin was accepted cannot be expiring at the same moment.
    CLEANUP(id_lock_release) struct id_lock lock;
    id_lock_take(&lock, &store->locks, id);
    return store->catalog->update(store->catalog, id, changes, entry_out, err);
}

// The id's lock is held.
static bool remove_with(struct store *store,
                        bool (*unlist)(struct catalog *, const struct content_id *, struct error *),
                        const struct content_id *id, struct error *err)
{
    mark_unsettled(store, id);
    bool removed = unlist(store->catalog, id, err);
    if (!removed && err->kind == ERROR_DISK_FULL && ftruncate(store->ballast_fd, 0) == 0)
        removed = unlist(store->catalog, id, err);
    settle(store, id);
    fill_ballast(store);
    return removed;
}

bool store_remove(struct store *store, const struct content_id *id, struct error *err)
{
    CLEANUP(id_lock_release) struct id_lock lock;
    id_lock_take(&lock, &store->locks, id);
    return remove_with(store, store->catalog->remove, id, err);
}

bool store_put_artifact(struct store *store, enum artifact_kind kind, struct received *received,
                        json_t *summary, const char *file_name, struct artifact *artifact_out,
                        bool *is_new_out, struct error *err)
{
    const struct content_id *id = &received->id;
    struct arrival arrival = {*id, received->size_bytes, summary};
    CLEANUP(id_lock_release) struct id_lock lock;
    id_lock_take(&lock, &store->locks, id);
    mark_unsettled(store, id);
    bool stored = store->blobs->put(store->blobs, id, &received->original, err) &&
                  store->catalog->put_artifact(store->catalog, kind, &arrival, file_name,
                                               artifact_out, is_new_out, err);
    settle(store, id);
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
    CLEANUP(id_lock_release) struct id_lock lock;
    id_lock_take(&lock, &store->locks, id);
    return remove_with(store, store->catalog->remove_artifact, id, err);
}

int store_open_original(struct store *store, const struct content_id *id, struct error *err)
{
    return store->blobs->open(store->blobs, id, err);
}

bool store_expire(struct store *store, struct error *err)
{
    const struct retention *rules = &store->settings.retention;
    if (!rules->max_age_ns && !rules->max_total_bytes)
        return true;
    struct catalog *catalog = store->catalog;
    struct content_id id;
    uint64_t deadline_ns = steady_now_ns() + EXPIRY_BUDGET_NS;
    while (catalog->find_expired(catalog, rules, &id, err)) {
        if (steady_now_ns() > deadline_ns)
            return error_set(err, ERROR_BUSY, "busy", "More traces have expired.");
        CLEANUP(id_lock_release) struct id_lock lock;
        id_lock_take(&lock, &store->locks, &id);
        // It may have been pinned or uploaded again before the lock was ours.
        struct content_id again;
        if (!catalog->find_expired(catalog, rules, &again, err))
            break;
        if (!content_id_equals(&again, &id))
            continue;
        if (remove_with(store, catalog->remove, &id, err))
            store->expired_traces++;
        else if (err->kind != ERROR_NOT_FOUND ||
                 !remove_with(store, catalog->remove_artifact, &id, err))
            return false;
    }
    return err->kind == ERROR_NOT_FOUND;
}
