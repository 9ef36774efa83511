// A window that moves forward over an input. Readers see bytes only through it.
#pragma once
#include "parser/read/input.h"

struct stream {
    struct input input;
    const uint8_t *at; // The next byte. Readers move it forward, never past `end`.
    const uint8_t *end;
    uint8_t *buffer;
    size_t capacity;
    uint64_t end_offset; // Of `end` in the input.
    bool exhausted;      // The input has nothing after `end`.
};

// A zeroed stream may be passed to stream_deinit() too.
MUST_CHECK bool stream_init(struct stream *stream, struct input input, struct error *err);
void stream_deinit(struct stream *stream);

// Goes on from the start of another input, or of the same one.
void stream_restart(struct stream *stream, struct input input);

static inline size_t stream_left(const struct stream *stream)
{
    return (size_t)(stream->end - stream->at);
}

static inline uint64_t stream_offset(const struct stream *stream)
{
    return stream->end_offset - stream_left(stream);
}

// Reads until the window holds `bytes` or the input ends, which is no failure: check stream_left().
// Pointers into the window do not survive it. Memory grows only with bytes that really arrive.
MUST_CHECK bool stream_fill(struct stream *stream, size_t bytes, struct error *err);
