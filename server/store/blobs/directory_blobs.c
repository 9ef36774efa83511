#include "server/store/blobs/blobs.h"

#include "parser/base/memory.h"
#include "server/store/base/verifier.h"

#include <errno.h>
#include <fcntl.h>

struct directory_blobs {
    struct blobs interface;
    int data_fd; // Borrowed.
    int folder_fd;
    struct verifier verifier;
};

static int folder_of(struct blobs *interface)
{
    const struct directory_blobs *blobs = (struct directory_blobs *)interface;
    folder_restore(blobs->data_fd, "originals", blobs->folder_fd);
    return blobs->folder_fd;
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
    struct verifier *verifier = &((struct directory_blobs *)blobs)->verifier;
    CLEANUP(close_descriptor) int fd = openat(folder_of(blobs), id->text, O_RDONLY | O_CLOEXEC);
    if (fd < 0 && errno == ENOENT)
        error_set(err, ERROR_NOT_FOUND, "original_missing",
                  "The stored file %s is not in the data directory. Upload it again.", id->text);
    else if (fd < 0)
        error_from_errno(err, "Cannot open the stored file %s", id->text);
    return fd >= 0 && verifier_check(verifier, id, fd, err) ? take_descriptor(&fd) : -1;
}

static bool remove_blob(struct blobs *blobs, const struct content_id *id, struct error *err)
{
    return unlinkat(folder_of(blobs), id->text, 0) == 0 || errno == ENOENT ||
           error_from_errno(err, "Cannot remove the stored file %s", id->text);
}

static void destroy_blobs(struct blobs *blobs)
{
    close(((struct directory_blobs *)blobs)->folder_fd);
    free(blobs);
}

struct blobs *directory_blobs_create(int data_fd, struct error *err)
{
    struct directory_blobs *blobs = allocate(1, sizeof *blobs, err);
    if (!blobs)
        return NULL;
    blobs->interface = (struct blobs){.put = put_blob,
                                      .open = open_blob,
                                      .open_once = open_blob,
                                      .remove = remove_blob,
                                      .destroy = destroy_blobs};
    blobs->data_fd = data_fd;
    blobs->verifier = VERIFIER_INITIALIZER;
    blobs->folder_fd = folder_open_child(data_fd, "originals", err);
    if (blobs->folder_fd >= 0)
        return &blobs->interface;
    free(blobs);
    return NULL;
}
