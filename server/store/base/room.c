#include "server/store/base/room.h"

#include "parser/base/units.h"
#include "server/store/base/files.h"

#include <fcntl.h>
#include <sys/statvfs.h>
#include <unistd.h>

// Uploads leave this much of the disk to the catalog, and the ballast holds as much again.
enum { RESERVED_BYTES = 256 << 10 };

bool check_room(int folder_fd, uint64_t size_bytes, struct error *err)
{
    struct statvfs disk;
    if (fstatvfs(folder_fd, &disk) != 0 || disk.f_blocks == 0)
        return true; // The file system does not say, so writing will tell.
    uint64_t free_bytes = (uint64_t)disk.f_bavail * disk.f_frsize;
    return (free_bytes >= RESERVED_BYTES && free_bytes - RESERVED_BYTES >= size_bytes) ||
           error_set(err, ERROR_DISK_FULL, "disk_full",
                     "The server's disk is too full for this upload: %s are free. Delete some "
                     "traces, or give the server more room.",
                     format_size(free_bytes).text);
}

bool ballast_init(int *fd_out, int folder_fd, struct error *err)
{
    *fd_out = open_nameless_file(folder_fd, err);
    ballast_fill(*fd_out);
    return *fd_out >= 0 || err->kind == ERROR_DISK_FULL;
}

bool ballast_drop(int fd)
{
    return ftruncate(fd, 0) == 0;
}

void ballast_fill(int fd)
{
    (void)fallocate(fd, 0, 0, RESERVED_BYTES);
}
