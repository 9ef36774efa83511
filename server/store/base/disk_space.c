#include "server/store/base/disk_space.h"

#include "parser/base/memory.h"
#include "parser/base/units.h"

#include <fcntl.h>
#include <sys/statvfs.h>
#include <unistd.h>

// Uploads must leave this much free for the catalog, and the same amount is reserved.
enum { RESERVED_BYTES = 256 << 10, RESERVING_STEP_BYTES = 4 << 10 };

#define RESERVED_FILE "reserved-space"

bool disk_space_check(int folder_fd, uint64_t size_bytes, struct error *err)
{
    struct statvfs disk;
    if (fstatvfs(folder_fd, &disk) != 0 || disk.f_blocks == 0)
        return true; // The file system does not say, so writing will tell.
    uint64_t free_bytes = (uint64_t)disk.f_bavail * disk.f_frsize;
    return (free_bytes >= RESERVED_BYTES && free_bytes - RESERVED_BYTES >= size_bytes) ||
           error_set(err, ERROR_DISK_FULL, "disk_full",
                     "The server's disk is too full for this upload: %s are free. Delete some "
                     "traces, or give the server more space.",
                     format_size(free_bytes).text);
}

void reserved_space_refill(int data_fd)
{
    CLEANUP(close_descriptor)
    int fd = openat(data_fd, RESERVED_FILE, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    off_t size = fd >= 0 ? lseek(fd, 0, SEEK_END) : -1;
    while (size >= 0 && size < RESERVED_BYTES &&
           posix_fallocate(fd, size, RESERVING_STEP_BYTES) == 0)
        size += RESERVING_STEP_BYTES;
}

bool reserved_space_release(int data_fd)
{
    CLEANUP(close_descriptor) int fd = openat(data_fd, RESERVED_FILE, O_WRONLY | O_CLOEXEC);
    return fd >= 0 && lseek(fd, 0, SEEK_END) > 0 && ftruncate(fd, 0) == 0;
}
