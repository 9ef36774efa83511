#include "parser/base/writer.h"

#include "parser/base/cancel.h"
#include "parser/base/numbers.h"
#include "parser/base/units.h"
#include "parser/base/write_behind.h"

#include <assert.h>
#include <errno.h>
#include <isa-l/igzip_lib.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

enum { DIRECT_BYTES = 2 << 20 };

struct deflater {
    struct isal_zstream stream;
    uint8_t tables[ISAL_DEF_LVL2_DEFAULT];
};

static void reset_buffer(struct writer *out)
{
    out->at = out->buffer = out->storage + shift_to_match(out->storage, out->flushed_bytes);
    out->end = out->buffer + WRITER_BUFFER_BYTES;
}

bool writer_init(struct writer *out, struct writer_options options, struct error *err)
{
    *out = (struct writer){.options = options,
                           .storage = malloc(WRITER_BUFFER_BYTES + CACHE_LINE_BYTES)};
    if (!out->storage)
        return error_no_memory(err);
    reset_buffer(out);
    if (!options.gzip)
        return true;
    out->deflater = allocate_unzeroed(1, sizeof *out->deflater, err);
    if (!out->deflater) {
        writer_deinit(out);
        return false;
    }
    struct isal_zstream *stream = &out->deflater->stream;
    isal_deflate_init(stream);
    stream->gzip_flag = IGZIP_GZIP;
    stream->level = 2;
    stream->level_buf = out->deflater->tables;
    stream->level_buf_size = sizeof out->deflater->tables;
    return true;
}

void writer_deinit(struct writer *out)
{
    write_behind_destroy(out->behind);
    free(out->deflater);
    free(out->storage);
    free(out->memory.items);
    *out = (struct writer){0};
}

bool write_fully(int fd, const void *bytes, size_t count)
{
    for (const char *at = bytes; count;) {
        ssize_t written = write(fd, at, count);
        if (written < 0 && errno != EINTR)
            return false;
        if (written > 0) {
            at += written;
            count -= (size_t)written;
        }
    }
    return true;
}

static void deliver(struct writer *out, const void *bytes, size_t count)
{
    if (!count)
        return;
    if (out->options.writes_behind && out->flushed_bytes >= DIRECT_BYTES) {
        if (out->behind || (out->behind = write_behind_create(out->options.fd, &out->error)))
            (void)write_behind_put(out->behind, bytes, count, &out->error);
    } else if (out->options.fd >= 0) {
        if (!write_fully(out->options.fd, bytes, count))
            error_from_errno(&out->error, "Writing failed");
    } else if (array_reserve(&out->memory, count, &out->error)) {
        memcpy(out->memory.items + out->memory.count, bytes, count);
        out->memory.count += count;
    }
}

static void deliver_deflated(struct writer *out, size_t count, bool is_last)
{
    uint8_t packed[16 << 10];
    struct isal_zstream *stream = &out->deflater->stream;
    stream->next_in = (uint8_t *)out->buffer;
    stream->avail_in = (uint32_t)count;
    stream->end_of_stream = is_last;
    do {
        stream->next_out = packed;
        stream->avail_out = sizeof packed;
        isal_deflate(stream);
        deliver(out, packed, sizeof packed - stream->avail_out);
    } while ((stream->avail_in || !stream->avail_out) && !writer_failed(out));
    stream->next_out = NULL;
}

bool writer_check_room(const struct writer *out, uint64_t bytes, struct error *err)
{
    uint64_t max_bytes = out->options.max_bytes;
    return !max_bytes || (bytes <= max_bytes && writer_offset(out) <= max_bytes - bytes) ||
           error_set(err, ERROR_TOO_LARGE, "export_too_large",
                     "The output is larger than the limit of %s. Choose fewer threads, a shorter "
                     "range or a longer interval, or fold recursion. Whoever runs artflame can "
                     "raise --max-export.",
                     format_size(max_bytes).text);
}

static void empty_buffer(struct writer *out, bool is_last)
{
    size_t count = (size_t)(out->at - out->buffer);
    if (!writer_failed(out) && cancel_check(&out->error) &&
        writer_check_room(out, 0, &out->error)) {
        if (out->deflater)
            deliver_deflated(out, count, is_last);
        else
            deliver(out, out->buffer, count);
    }
    out->flushed_bytes += count;
    reset_buffer(out);
}

void writer_flush(struct writer *out)
{
    empty_buffer(out, false);
}

bool writer_finish(struct writer *out, struct error *err)
{
    empty_buffer(out, true);
    if (out->behind)
        (void)write_behind_finish(out->behind, &out->error);
    if (writer_failed(out))
        *err = out->error;
    return !writer_failed(out);
}

void write_bytes_in_parts(struct writer *out, const void *bytes, size_t count)
{
    for (const char *from = bytes; count;) {
        char *to = writer_reserve(out, 1);
        size_t part = min_u64(count, (size_t)(out->end - to));
        out->at = mempcpy(to, from, part);
        from += part;
        count -= part;
    }
}

void write_u64(struct writer *out, uint64_t value)
{
    out->at = put_u64(writer_reserve(out, MAX_NUMBER_BYTES), value);
}

void write_real(struct writer *out, double value)
{
    static const double scales[] = {1e12, 1e11, 1e10, 1e9, 1e8, 1e7, 1e6,
                                    1e5,  1e4,  1e3,  100, 10,  1};
    const double size = fabs(value);
    if (size < 0.1 || size >= 1e12) {
        write_format(out, "%.12g", value);
        return;
    }
    // A history has millions of numbers, for which printf is too slow.
    const unsigned whole_digits =
        size < 1 ? 0 : (unsigned)min_u64(count_digits((uint64_t)size), 12);
    if (value < 0)
        write_char(out, '-');
    write_decimal(out, (uint64_t)llround(size * scales[whole_digits]), 12 - whole_digits);
}

void write_format(struct writer *out, const char *format, ...)
{
    char text[4096];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    assert(length >= 0 && (size_t)length < sizeof text);
    write_bytes(out, text, (size_t)length);
}
