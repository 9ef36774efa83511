// Blobs in an S3 bucket that replicas share. blob_ledger.h explains the names of the objects.
#include "server/store/blobs/blobs.h"

#include "parser/base/clock.h"
#include "server/store/base/id_locks.h"
#include "server/store/base/verifier.h"
#include "server/store/blobs/blob_ledger.h"
#include "server/store/blobs/s3_objects.h"
#include "server/store/cache/disk_cache.h"

#include <fcntl.h>

// A download starts over if a new upload of the same bytes replaces the object in the meantime.
enum { MAX_NAMES_TRIED = 5 };

struct bucket_blobs {
    struct blobs interface;
    struct s3_client *client;
    struct bucket_parts parts;
    struct id_locks locks; // For fetching.
    struct verifier verifier;
};

static struct bucket_blobs *bucket_of(struct blobs *blobs)
{
    return (struct bucket_blobs *)blobs;
}

// After a failure the name stays pending, since the bytes may still arrive.
static bool put_blob(struct blobs *blobs, const struct content_id *id, struct scratch_file *file,
                     struct blob_name *name_out, struct error *err)
{
    struct bucket_blobs *bucket = bucket_of(blobs);
    disk_cache_remove(bucket->parts.cache, CACHE_FETCHED, id);
    return ledger_reserve(bucket->parts.database, id, name_out, err) &&
           s3_put(bucket->client, name_out->text, file->fd, err);
}

static bool download(const struct bucket_blobs *bucket, const struct content_id *id, int fd,
                     struct error *err)
{
    struct blob_name tried = {0};
    for (int i = 0; i < MAX_NAMES_TRIED; i++) {
        struct blob_name name;
        if (!ledger_find_live(bucket->parts.database, id, &name, err))
            return false;
        if (!name.text[0])
            return error_set(err, ERROR_NOT_FOUND, "not_found", "The file %s has been deleted.",
                             id->text);
        if (strcmp(name.text, tried.text) == 0)
            return false; // The bucket has lost it, as `err` says.
        if (s3_get(bucket->client, name.text, fd, err))
            return content_id_verify(id, fd, err);
        if (err->kind != ERROR_NOT_FOUND)
            return false;
        tried = name;
    }
    return error_set(err, ERROR_BUSY, "busy", "The file keeps being replaced. Try again.");
}

static int open_blob_once(struct blobs *blobs, const struct content_id *id, struct error *err)
{
    struct bucket_blobs *bucket = bucket_of(blobs);
    CLEANUP(close_descriptor) int fd = scratch_file_open_unlinked(bucket->parts.scratch_fd, err);
    return fd >= 0 && download(bucket, id, fd, err) ? take_descriptor(&fd) : -1;
}

// Gives -1 if the cache has no copy, or only a damaged one.
static int open_copy(struct bucket_blobs *bucket, const struct content_id *id)
{
    struct error ignored;
    CLEANUP(close_descriptor)
    int fd = openat(disk_cache_folder(bucket->parts.cache, CACHE_FETCHED), id->text,
                    O_RDONLY | O_CLOEXEC);
    return fd >= 0 && verifier_check(&bucket->verifier, id, fd, &ignored) ? take_descriptor(&fd)
                                                                          : -1;
}

static int fetch_copy(const struct bucket_blobs *bucket, const struct content_id *id,
                      struct error *err)
{
    CLEANUP(scratch_file_deinit) struct scratch_file file = {0};
    if (!scratch_file_init(&file, bucket->parts.scratch_fd, err) ||
        !download(bucket, id, file.fd, err))
        return -1;
    CLEANUP(close_descriptor) int fd = fcntl(file.fd, F_DUPFD_CLOEXEC, 0);
    if (fd < 0) {
        error_format_errno(err, "Cannot keep a file from the bucket");
        return -1;
    }
    if (!scratch_file_move(&file, disk_cache_folder(bucket->parts.cache, CACHE_FETCHED), id->text,
                           err))
        return -1;
    disk_cache_add(bucket->parts.cache, CACHE_FETCHED, id);
    return take_descriptor(&fd);
}

static int open_blob(struct blobs *blobs, const struct content_id *id, struct error *err)
{
    struct bucket_blobs *bucket = bucket_of(blobs);
    uint64_t asked_at_ns = steady_now_ns();
    CLEANUP(id_lock_release) struct id_lock lock;
    id_lock_take(&lock, &bucket->locks, id);
    disk_cache_touch(bucket->parts.cache, CACHE_FETCHED, id);
    int fd = open_copy(bucket, id);
    if (fd >= 0 || !slots_take_since(bucket->parts.fetches, asked_at_ns, err))
        return fd;
    fd = fetch_copy(bucket, id, err);
    slots_release(bucket->parts.fetches);
    return fd;
}

// A NULL `id` matches any. Fails with ERROR_NOT_FOUND if there is none.
static bool delete_one_dead(const struct bucket_blobs *bucket, const struct content_id *id,
                            struct error *err)
{
    struct blob_name name;
    return ledger_find_dead(bucket->parts.database, id, &name, err) &&
           (name.text[0] || error_set(err, ERROR_NOT_FOUND, "not_found", "Nothing is left.")) &&
           s3_delete(bucket->client, name.text, err) &&
           ledger_erase(bucket->parts.database, &name, err);
}

static bool remove_blob(struct blobs *blobs, const struct content_id *id, struct error *err)
{
    disk_cache_remove(bucket_of(blobs)->parts.cache, CACHE_FETCHED, id);
    return delete_one_dead(bucket_of(blobs), id, err) || err->kind == ERROR_NOT_FOUND;
}

static bool abandon_blob(struct blobs *blobs, const struct blob_name *name, struct error *err)
{
    struct bucket_blobs *bucket = bucket_of(blobs);
    return ledger_abandon(bucket->parts.database, name, err) &&
           (delete_one_dead(bucket, NULL, err) || err->kind == ERROR_NOT_FOUND);
}

static bool sweep_blobs(struct blobs *blobs, struct error *err)
{
    return delete_one_dead(bucket_of(blobs), NULL, err);
}

static bool check_bucket(struct blobs *blobs, struct error *err)
{
    return s3_check(bucket_of(blobs)->client, err);
}

static void destroy_blobs(struct blobs *blobs)
{
    s3_client_destroy(bucket_of(blobs)->client);
    free(blobs);
}

struct blobs *bucket_blobs_create(const struct s3_settings *settings, uint64_t timeout_ns,
                                  struct bucket_parts parts, struct error *err)
{
    struct bucket_blobs *blobs = allocate(1, sizeof *blobs, err);
    if (!blobs)
        return NULL;
    blobs->interface = (struct blobs){.put = put_blob,
                                      .open = open_blob,
                                      .open_once = open_blob_once,
                                      .remove = remove_blob,
                                      .abandon = abandon_blob,
                                      .sweep = sweep_blobs,
                                      .check_health = check_bucket,
                                      .destroy = destroy_blobs};
    blobs->parts = parts;
    blobs->locks = ID_LOCKS_INITIALIZER;
    blobs->verifier = VERIFIER_INITIALIZER;
    blobs->client = s3_client_create(settings, timeout_ns, err);
    if (blobs->client && s3_check(blobs->client, err))
        return &blobs->interface;
    destroy_blobs(&blobs->interface);
    return NULL;
}
