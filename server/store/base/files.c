#include "server/store/base/files.h"

#include "server/store/base/content_id.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

// Traces and signing keys are private, so only the server's user may enter.
enum { FOLDER_MODE = 0700, PARENT_MODE = 0755, FILE_MODE = 0600 };

int open_folder(const char *path, struct error *err)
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

int open_subfolder(int parent_fd, const char *name, struct error *err)
{
    bool exists =
        mkdirat(parent_fd, name, FOLDER_MODE) == 0 ? fsync(parent_fd) == 0 : errno == EEXIST;
    int fd = exists ? openat(parent_fd, name, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
    if (fd < 0)
        error_from_errno(err, "Cannot use %s/ in the data directory", name);
    return fd;
}

DIR *list_folder(int folder_fd, struct error *err)
{
    int fd = openat(folder_fd, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    DIR *folder = fd >= 0 ? fdopendir(fd) : NULL;
    if (!folder)
        error_from_errno(err, "Cannot read a folder of the data directory");
    if (!folder && fd >= 0)
        close(fd);
    return folder;
}

bool lock_folder(int folder_fd, const char *path, struct error *err)
{
    // Some network file systems have no locks; that is no reason to refuse them.
    return flock(folder_fd, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK ||
           error_set(err, ERROR_BUSY, "data_directory_in_use",
                     "Another artflame is using %s. Stop it, or choose another directory.", path);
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

bool scratch_file_move(struct scratch_file *file, int folder_fd, const char *name,
                       struct error *err)
{
    if (renameat(file->folder_fd, file->name, folder_fd, name) != 0)
        return error_from_errno(err, "Cannot move a file in the data directory");
    file->name[0] = '\0';
    return true;
}

int open_nameless_file(int folder_fd, struct error *err)
{
    struct scratch_file file;
    if (!scratch_file_init(&file, folder_fd, err))
        return -1;
    (void)unlinkat(folder_fd, file.name, 0);
    return file.fd;
}
