// Blobs that replicas share. blob_ledger.h explains their names.
#include "server/store/blobs/blobs.h"

#include "server/store/base/id_locks.h"
#include "server/store/blobs/blob_ledger.h"
#include "server/store/blobs/s3_objects.h"
#include "server/store/cache/disk_cache.h"

#include <fcntl.h>

// Each further one takes a new upload of the same bytes during the fetch.
enum { MAX_NAMES_TRIED = 5 };

struct bucket_blobs {
    struct blobs interface;
    struct bucket_parts parts;
    struct id_locks fetches;
};

static const struct bucket_parts *parts_of(struct blobs *blobs)
{
    return &((struct bucket_blobs *)blobs)->parts;
}

// After a failure the name stays pending, since the bytes may still arrive.
static bool put_blob(struct blobs *blobs, const struct content_id *id, struct scratch_file *file,
                     struct blob_name *name_out, struct error *err)
{
    const struct bucket_parts *parts = parts_of(blobs);
    disk_cache_remove(parts->cache, SHELF_FETCHED, id);
    return ledger_reserve(parts->database, id, name_out, err) &&
           s3_put(parts->client, name_out->text, file->fd, err);
}

static bool download(const struct bucket_parts *parts, const struct content_id *id, int fd,
                     struct error *err)
{
    struct blob_name tried = {0};
    for (int i = 0; i < MAX_NAMES_TRIED; i++) {
        struct blob_name name;
        if (!ledger_find_live(parts->database, id, &name, err))
            return false;
        if (!name.text[0])
            return error_set(err, ERROR_NOT_FOUND, "not_found", "The file %s has been deleted.",
                             id->text);
        if (strcmp(name.text, tried.text) == 0)
            return false; // The bucket has lost it, as `err` says.
        if (s3_get(parts->client, name.text, fd, err))
            return content_id_verify(id, fd, err);
        if (err->kind != ERROR_NOT_FOUND)
            return false;
        tried = name;
    }
    return error_set(err, ERROR_BUSY, "busy", "The file keeps being replaced. Try again.");
}

static int open_verified_blob(struct blobs *blobs, const struct content_id *id, struct error *err)
{
    const struct bucket_parts *parts = parts_of(blobs);
    CLEANUP(close_descriptor) int fd = open_nameless_file(parts->scratch_fd, err);
    return fd >= 0 && download(parts, id, fd, err) ? take_descriptor(&fd) : -1;
}

static int open_copy(const struct bucket_parts *parts, const struct content_id *id)
{
    return openat(disk_cache_folder(parts->cache, SHELF_FETCHED), id->text, O_RDONLY | O_CLOEXEC);
}

// The copy is synced before it gets its name, because it is trusted from then on.
static int fetch_copy(const struct bucket_parts *parts, const struct content_id *id,
                      struct error *err)
{
    CLEANUP(scratch_file_deinit) struct scratch_file file = {0};
    if (!scratch_file_init(&file, parts->scratch_fd, err) || !download(parts, id, file.fd, err))
        return -1;
    CLEANUP(close_descriptor)
    int fd = fdatasync(file.fd) == 0 ? fcntl(file.fd, F_DUPFD_CLOEXEC, 0) : -1;
    if (fd < 0) {
        error_format_errno(err, "Cannot keep a file from the bucket");
        return -1;
    }
    if (!scratch_file_move(&file, disk_cache_folder(parts->cache, SHELF_FETCHED), id->text, err))
        return -1;
    disk_cache_add(parts->cache, SHELF_FETCHED, id);
    return take_descriptor(&fd);
}

static int open_blob(struct blobs *blobs, const struct content_id *id, struct error *err)
{
    const struct bucket_parts *parts = parts_of(blobs);
    CLEANUP(id_lock_release) struct id_lock lock;
    id_lock_take(&lock, &((struct bucket_blobs *)blobs)->fetches, id);
    disk_cache_touch(parts->cache, SHELF_FETCHED, id);
    int fd = open_copy(parts, id);
    return fd >= 0 ? fd : fetch_copy(parts, id, err);
}

// Of any id, if `id` is NULL. Fails with ERROR_NOT_FOUND if there is none.
static bool delete_one_dead(const struct bucket_parts *parts, const struct content_id *id,
                            struct error *err)
{
    struct blob_name name;
    return ledger_find_dead(parts->database, id, &name, err) &&
           (name.text[0] || error_set(err, ERROR_NOT_FOUND, "not_found", "Nothing is left.")) &&
           s3_delete(parts->client, name.text, err) && ledger_erase(parts->database, &name, err);
}

static bool remove_blob(struct blobs *blobs, const struct content_id *id, struct error *err)
{
    disk_cache_remove(parts_of(blobs)->cache, SHELF_FETCHED, id);
    return delete_one_dead(parts_of(blobs), id, err) || err->kind == ERROR_NOT_FOUND;
}

static bool abandon_blob(struct blobs *blobs, const struct blob_name *name, struct error *err)
{
    const struct bucket_parts *parts = parts_of(blobs);
    return ledger_abandon(parts->database, name, err) &&
           (delete_one_dead(parts, NULL, err) || err->kind == ERROR_NOT_FOUND);
}

static bool sweep_blobs(struct blobs *blobs, struct error *err)
{
    return delete_one_dead(parts_of(blobs), NULL, err);
}

static bool check_bucket(struct blobs *blobs, struct error *err)
{
    return s3_check(parts_of(blobs)->client, err);
}

static void destroy_blobs(struct blobs *blobs)
{
    free(blobs);
}

struct blobs *bucket_blobs_create(struct bucket_parts parts, struct error *err)
{
    struct bucket_blobs *blobs = allocate(1, sizeof *blobs, err);
    if (!blobs)
        return NULL;
    blobs->interface = (struct blobs){.put = put_blob,
                                      .open = open_blob,
                                      .open_verified = open_verified_blob,
                                      .remove = remove_blob,
                                      .abandon = abandon_blob,
                                      .sweep = sweep_blobs,
                                      .check_health = check_bucket,
                                      .destroy = destroy_blobs};
    blobs->parts = parts;
    blobs->fetches = ID_LOCKS_INITIALIZER;
    return &blobs->interface;
}
