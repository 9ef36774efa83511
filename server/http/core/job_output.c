#include "server/http/core/job_output.h"

#include "parser/base/numbers.h"
#include "server/http/core/reply.h"

#include <fcntl.h>

// The least weight bounds the number of replies in the cache.
enum { MIN_WEIGHT = 16 << 10, MAX_KEPT_BYTES = 4 << 20 };

struct job_output {
    struct job_reply reply; // Its content type is NULL until a reply is begun.
    struct writer writer;   // Until it is finished.
    bool is_encoded;        // Gzipped for the transfer.
    uint64_t size_bytes;

    // An export is in the file, and any other reply in `bytes`.
    int fd;
    struct scratch_share share;
    char *bytes;
};

struct job_output *job_output_create(struct error *err)
{
    struct job_output *output = allocate(1, sizeof *output, err);
    if (output)
        output->fd = -1;
    return output;
}

static void clear(struct job_output *output)
{
    writer_deinit(&output->writer);
    close_descriptor(&output->fd);
    scratch_share_release(&output->share);
    free(output->bytes);
    *output = (struct job_output){.fd = -1};
}

void job_output_destroy(void *value)
{
    clear(value);
    free(value);
}

struct writer *job_begin_reply(struct job *job, struct job_reply reply, struct error *err)
{
    const struct request *request = job->request;
    struct store *store = request->server->store;
    struct job_output *output = job->output;
    clear(output);
    output->reply = reply;
    struct writer_options options = {.fd = -1};
    if (job->class == JOB_EXPORT) {
        output->share.space = &store->scratch_space;
        output->fd = store_open_scratch_file(store, err);
        if (output->fd < 0)
            return NULL;
        output->is_encoded = !reply.is_gzipped && reply_may_gzip(request);
        options = (struct writer_options){.fd = output->fd,
                                          .gzip = reply.is_gzipped || output->is_encoded};
    }
    if (job->class == JOB_EXPORT || reply.is_limited)
        options.max_bytes = request->settings->max_export_bytes;
    return writer_init(&output->writer, options, err) ? &output->writer : NULL;
}

static bool keep_bytes(struct job_output *output, const struct request *request, struct error *err)
{
    struct span body = written_bytes(&output->writer);
    CLEANUP(writer_deinit) struct writer packed = {0};
    output->is_encoded = reply_should_gzip(request, body.length);
    if (output->is_encoded) {
        if (!gzip_bytes(body, &packed, err))
            return false;
        body = written_bytes(&packed);
    }
    output->size_bytes = body.length;
    output->bytes = allocate_unzeroed(body.length, 1, err);
    if (output->bytes && body.length)
        memcpy(output->bytes, body.start, body.length);
    return output->bytes != NULL;
}

static bool keep_file(struct job_output *output, struct error *err)
{
    output->size_bytes = (uint64_t)lseek(output->fd, 0, SEEK_CUR);
    return scratch_share_grow(&output->share, output->size_bytes, err);
}

bool job_output_finish(struct job_output *output, const struct request *request, struct error *err)
{
    bool is_done = !output->reply.content_type ||
                   (writer_finish(&output->writer, err) &&
                    (output->fd < 0 ? keep_bytes(output, request, err) : keep_file(output, err)));
    writer_deinit(&output->writer);
    return is_done;
}

size_t job_output_weigh(const void *value)
{
    const struct job_output *output = value;
    return output->bytes && output->size_bytes <= MAX_KEPT_BYTES
               ? max_u64(output->size_bytes, MIN_WEIGHT)
               : SIZE_MAX;
}

static bool reply_with_output(const struct job_output *output, struct request *request,
                              struct error *err)
{
    const char *type = output->reply.content_type;
    unsigned status = output->reply.status ? output->reply.status : MHD_HTTP_OK;
    if (output->bytes)
        return reply_borrowed(request, status, type,
                              (struct span){output->bytes, output->size_bytes}, err);
    CLEANUP(close_descriptor) int fd = fcntl(output->fd, F_DUPFD_CLOEXEC, 0);
    return fd < 0 ? error_from_errno(err, "Cannot send the export")
                  : reply_file(request, status, type,
                               (struct file_part){&fd, 0, output->size_bytes}, err);
}

bool job_output_send(struct cached_result *result, struct request *request, struct error *err)
{
    const struct job_output *output = result->value;
    bool has_reply = output->reply.content_type != NULL;
    if (!has_reply || !reply_with_output(output, request, err)) {
        cached_result_release(&result);
        return !has_reply;
    }
    if (output->is_encoded)
        reply_header(request, "Content-Encoding", "gzip");
    cached_result_release(&request->job_result);
    request->job_result = result;
    return true;
}
