#include "parser/base/writer.h"

#include "parser/base/numbers.h"
#include "parser/base/units.h"

#include <assert.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <zlib.h>

enum { GZIP_WINDOW_BITS = 15 + 16, GZIP_MEMORY_LEVEL = 8 };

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
    // The fastest level: the default one takes four times as long for a tenth less.
    out->deflater = calloc(1, sizeof *out->deflater);
    if (out->deflater && deflateInit2(out->deflater, Z_BEST_SPEED, Z_DEFLATED, GZIP_WINDOW_BITS,
                                      GZIP_MEMORY_LEVEL, Z_DEFAULT_STRATEGY) == Z_OK)
        return true;
    writer_deinit(out);
    return error_no_memory(err);
}

void writer_deinit(struct writer *out)
{
    if (out->deflater)
        deflateEnd(out->deflater);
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
    if (out->options.fd >= 0) {
        if (!write_fully(out->options.fd, bytes, count))
            error_from_errno(&out->error, "Writing failed");
    } else if (array_reserve(&out->memory, count, &out->error)) {
        memcpy(out->memory.items + out->memory.count, bytes, count);
        out->memory.count += count;
    }
}

static void deliver_deflated(struct writer *out, size_t count, int flush)
{
    unsigned char packed[16 << 10];
    z_stream *deflater = out->deflater;
    deflater->next_in = (unsigned char *)out->buffer;
    deflater->avail_in = (unsigned)count;
    do {
        deflater->next_out = packed;
        deflater->avail_out = sizeof packed;
        deflate(deflater, flush);
        deliver(out, packed, sizeof packed - deflater->avail_out);
    } while (deflater->avail_out == 0 && !writer_failed(out));
    deflater->next_out = NULL;
}

bool error_export_too_large(struct error *err, uint64_t max_bytes)
{
    return error_set(err, ERROR_TOO_LARGE, "export_too_large",
                     "The output is larger than the limit of %s. Choose fewer threads, a shorter "
                     "range or a longer interval, or raise --max-export.",
                     format_size(max_bytes).text);
}

static void pass_on(struct writer *out, size_t count, int flush)
{
    if (out->options.max_bytes && out->flushed_bytes > out->options.max_bytes)
        error_export_too_large(&out->error, out->options.max_bytes);
    else if (out->deflater)
        deliver_deflated(out, count, flush);
    else
        deliver(out, out->buffer, count);
}

static void empty_buffer(struct writer *out, int flush)
{
    size_t count = (size_t)(out->at - out->buffer);
    out->flushed_bytes += count;
    if (!writer_failed(out))
        pass_on(out, count, flush);
    reset_buffer(out);
}

void writer_flush(struct writer *out)
{
    empty_buffer(out, Z_NO_FLUSH);
}

bool writer_finish(struct writer *out, struct error *err)
{
    empty_buffer(out, Z_FINISH);
    if (writer_failed(out))
        *err = out->error;
    return !writer_failed(out);
}

void write_bytes_in_parts(struct writer *out, const void *bytes, size_t count)
{
    for (const char *from = bytes; count;) {
        char *to = writer_room(out, 1);
        size_t part = min_u64(count, (size_t)(out->end - to));
        out->at = mempcpy(to, from, part);
        from += part;
        count -= part;
    }
}

void write_u64(struct writer *out, uint64_t value)
{
    out->at = put_u64(writer_room(out, MAX_NUMBER_BYTES), value);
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
