// An input that unpacks the gzip data of another input.
#pragma once
#include "parser/read/stream.h"

struct gzip_input {
    struct stream packed;
    struct inflater *inflater;
    uint64_t offset; // Of the next unpacked byte.
    uint64_t max_bytes;
    bool was_cut;            // The packed data ended early; all before that was delivered.
    bool has_trailing_bytes; // Something other than gzip data follows.
};

// A zeroed one may be passed to gzip_input_deinit() too.
MUST_CHECK bool gzip_input_init(struct gzip_input *gzip, struct input packed, uint64_t max_bytes,
                                struct error *err);
void gzip_input_deinit(struct gzip_input *gzip);

struct input input_from_gzip(struct gzip_input *gzip);

static inline bool starts_as_gzip(const struct stream *stream)
{
    return span_starts_with(cursor_peek(&stream->window), "\x1f\x8b");
}
