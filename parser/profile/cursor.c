#include "parser/profile/cursor.h"

#include "parser/base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <zlib.h>

void cursor_fail(const struct cursor *in, const char *format, ...)
{
    if (!cursor_ok(in))
        return;
    char cause[200];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    error_format(in->err, ERROR_DAMAGED, "damaged_profile",
                 "The profile is damaged at offset %zu of %s: %s. Copy or build it again.",
                 in->field_at, in->place, cause);
}

const uint8_t *cursor_take(struct cursor *in, uint64_t count, const char *field)
{
    in->field_at = in->at;
    if (count > in->end - in->at)
        cursor_fail(in, "%s is cut off, with %zu of %llu bytes", field, in->end - in->at,
                    (unsigned long long)count);
    if (!cursor_ok(in))
        return NULL;
    in->at += count;
    return in->bytes + in->field_at;
}

uint32_t cursor_number(struct cursor *in, size_t width, const char *field)
{
    const uint8_t *bytes = cursor_take(in, width, field);
    if (!bytes)
        return 0;
    return width == 1 ? *bytes : width == 2 ? load_u16(bytes) : load_u32(bytes);
}

struct cursor cursor_part(struct cursor *in, uint64_t count, const char *field)
{
    struct cursor part = *in;
    cursor_take(in, count, field);
    part.end = in->at;
    return part;
}

void cursor_expect_end(struct cursor *in)
{
    in->field_at = in->at;
    if (in->at < in->end)
        cursor_fail(in, "there are unread bytes (%zu)", in->end - in->at);
}

uint8_t *cursor_inflate(struct cursor *in, size_t size)
{
    // One spare byte shows a stream that is longer than it claims.
    uint8_t *inflated = cursor_ok(in) ? allocate(size + 1, 1, in->err) : NULL;
    if (!inflated)
        return NULL;
    uLongf inflated_bytes = size + 1;
    uLong used_bytes = in->end - in->at;
    int status = uncompress2(inflated, &inflated_bytes, in->bytes + in->at, &used_bytes);
    in->field_at = in->at;
    in->at += used_bytes;
    if (status == Z_MEM_ERROR)
        error_no_memory(in->err);
    else if (inflated_bytes > size)
        cursor_fail(in, "the zlib stream holds more than the %zu bytes that it declares", size);
    else if (status != Z_OK)
        cursor_fail(in, "the zlib stream that starts here breaks off by offset %zu", in->at);
    else if (inflated_bytes < size)
        cursor_fail(in, "the zlib stream holds %lu bytes but declares %zu", inflated_bytes, size);
    cursor_expect_end(in);
    if (cursor_ok(in))
        return inflated;
    free(inflated);
    return NULL;
}
