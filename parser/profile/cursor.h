// Bounds-checked reading of a binary profile. The first failure sticks in `err`, which starts as
// ERROR_NONE: later reads give zeros, so only loops and the end need to look.
#pragma once
#include "parser/base/error.h"
#include "parser/base/numbers.h"

struct cursor {
    const uint8_t *bytes; // Borrowed. Offsets in messages count from here.
    size_t end;
    size_t at;
    size_t field_at;   // Where the last field began, which a failure points at.
    const char *place; // Such as "the file".
    struct error *err;
};

static inline bool cursor_ok(const struct cursor *in)
{
    return in->err->kind == ERROR_NONE;
}

static inline bool cursor_has_more(const struct cursor *in)
{
    return in->at < in->end && cursor_ok(in);
}

// Reports damage at the last field, unless something has failed before.
void cursor_fail(const struct cursor *in, const char *format, ...)
    __attribute__((cold, format(printf, 2, 3)));

// Lends the next `count` bytes; NULL on failure.
const uint8_t *cursor_take(struct cursor *in, uint64_t count, const char *field);

// A little-endian number of 1, 2 or 4 bytes.
uint32_t cursor_number(struct cursor *in, size_t width, const char *field);

// A cursor over the next `count` bytes, which `in` skips.
struct cursor cursor_part(struct cursor *in, uint64_t count, const char *field);

// Fails if any byte is unread.
void cursor_expect_end(struct cursor *in);

// Inflates all that is left of `in`, which must be one zlib stream of exactly `size` bytes. The
// caller frees the result; NULL on failure.
uint8_t *cursor_inflate(struct cursor *in, size_t size);
