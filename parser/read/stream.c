#include "parser/read/stream.h"

#include "parser/base/memory.h"

// Small enough to stay in the processor's cache between the read and the decoding.
enum { READ_BYTES = 128 << 10, FIRST_CAPACITY = READ_BYTES + 4096 };

bool stream_init(struct stream *stream, struct input input, struct error *err)
{
    *stream = (struct stream){.buffer = malloc(FIRST_CAPACITY), .capacity = FIRST_CAPACITY};
    stream_restart(stream, input);
    return stream->buffer || error_no_memory(err);
}

void stream_deinit(struct stream *stream)
{
    free(stream->buffer);
    *stream = (struct stream){0};
}

void stream_restart(struct stream *stream, struct input input)
{
    stream->input = input;
    stream->window = cursor_over(stream->buffer, 0);
    stream->end_offset = 0;
    stream->exhausted = false;
}

static bool read_more(struct stream *stream, struct error *err)
{
    size_t left = stream_left(stream);
    size_t place = (size_t)(stream->window.at - stream->buffer);
    size_t needed = CACHE_LINE_BYTES + left + READ_BYTES;
    if (needed > stream->capacity &&
        !array_grow(&stream->buffer, &stream->capacity, needed, 1, err))
        return false;
    uint8_t *start = stream->buffer + shift_to_match(stream->buffer, stream->end_offset - left);
    if (start != stream->buffer + place)
        memmove(start, stream->buffer + place, left);
    stream->window = cursor_over(start, left);

    size_t count;
    if (!stream->input.read_at(stream->input.context, stream->end_offset, start + left, READ_BYTES,
                               &count, err))
        return false;
    stream->window = cursor_over(start, left + count);
    stream->end_offset += count;
    stream->exhausted = count == 0;
    return true;
}

bool stream_fill(struct stream *stream, size_t bytes, struct error *err)
{
    while (stream_left(stream) < bytes && !stream->exhausted)
        if (!read_more(stream, err))
            return false;
    return true;
}

static bool skip_to(struct stream *stream, uint64_t offset, struct error *err)
{
    do {
        cursor_take_up_to(&stream->window, min_u64(offset - stream_offset(stream), SIZE_MAX));
        if (!stream_fill(stream, 1, err))
            return false;
    } while (stream_left(stream) && stream_offset(stream) < offset);
    return true;
}

bool stream_return_to(struct stream *stream, uint64_t offset, struct error *err)
{
    stream_restart(stream, stream->input);
    return skip_to(stream, offset, err);
}

bool stream_skip_to_end(struct stream *stream, struct error *err)
{
    return skip_to(stream, UINT64_MAX, err);
}
