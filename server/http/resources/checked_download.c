#include "server/http/resources/checked_download.h"

#include "parser/base/numbers.h"
#include "server/http/core/log.h"
#include "server/store/base/files.h"

#include <nettle/sha2.h>
#include <unistd.h>

enum { BLOCK_BYTES = 256 << 10 };

struct download {
    struct content_id id;
    int fd;
    uint64_t offset;
    uint64_t size_bytes;
    bool is_whole;
    struct sha256_ctx hash; // Of what has been sent of a whole file.
    struct stat status;     // When the download began.
};

// A part has no hash of its own, so the file is read again if it has been touched in the meantime.
static bool check_sent_bytes(struct download *download, struct error *err)
{
    if (download->is_whole)
        return content_id_check_hash(&download->id, &download->hash, err);
    struct stat status;
    return (fstat(download->fd, &status) == 0 && file_is_unchanged(&download->status, &status)) ||
           content_id_verify(&download->id, download->fd, err);
}

// libmicrohttpd asks for each byte once, and in order.
static ssize_t read_block(void *context, uint64_t position, char *buffer, size_t capacity)
{
    struct download *download = context;
    ssize_t count = pread(download->fd, buffer, min_u64(capacity, download->size_bytes - position),
                          (off_t)(download->offset + position));
    if (count <= 0)
        return MHD_CONTENT_READER_END_WITH_ERROR;
    if (download->is_whole)
        sha256_update(&download->hash, (size_t)count, (const uint8_t *)buffer);
    struct error err;
    if (position + (uint64_t)count < download->size_bytes || check_sent_bytes(download, &err))
        return count;
    log_notice(err.message);
    return MHD_CONTENT_READER_END_WITH_ERROR;
}

static void download_destroy(void *context)
{
    struct download *download = context;
    close_descriptor(&download->fd);
    free(download);
}

bool reply_checked_download(struct request *request, unsigned status,
                            const struct stored_file *file, struct file_part part,
                            struct error *err)
{
    struct stat file_status;
    if (fstat(*part.fd, &file_status) != 0)
        return error_from_errno(err, "Cannot read the stored file %s", file->id.text);
    struct download *download = allocate(1, sizeof *download, err);
    if (!download)
        return false;
    *download = (struct download){file->id,
                                  *part.fd,
                                  part.offset,
                                  part.size_bytes,
                                  part.size_bytes == file->size_bytes,
                                  .status = file_status};
    *part.fd = -1;
    sha256_init(&download->hash);
    struct MHD_Response *response = MHD_create_response_from_callback(
        part.size_bytes, BLOCK_BYTES, read_block, download, download_destroy);
    if (!response)
        download_destroy(download);
    return reply_response(request, status, "application/octet-stream", response, part.size_bytes,
                          err);
}
