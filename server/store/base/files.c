#include "server/store/base/files.h"

#include "parser/base/memory.h"
#include "server/store/base/content_id.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/random.h>
#include <sys/sendfile.h>
#include <unistd.h>

// Traces and signing keys are private, so only the server's user may enter.
enum { FOLDER_MODE = 0700, PARENT_MODE = 0755, FILE_MODE = 0600 };

int folder_open(const char *path, struct error *err)
{
    char parents[PATH_MAX];
    (void)snprintf(parents, sizeof parents, "%s", path);
    for (char *at = parents; *at; at++) {
        if (*at != '/' || !at[1])
            continue;
        *at = '\0';
        (void)mkdir(parents, PARENT_MODE); // If this matters, the next mkdir() says why.
        *at = '/';
    }
    bool exists = mkdir(path, FOLDER_MODE) == 0 || errno == EEXIST;
    int fd = exists ? open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
    if (fd < 0)
        error_from_errno(err, "Cannot use %s as the data directory", path);
    return fd;
}

int folder_open_child(int parent_fd, const char *name, struct error *err)
{
    bool exists =
        mkdirat(parent_fd, name, FOLDER_MODE) == 0 ? fsync(parent_fd) == 0 : errno == EEXIST;
    int fd = exists ? openat(parent_fd, name, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
    if (fd < 0)
        error_from_errno(err, "Cannot use %s/ in the data directory", name);
    return fd;
}

static bool is_named(int fd, int folder_fd, const char *name)
{
    struct stat opened;
    struct stat named;
    return fstat(fd, &opened) == 0 && fstatat(folder_fd, name, &named, 0) == 0 &&
           opened.st_dev == named.st_dev && opened.st_ino == named.st_ino;
}

void folder_restore(int parent_fd, const char *name, int fd)
{
    if (is_named(fd, parent_fd, name))
        return;
    struct error ignored;
    CLEANUP(close_descriptor) int new_fd = folder_open_child(parent_fd, name, &ignored);
    if (new_fd >= 0)
        (void)dup3(new_fd, fd, O_CLOEXEC);
}

DIR *folder_list(int folder_fd, struct error *err)
{
    int fd = openat(folder_fd, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    DIR *folder = fd >= 0 ? fdopendir(fd) : NULL;
    if (!folder)
        error_from_errno(err, "Cannot read a folder of the data directory");
    if (!folder && fd >= 0)
        close(fd);
    return folder;
}

bool folder_lock(int folder_fd, const char *path, struct error *err)
{
    // Some network file systems have no locks; that is no reason to refuse them.
    return flock(folder_fd, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK ||
           error_set(err, ERROR_BUSY, "data_directory_in_use",
                     "Another artflame is using %s. Stop it, or choose another directory.", path);
}

bool file_is_unchanged(const struct stat *before, const struct stat *after)
{
    return before->st_ino == after->st_ino && before->st_size == after->st_size &&
           before->st_ctim.tv_sec == after->st_ctim.tv_sec &&
           before->st_ctim.tv_nsec == after->st_ctim.tv_nsec;
}

bool random_hex(unsigned digits, char *text_out, struct error *err)
{
    uint8_t bytes[32];
    size_t count = digits / 2;
    assert(count <= sizeof bytes);
    if (getentropy(bytes, count) != 0)
        return error_from_errno(err, "Cannot get random bytes");
    format_hex(bytes, count, text_out);
    return true;
}

bool scratch_file_init(struct scratch_file *file, int folder_fd, struct error *err)
{
    *file = (struct scratch_file){.folder_fd = folder_fd};
    if (!random_hex(sizeof file->name - 1, file->name, err))
        return false;
    file->fd = openat(folder_fd, file->name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, FILE_MODE);
    file->is_open = file->fd >= 0;
    return file->is_open || error_from_errno(err, "Cannot create a file in the data directory");
}

void scratch_file_deinit(struct scratch_file *file)
{
    if (!file->is_open)
        return;
    if (file->name[0])
        (void)unlinkat(file->folder_fd, file->name, 0);
    close(file->fd);
    *file = (struct scratch_file){0};
}

static bool replace_with_copy(struct scratch_file *file, struct error *err)
{
    CLEANUP(scratch_file_deinit) struct scratch_file copy = {0};
    if (!scratch_file_init(&copy, file->folder_fd, err))
        return false;
    ssize_t count = 1;
    for (off_t offset = 0; count > 0;)
        count = sendfile(copy.fd, file->fd, &offset, INT_MAX);
    if (count < 0 || fdatasync(copy.fd) != 0)
        return error_from_errno(err, "Cannot copy a file in the data directory");
    close(file->fd);
    *file = copy;
    copy.is_open = false;
    return true;
}

bool scratch_file_move(struct scratch_file *file, int folder_fd, const char *name,
                       struct error *err)
{
    if (!is_named(file->fd, file->folder_fd, file->name) && !replace_with_copy(file, err))
        return false;
    if (renameat(file->folder_fd, file->name, folder_fd, name) != 0)
        return error_from_errno(err, "Cannot move a file in the data directory");
    file->name[0] = '\0';
    return true;
}

int scratch_file_open_unlinked(int folder_fd, struct error *err)
{
    struct scratch_file file;
    if (!scratch_file_init(&file, folder_fd, err))
        return -1;
    (void)unlinkat(folder_fd, file.name, 0);
    return file.fd;
}
