#include "server/http/resources/original.h"

#include "parser/base/numbers.h"
#include "server/http/reply.h"

#include <inttypes.h>
#include <sys/stat.h>

// Narrows `part` to "bytes=FIRST-LAST", "bytes=FIRST-" or "bytes=-COUNT". False for any other
// header, which HTTP lets a server ignore.
static bool apply_range(const char *header, struct file_part *part)
{
    struct span last_text = span_of(header ? header : "");
    if (!span_equals(span_split(&last_text, '='), "bytes") || !strchr(last_text.start, '-'))
        return false;
    struct span first_text = span_split(&last_text, '-');
    uint64_t first = 0;
    uint64_t last = UINT64_MAX;
    if ((last_text.length || !first_text.length) && !span_to_u64(last_text, 10, &last))
        return false;
    if (first_text.length && (!span_to_u64(first_text, 10, &first) || first > last))
        return false;
    uint64_t end = first_text.length ? min_u64(last, part->size_bytes - 1) + 1 : part->size_bytes;
    part->offset = first_text.length ? first : excess_u64(part->size_bytes, last);
    part->size_bytes = excess_u64(end, part->offset);
    return true;
}

bool reply_original(struct request *request, struct original original, struct error *err)
{
    CLEANUP(close_descriptor)
    int fd = store_open_original(request->server->store, original.id, err);
    if (fd < 0)
        return false;
    struct stat file;
    if (fstat(fd, &file) != 0 || (uint64_t)file.st_size != original.size_bytes)
        return error_set(err, ERROR_SYSTEM, "original_damaged",
                         "The stored file %s is not the size that was uploaded. Upload it "
                         "again, or restore it from a backup.",
                         original.id->text);
    struct file_part part = {&fd, 0, original.size_bytes};
    const char *condition = request_header(request, "If-Range");
    bool is_partial = (!condition || strstr(condition, original.id->text)) &&
                      apply_range(request_header(request, "Range"), &part);
    if (!part.size_bytes) {
        if (!reply_empty(request, MHD_HTTP_RANGE_NOT_SATISFIABLE, err))
            return false;
        reply_header(request, "Content-Range", "bytes */%" PRIu64, original.size_bytes);
        return true;
    }
    if (!reply_file(request, is_partial ? MHD_HTTP_PARTIAL_CONTENT : MHD_HTTP_OK,
                    "application/octet-stream", part, err))
        return false;
    if (is_partial)
        reply_header(request, "Content-Range", "bytes %" PRIu64 "-%" PRIu64 "/%" PRIu64,
                     part.offset, part.offset + part.size_bytes - 1, original.size_bytes);
    reply_header(request, "Accept-Ranges", "bytes");
    reply_header(request, "ETag", "\"%s\"", original.id->text);
    reply_file_name(request, "attachment",
                    span_of(original.file_name ? original.file_name : original.id->text),
                    original.file_name ? NULL : original.extension);
    return true;
}
