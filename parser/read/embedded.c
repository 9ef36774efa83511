#include "parser/read/embedded.h"

#include "parser/base/cancel.h"
#include "parser/model/limits.h"

// With 32 added, zlib accepts a gzip header too.
enum { ZLIB_WINDOW_BITS = 15 + 32, DEFLATE_WINDOW_BITS = -15 };

// What one call of a decoder took and gave.
struct progress {
    size_t packed_bytes;
    size_t unpacked_bytes;
};

static struct progress inflate_some(struct embedded *embedded, struct span packed, void *buffer,
                                    size_t capacity)
{
    z_stream *inflater = &embedded->inflater;
    inflater->next_in = (Bytef *)packed.start;
    inflater->avail_in = (uInt)packed.length;
    inflater->next_out = buffer;
    inflater->avail_out = (uInt)capacity;
    int status = inflate(inflater, Z_NO_FLUSH);
    embedded->has_ended = status == Z_STREAM_END;
    embedded->was_damaged = status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR;
    return (struct progress){packed.length - inflater->avail_in, capacity - inflater->avail_out};
}

static struct progress unpack_some(struct embedded *embedded, struct span packed, void *buffer,
                                   size_t capacity)
{
    if (embedded->packing == PACKED_STORED) {
        size_t count = min_u64(min_u64(packed.length, capacity), embedded->stored_bytes_left);
        memcpy(buffer, packed.start, count);
        embedded->stored_bytes_left -= count;
        embedded->has_ended = !embedded->stored_bytes_left;
        return (struct progress){count, count};
    }
    if (embedded->packing != PACKED_ZSTD)
        return inflate_some(embedded, packed, buffer, capacity);
    ZSTD_inBuffer in = {packed.start, packed.length, 0};
    ZSTD_outBuffer out = {buffer, capacity, 0};
    size_t status = ZSTD_decompressStream(embedded->zstd, &out, &in);
    embedded->has_ended = status == 0;
    embedded->was_damaged = ZSTD_isError(status);
    return (struct progress){in.pos, out.pos};
}

static bool read_embedded(void *context, uint64_t offset, void *buffer, size_t capacity,
                          size_t *count_out, struct error *err)
{
    (void)offset;
    struct embedded *embedded = context;
    struct progress made = {0};
    while (!made.unpacked_bytes && !embedded->has_ended && !embedded->was_cut &&
           !embedded->was_damaged) {
        if (!cancel_check(err) || !stream_fill(embedded->outer, 1, err))
            return false;
        made = unpack_some(embedded, cursor_peek(&embedded->outer->window), buffer, capacity);
        cursor_take_up_to(&embedded->outer->window, made.packed_bytes);
        embedded->was_cut = !made.packed_bytes && !made.unpacked_bytes && !embedded->has_ended &&
                            !embedded->was_damaged;
    }
    *count_out = made.unpacked_bytes;
    embedded->unpacked_bytes += made.unpacked_bytes;
    return embedded->unpacked_bytes <= embedded->max_unpacked_bytes ||
           error_unpacks_too_large(err, embedded->max_unpacked_bytes);
}

static bool reset_decoder(struct embedded *embedded)
{
    if (embedded->packing == PACKED_ZSTD) {
        embedded->zstd = embedded->zstd ? embedded->zstd : ZSTD_createDCtx();
        return embedded->zstd &&
               !ZSTD_isError(ZSTD_DCtx_reset(embedded->zstd, ZSTD_reset_session_only));
    }
    int bits = embedded->packing == PACKED_ZLIB ? ZLIB_WINDOW_BITS : DEFLATE_WINDOW_BITS;
    return (embedded->inflater.state ? inflateReset2(&embedded->inflater, bits)
                                     : inflateInit2(&embedded->inflater, bits)) == Z_OK;
}

bool embedded_start(struct embedded *embedded, struct stream *outer, enum packing packing,
                    uint64_t stored_bytes, uint64_t max_unpacked_bytes, struct error *err)
{
    struct input input = {read_embedded, embedded};
    embedded->outer = outer;
    embedded->packing = packing;
    embedded->stored_bytes_left = stored_bytes;
    embedded->max_unpacked_bytes = max_unpacked_bytes;
    embedded->has_ended = embedded->was_cut = embedded->was_damaged = false;
    if (!embedded->stream.buffer && !stream_init(&embedded->stream, input, err))
        return false;
    stream_restart(&embedded->stream, input);
    return reset_decoder(embedded) || error_no_memory(err);
}

void embedded_deinit(struct embedded *embedded)
{
    stream_deinit(&embedded->stream);
    inflateEnd(&embedded->inflater);
    ZSTD_freeDCtx(embedded->zstd);
    *embedded = (struct embedded){0};
}
