#include "server/store/blobs/blobs.h"

#include "parser/base/memory.h"

#include <errno.h>
#include <fcntl.h>

struct directory_blobs {
    struct blobs interface;
    int folder_fd;
};

static int folder_of(struct blobs *blobs)
{
    return ((struct directory_blobs *)blobs)->folder_fd;
}

static bool put_blob(struct blobs *blobs, const struct content_id *id, struct scratch_file *file,
                     struct blob_name *name_out, struct error *err)
{
    (void)name_out;
    if (!scratch_file_move(file, folder_of(blobs), id->text, err))
        return false;
    return fsync(folder_of(blobs)) == 0 || error_from_errno(err, "Storing the upload failed");
}

static int open_blob(struct blobs *blobs, const struct content_id *id, struct error *err)
{
    int fd = openat(folder_of(blobs), id->text, O_RDONLY | O_CLOEXEC);
    if (fd < 0 && errno == ENOENT)
        error_set(err, ERROR_NOT_FOUND, "original_missing",
                  "The stored file %s is not in the data directory. Upload it again.", id->text);
    else if (fd < 0)
        error_from_errno(err, "Cannot open the stored file %s", id->text);
    return fd;
}

static int open_verified_blob(struct blobs *blobs, const struct content_id *id, struct error *err)
{
    CLEANUP(close_descriptor) int fd = open_blob(blobs, id, err);
    return fd >= 0 && content_id_verify(id, fd, err) ? take_descriptor(&fd) : -1;
}

static bool remove_blob(struct blobs *blobs, const struct content_id *id, struct error *err)
{
    return unlinkat(folder_of(blobs), id->text, 0) == 0 || errno == ENOENT ||
           error_from_errno(err, "Cannot remove the stored file %s", id->text);
}

static void destroy_blobs(struct blobs *blobs)
{
    close(folder_of(blobs));
    free(blobs);
}

struct blobs *directory_blobs_create(int data_fd, struct error *err)
{
    struct directory_blobs *blobs = allocate(1, sizeof *blobs, err);
    if (!blobs)
        return NULL;
    blobs->interface = (struct blobs){.put = put_blob,
                                      .open = open_blob,
                                      .open_verified = open_verified_blob,
                                      .remove = remove_blob,
                                      .destroy = destroy_blobs};
    blobs->folder_fd = open_subfolder(data_fd, "originals", err);
    if (blobs->folder_fd >= 0)
        return &blobs->interface;
    free(blobs);
    return NULL;
}
