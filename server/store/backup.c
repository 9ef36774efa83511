#include "server/store/backup.h"

#include <errno.h>
#include <fcntl.h>
#include <sqlite3.h>
#include <stdio.h>
#include <sys/sendfile.h>

#define CATALOG "catalog.sqlite"
// Files have these names until they are complete. The next backup overwrites what a crash leaves.
#define PARTIAL_CATALOG "catalog.partial"
#define PARTIAL_ORIGINAL "original.partial"

enum { BUSY_TIMEOUT_MS = 60000 };

struct folder {
    const char *path;
    int fd;
    int originals_fd;
};

struct backup {
    struct folder from;
    struct folder to;
    struct copy_observer observer;
};

static void backup_deinit(struct backup *backup)
{
    close_descriptor(&backup->from.fd);
    close_descriptor(&backup->from.originals_fd);
    close_descriptor(&backup->to.fd);
    close_descriptor(&backup->to.originals_fd);
}

static bool error_cannot_write(const struct backup *backup, struct error *err)
{
    return error_from_errno(err, "Cannot write to %s", backup->to.path);
}

static bool open_source(struct folder *from, struct error *err)
{
    from->fd = open(from->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (from->fd < 0)
        return error_from_errno(err, "Cannot open %s", from->path);
    if (faccessat(from->fd, CATALOG, R_OK, 0) != 0)
        return error_from_errno(err, "%s is not a data directory: " CATALOG, from->path);
    from->originals_fd = openat(from->fd, "originals", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    return from->originals_fd >= 0 || error_from_errno(err, "Cannot open %s/originals", from->path);
}

static bool open_target(struct folder *to, struct error *err)
{
    to->fd = folder_open(to->path, err);
    if (to->fd < 0)
        return false;
    // With the two paths swapped, an old backup would replace the server's catalog.
    if (faccessat(to->fd, "indexes", F_OK, 0) == 0 || faccessat(to->fd, "scratch", F_OK, 0) == 0)
        return error_set(err, ERROR_CONFLICT, "data_directory_in_use",
                         "A server has used %s, so it is not overwritten. Name an empty folder or "
                         "an earlier backup.",
                         to->path);
    if (!folder_lock(to->fd, to->path, err))
        return false;
    to->originals_fd = folder_open_child(to->fd, "originals", err);
    return to->originals_fd >= 0;
}

// Only its owner can read the file, since the catalog holds signing keys.
static int create_partial(const struct backup *backup, const char *name)
{
    (void)unlinkat(backup->to.fd, name, 0);
    return openat(backup->to.fd, name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
}

static bool write_original(const struct backup *backup, const struct content_id *id, int from_fd,
                           struct error *err)
{
    CLEANUP(close_descriptor) int fd = create_partial(backup, PARTIAL_ORIGINAL);
    ssize_t count = fd < 0 ? -1 : 1;
    while (count > 0)
        count = sendfile(fd, from_fd, NULL, 1 << 30);
    return (count == 0 && fsync(fd) == 0 &&
            renameat(backup->to.fd, PARTIAL_ORIGINAL, backup->to.originals_fd, id->text) == 0) ||
           error_cannot_write(backup, err);
}

static bool is_copied(const struct backup *backup, const struct content_id *id, int from_fd)
{
    struct stat original;
    struct stat copy;
    return fstat(from_fd, &original) == 0 &&
           fstatat(backup->to.originals_fd, id->text, &copy, 0) == 0 &&
           original.st_size == copy.st_size;
}

// Only the last pass reports the files that it does not copy.
static bool copy_original(const struct backup *backup, const struct content_id *id,
                          bool is_last_pass, struct error *err)
{
    struct copy_observer observer = backup->observer;
    CLEANUP(close_descriptor)
    int fd = openat(backup->from.originals_fd, id->text, O_RDONLY | O_NOFOLLOW | O_CLOEXEC);
    if (fd < 0 && errno == ENOENT)
        return true; // The server has just deleted it.
    if (fd >= 0 && is_copied(backup, id, fd))
        return true;
    struct error cause;
    if (!(fd >= 0 ? content_id_verify(id, fd, &cause)
                  : error_from_errno(&cause, "Cannot read it"))) {
        if (is_last_pass)
            observer.note(observer.context, id, COPY_UNREADABLE, &cause);
        return true;
    }
    if (!write_original(backup, id, fd, err))
        return false;
    observer.note(observer.context, id, COPY_DONE, NULL);
    return true;
}

static bool copy_originals(const struct backup *backup, bool is_last_pass, struct error *err)
{
    DIR *listing = folder_list(backup->from.originals_fd, err);
    if (!listing)
        return false;
    bool succeeded = true;
    struct content_id id;
    for (const struct dirent *entry; succeeded && (errno = 0, entry = readdir(listing));)
        if (content_id_parse(span_of(entry->d_name), &id))
            succeeded = copy_original(backup, &id, is_last_pass, err);
    if (succeeded && errno)
        succeeded = error_from_errno(err, "Cannot list %s/originals", backup->from.path);
    closedir(listing);
    return succeeded && (fsync(backup->to.originals_fd) == 0 || error_cannot_write(backup, err));
}

// One read transaction, which does not hold up the server's writes. The catalog is opened for
// writing only so that SQLite removes its log files again if no server is running.
static bool snapshot_catalog(const struct backup *backup, struct error *err)
{
    CLEANUP(close_descriptor) int fd = create_partial(backup, PARTIAL_CATALOG);
    if (fd < 0)
        return error_cannot_write(backup, err);
    CLEANUP(sql_free_text) char *path = sqlite3_mprintf("%s/" CATALOG, backup->from.path);
    CLEANUP(sql_free_text)
    char *statement = sqlite3_mprintf("VACUUM INTO '%q/" PARTIAL_CATALOG "'", backup->to.path);
    if (!path || !statement)
        return error_no_memory(err);
    sqlite3 *db = NULL;
    bool succeeded = (sqlite3_open_v2(path, &db, SQLITE_OPEN_READWRITE, NULL) == SQLITE_OK &&
                      sqlite3_busy_timeout(db, BUSY_TIMEOUT_MS) == SQLITE_OK &&
                      sqlite3_exec(db, statement, NULL, NULL, NULL) == SQLITE_OK) ||
                     error_set(err, ERROR_SYSTEM, "catalog_error",
                               "The catalog cannot be copied: %s.", sqlite3_errmsg(db));
    sqlite3_close(db);
    return succeeded && (fsync(fd) == 0 || error_cannot_write(backup, err));
}

bool backup_write(const char *data_path, const char *backup_path, struct copy_observer observer,
                  struct error *err)
{
    CLEANUP(backup_deinit)
    struct backup backup = {{data_path, -1, -1}, {backup_path, -1, -1}, observer};
    // The originals are copied before the catalog, for those that are deleted after its snapshot,
    // and again after it, for those that were uploaded in the meantime.
    if (!open_source(&backup.from, err) || !open_target(&backup.to, err) ||
        !copy_originals(&backup, false, err) || !snapshot_catalog(&backup, err) ||
        !copy_originals(&backup, true, err))
        return false;
    return (renameat(backup.to.fd, PARTIAL_CATALOG, backup.to.fd, CATALOG) == 0 &&
            fsync(backup.to.fd) == 0) ||
           error_cannot_write(&backup, err);
}
