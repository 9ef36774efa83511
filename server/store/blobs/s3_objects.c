#include "server/store/blobs/s3_objects.h"

#include "parser/base/cancel.h"
#include "parser/base/numbers.h"
#include "parser/base/writer.h"

#include <ctype.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>

// S3 takes at most 5 GB in one request. Far smaller parts also make a retry cheap.
enum { MIN_PART_BYTES = 32 << 20, MAX_PARTS = 10000, MAX_UPLOAD_ID_BYTES = 1024 };

struct multipart {
    struct s3_client *client;
    const char *name;
    char query[sizeof "uploadId=" + 3 * MAX_UPLOAD_ID_BYTES];
};

// Percent-encodes `text`, which takes up to three bytes for each. Returns the address of the NUL.
static char *encode_value(char *at, struct span text)
{
    *at = '\0';
    for (size_t i = 0; i < text.length; i++) {
        uint8_t byte = (uint8_t)text.start[i];
        at += isalnum(byte) || strchr("-._~", byte) ? sprintf(at, "%c", byte)
                                                    : sprintf(at, "%%%02X", byte);
    }
    return at;
}

bool s3_check(struct s3_client *client, struct error *err)
{
    // With max-keys=0, MinIO does not check that the bucket exists.
    char query[sizeof "list-type=2&max-keys=1&prefix=%2F" + 3 * MAX_S3_PREFIX_BYTES];
    char *at = stpcpy(query, "list-type=2&max-keys=1");
    // In a shared bucket, our credentials may be allowed to list only our prefix.
    struct span prefix = s3_client_settings(client)->prefix;
    if (prefix.length)
        encode_value(encode_value(stpcpy(at, "&prefix="), prefix), span_of("/"));
    struct s3_request request = {.method = "GET", .query = query};
    struct s3_reply reply;
    // Any other web server might answer 200, and then drop what it is sent.
    return s3_send(client, &request, &reply, err) &&
           (strstr(reply.text, "<ListBucketResult") ||
            error_unavailable(err, "What answers at --s3-endpoint is not an S3 service."));
}

bool s3_get(struct s3_client *client, const char *name, int fd, struct error *err)
{
    struct s3_reply reply;
    struct s3_request request = {.method = "GET", .name = name, .download_fd = &fd};
    return s3_send(client, &request, &reply, err) &&
           (lseek(fd, 0, SEEK_SET) == 0 || error_from_errno(err, "Cannot read a fetched file"));
}

bool s3_delete(struct s3_client *client, const char *name, struct error *err)
{
    struct s3_reply reply;
    return s3_send(client, &(struct s3_request){.method = "DELETE", .name = name}, &reply, err) ||
           err->kind == ERROR_NOT_FOUND;
}

static bool put_range(struct s3_client *client, const char *name, const char *query,
                      struct file_range range, struct s3_reply *reply_out, struct error *err)
{
    struct s3_request request = {.method = "PUT", .name = name, .query = query, .body = &range};
    return s3_send(client, &request, reply_out, err) &&
           (reply_out->etag[0] || error_unavailable(err, "The bucket did not confirm the upload."));
}

static bool begin_parts(struct multipart *upload, struct error *err)
{
    struct s3_reply reply;
    struct s3_request request = {.method = "POST",
                                 .name = upload->name,
                                 .query = "uploads=",
                                 .body = &(struct file_range){.fd = -1}};
    if (!s3_send(upload->client, &request, &reply, err))
        return false;
    struct span id = s3_reply_element(&reply, "<UploadId>");
    if (!id.length || id.length > MAX_UPLOAD_ID_BYTES)
        return error_unavailable(err, "The bucket did not begin a multipart upload.");
    encode_value(stpcpy(upload->query, "uploadId="), id);
    return true;
}

// Writes the list of parts that completes the upload.
static bool send_parts(struct multipart *upload, struct file_range whole, struct writer *list,
                       struct error *err)
{
    uint64_t part_bytes = max_u64(MIN_PART_BYTES, whole.size_bytes / MAX_PARTS + 1);
    write_unescaped(list, "<CompleteMultipartUpload>");
    unsigned number = 1;
    for (uint64_t offset = 0; offset < whole.size_bytes; offset += part_bytes, number++) {
        struct file_range part = {whole.fd, offset, min_u64(part_bytes, whole.size_bytes - offset)};
        char query[sizeof upload->query + sizeof "partNumber=4294967295&"];
        (void)snprintf(query, sizeof query, "partNumber=%u&%s", number, upload->query);
        struct s3_reply reply;
        if (!put_range(upload->client, upload->name, query, part, &reply, err))
            return false;
        write_format(list, "<Part><PartNumber>%u</PartNumber><ETag>%s</ETag></Part>", number,
                     reply.etag);
    }
    write_unescaped(list, "</CompleteMultipartUpload>");
    return writer_finish(list, err);
}

// No other upload has this name, and an object appears only when it is complete.
static bool is_stored(const struct multipart *upload)
{
    struct s3_request request = {.method = "HEAD", .name = upload->name};
    struct s3_reply reply;
    struct error ignored;
    return s3_send(upload->client, &request, &reply, &ignored) && reply.etag[0];
}

static bool send_and_complete(struct multipart *upload, struct file_range whole, struct error *err)
{
    CLEANUP(close_descriptor) int list_fd = memfd_create("parts", MFD_CLOEXEC);
    if (list_fd < 0)
        return error_from_errno(err, "Cannot list the parts of an upload");
    CLEANUP(writer_deinit) struct writer list = {0};
    if (!writer_init(&list, (struct writer_options){.fd = list_fd}, err) ||
        !send_parts(upload, whole, &list, err))
        return false;
    struct s3_reply reply;
    struct s3_request request = {.method = "POST",
                                 .name = upload->name,
                                 .query = upload->query,
                                 .body = &(struct file_range){list_fd, 0, writer_offset(&list)},
                                 .is_slow = true};
    bool is_confirmed = s3_send(upload->client, &request, &reply, err) &&
                        (strstr(reply.text, "<CompleteMultipartUploadResult") ||
                         error_unavailable(err, "The bucket did not confirm the upload."));
    // If only the reply was lost, the object exists, though a second attempt gets NoSuchUpload.
    return is_confirmed || is_stored(upload);
}

bool s3_put(struct s3_client *client, const char *name, int fd, struct error *err)
{
    struct stat file;
    if (fstat(fd, &file) != 0)
        return error_from_errno(err, "Cannot read a file for the bucket");
    struct file_range whole = {fd, 0, (uint64_t)file.st_size};
    struct s3_reply reply;
    if (whole.size_bytes <= MIN_PART_BYTES)
        return put_range(client, name, NULL, whole, &reply, err);
    struct multipart upload = {.client = client, .name = name};
    if (!begin_parts(&upload, err))
        return false;
    if (send_and_complete(&upload, whole, err))
        return true;
    // If this fails too, the bucket's lifecycle rule for incomplete uploads deletes the parts.
    struct s3_request cancel = {.method = "DELETE", .name = name, .query = upload.query};
    struct error ignored;
    struct cancel_token *token = cancel_token_swap(NULL);
    (void)!s3_send(client, &cancel, &reply, &ignored);
    cancel_token_swap(token);
    return false;
}
