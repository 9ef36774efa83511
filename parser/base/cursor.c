#include "parser/base/cursor.h"

#include "parser/base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <zlib.h>

void cursor_describe_failure(struct cursor in, const char *format, ...)
{
    if (!cursor_ok(&in))
        return;
    char cause[200];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    error_format(in.source.err, ERROR_DAMAGED, in.source.code,
                 "%.150s is damaged at offset %td of %s: %s. Copy or build it again.",
                 in.source.subject, in.field_start - in.start, in.source.place, cause);
}

struct cursor cursor_part(struct cursor *in, uint64_t count, const char *field)
{
    struct cursor part = *in;
    cursor_take(in, count, field);
    part.end = in->at;
    part.has_failed = in->has_failed;
    return part;
}

void cursor_expect_end(struct cursor *in)
{
    in->field_start = in->at;
    if (cursor_left(in))
        cursor_fail(in, "there are unread bytes (%zu)", cursor_left(in));
}

uint8_t *cursor_inflate(struct cursor *in, size_t size)
{
    // One spare byte shows a stream that is longer than it claims.
    uint8_t *inflated = cursor_ok(in) ? allocate(size + 1, 1, in->source.err) : NULL;
    if (!inflated)
        return NULL;
    uLongf inflated_bytes = size + 1;
    uLong used_bytes = cursor_left(in);
    int status = uncompress2(inflated, &inflated_bytes, in->at, &used_bytes);
    cursor_take(in, used_bytes, "the zlib stream");
    if (status == Z_MEM_ERROR)
        error_no_memory(in->source.err);
    else if (inflated_bytes > size)
        cursor_fail(in, "the zlib stream holds more than the %zu bytes that it declares", size);
    else if (status != Z_OK)
        cursor_fail(in, "the zlib stream that starts here breaks off by offset %td",
                    in->at - in->start);
    else if (inflated_bytes < size)
        cursor_fail(in, "the zlib stream holds %lu bytes but declares %zu", inflated_bytes, size);
    cursor_expect_end(in);
    if (cursor_ok(in))
        return inflated;
    free(inflated);
    return NULL;
}
