#include "server/http/core/reply.h"

#include "parser/base/escape.h"
#include "parser/base/numbers.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <time.h>

enum { MIN_GZIP_BYTES = 512, MAX_FILE_STEM_BYTES = 255 };

bool reply_may_gzip(const struct request *request)
{
    return request_accepts(request, "Accept-Encoding", "gzip");
}

bool reply_should_gzip(const struct request *request, size_t size_bytes)
{
    return size_bytes >= MIN_GZIP_BYTES && reply_may_gzip(request);
}

bool reply_response(struct request *request, unsigned status, const char *type,
                    struct MHD_Response *response, uint64_t size_bytes, struct error *err)
{
    if (!response)
        return error_no_memory(err);
    if (request->response)
        MHD_destroy_response(request->response);
    request->response = response;
    request->status = status;
    request->response_bytes = size_bytes;
    if (type)
        reply_header(request, "Content-Type", "%s", type);
    return true;
}

static bool reply_copy(struct request *request, unsigned status, const char *type, struct span body,
                       struct error *err)
{
    struct MHD_Response *response =
        MHD_create_response_from_buffer(body.length, (void *)body.start, MHD_RESPMEM_MUST_COPY);
    return reply_response(request, status, type, response, body.length, err);
}

bool reply_borrowed(struct request *request, unsigned status, const char *type, struct span body,
                    struct error *err)
{
    struct MHD_Response *response =
        MHD_create_response_from_buffer(body.length, (void *)body.start, MHD_RESPMEM_PERSISTENT);
    return reply_response(request, status, type, response, body.length, err);
}

bool gzip_bytes(struct span bytes, struct writer *packed, struct error *err)
{
    if (!writer_init(packed, (struct writer_options){.fd = -1, .gzip = true}, err))
        return false;
    write_bytes(packed, bytes.start, bytes.length);
    return writer_finish(packed, err);
}

bool reply_bytes(struct request *request, unsigned status, const char *type, struct span body,
                 struct error *err)
{
    if (!reply_should_gzip(request, body.length))
        return reply_copy(request, status, type, body, err);
    CLEANUP(writer_deinit) struct writer packed = {0};
    if (!gzip_bytes(body, &packed, err) ||
        !reply_copy(request, status, type, written_bytes(&packed), err))
        return false;
    reply_header(request, "Content-Encoding", "gzip");
    return true;
}

bool reply_written(struct request *request, unsigned status, const char *type, struct writer *out,
                   struct error *err)
{
    return writer_finish(out, err) && reply_bytes(request, status, type, written_bytes(out), err);
}

bool reply_json(struct request *request, unsigned status, json_t *json, struct error *err)
{
    json_auto_t *owned = json;
    CLEANUP(writer_deinit) struct writer out = {0};
    return writer_init(&out, (struct writer_options){.fd = -1}, err) &&
           write_json_value(&out, owned, err) &&
           reply_written(request, status, JSON_TYPE, &out, err);
}

bool reply_page_of(struct request *request, const char *name, json_t *items, uint64_t total,
                   struct paging paging, struct error *err)
{
    return reply_json(request, MHD_HTTP_OK,
                      json_pack("{s:O, s:I, s:I, s:I}", name, items, "total", (json_int_t)total,
                                "limit", (json_int_t)paging.limit, "offset",
                                (json_int_t)paging.offset),
                      err);
}

bool reply_file(struct request *request, unsigned status, const char *type, struct file_part part,
                struct error *err)
{
    struct MHD_Response *response =
        MHD_create_response_from_fd_at_offset64(part.size_bytes, *part.fd, part.offset);
    if (response)
        *part.fd = -1;
    return reply_response(request, status, type, response, part.size_bytes, err);
}

bool reply_empty(struct request *request, unsigned status, struct error *err)
{
    return reply_copy(request, status, NULL, span_of(""), err);
}

bool reply_redirect(struct request *request, const char *path, struct error *err)
{
    if (!reply_empty(request, MHD_HTTP_SEE_OTHER, err))
        return false;
    // Not through reply_header(): the link to a view can be longer than that allows.
    return MHD_add_response_header(request->response, "Location", path) == MHD_YES ||
           error_no_memory(err);
}

void reply_header(struct request *request, const char *name, const char *format, ...)
{
    char value[4096];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(value, sizeof value, format, arguments);
    va_end(arguments);
    MHD_add_response_header(request->response, name, value);
}

void reply_file_name(struct request *request, const char *disposition, struct span stem,
                     const char *extension)
{
    char name[MAX_FILE_STEM_BYTES + 64];
    (void)snprintf(name, sizeof name, "%.*s%s%s", (int)min_u64(stem.length, MAX_FILE_STEM_BYTES),
                   stem.start, extension ? "." : "", extension ? extension : "");
    text_make_printable(name);
    CLEANUP(writer_deinit) struct writer out = {0};
    struct error err;
    if (!writer_init(&out, (struct writer_options){.fd = -1}, &err))
        return;
    // curl and older tools read the plain name; browsers prefer the exact one.
    write_format(&out, "%s; filename=\"", disposition);
    for (const char *at = name; *at; at++)
        write_char(&out, (char)(isalnum((uint8_t)*at) || *at == '-' || *at == '.' ? *at : '_'));
    write_unescaped(&out, "\"; filename*=UTF-8''");
    write_url_text(&out, span_of(name));
    if (writer_finish(&out, &err))
        reply_header(request, "Content-Disposition", "%.*s", (int)out.memory.count,
                     out.memory.items);
}
