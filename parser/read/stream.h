// A window that moves forward over an input. Readers see bytes only through its cursor.
#pragma once
#include "parser/base/cursor.h"
#include "parser/read/input.h"

struct stream {
    struct input input;
    struct cursor
        window; // Reading past its end after stream_fill() means that the input is cut off.
    uint8_t *buffer;
    size_t capacity;
    uint64_t end_offset; // Of the window's end in the input.
    bool exhausted;      // The input has nothing after the window.
};

// A zeroed stream may be passed to stream_deinit() too.
MUST_CHECK bool stream_init(struct stream *stream, struct input input, struct error *err);
void stream_deinit(struct stream *stream);

// Continues from the start of another input, or of the same one.
void stream_restart(struct stream *stream, struct input input);

static inline size_t stream_left(const struct stream *stream)
{
    return cursor_left(&stream->window);
}

static inline uint64_t stream_offset(const struct stream *stream)
{
    return stream->end_offset - stream_left(stream);
}

// Reads until the window holds `bytes` or the input ends, which is not a failure. It invalidates
// pointers into the window. Memory grows only with bytes that really arrive.
MUST_CHECK bool stream_fill(struct stream *stream, size_t bytes, struct error *err);

// Goes back to an earlier offset, by reading the input again from its start.
MUST_CHECK bool stream_return_to(struct stream *stream, uint64_t offset, struct error *err);

// Reads and discards all that is left.
MUST_CHECK bool stream_skip_to_end(struct stream *stream, struct error *err);
