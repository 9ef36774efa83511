#include "server/http/resources/original.h"

#include "parser/base/numbers.h"
#include "server/http/resources/checked_download.h"

#include <inttypes.h>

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
    part->offset = first_text.length ? first : saturating_sub(part->size_bytes, last);
    part->size_bytes = saturating_sub(end, part->offset);
    return true;
}

bool reply_original(struct request *request, const struct stored_file *file, struct error *err)
{
    CLEANUP(close_descriptor)
    int fd = store_open_original(request->server->store, file->kind, &file->id, err);
    if (fd < 0)
        return false;
    struct file_part part = {&fd, 0, file->size_bytes};
    const char *condition = request_header(request, "If-Range");
    bool is_partial = (!condition || strstr(condition, file->id.text)) &&
                      apply_range(request_header(request, "Range"), &part);
    if (!part.size_bytes) {
        if (!reply_empty(request, MHD_HTTP_RANGE_NOT_SATISFIABLE, err))
            return false;
        reply_header(request, "Content-Range", "bytes */%" PRIu64, file->size_bytes);
        return true;
    }
    if (!reply_checked_download(request, is_partial ? MHD_HTTP_PARTIAL_CONTENT : MHD_HTTP_OK, file,
                                part, err))
        return false;
    if (is_partial)
        reply_header(request, "Content-Range", "bytes %" PRIu64 "-%" PRIu64 "/%" PRIu64,
                     part.offset, part.offset + part.size_bytes - 1, file->size_bytes);
    reply_header(request, "Accept-Ranges", "bytes");
    reply_header(request, "ETag", "\"%s\"", file->id.text);
    reply_file_name(request, "attachment",
                    span_of(file->file_name ? file->file_name : file->id.text),
                    file->file_name ? NULL : file->kind->name);
    return true;
}
