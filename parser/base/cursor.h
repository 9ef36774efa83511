// Bounds-checked reading of untrusted little-endian bytes.
//
// The first failure sticks: later reads give zeros and do not move, so only loops and the end of a
// structure need to check cursor_ok(). `field` says what is being read, for the error message.
#pragma once
#include "parser/base/error.h"
#include "parser/base/numbers.h"
#include "parser/base/text.h"

// How damage is described: "SUBJECT is damaged at offset 12 of PLACE: ...".
struct cursor_source {
    const char *code;    // Of the error.
    const char *subject; // Such as "The profile".
    const char *place;   // Such as "the file".
    struct error *err;
};

// Borrows its bytes. Always `start <= at <= end`, and only the functions below move `at`.
struct cursor {
    const uint8_t *start; // Offsets count from here.
    const uint8_t *at;
    const uint8_t *end;
    const uint8_t *field_start; // Of the last field, which an error points at.
    bool has_failed;
    struct cursor_source source; // All zeros if the caller describes failures itself.
};

static inline struct cursor cursor_over(const void *bytes, size_t size)
{
    const uint8_t *start = bytes;
    return (struct cursor){start, start, size ? start + size : start, .field_start = start};
}

// A cursor that describes its first failure in `source.err`, which must start as ERROR_NONE. Once
// that holds any error, all cursors that share it have failed.
static inline struct cursor cursor_describing(const void *bytes, size_t size,
                                              struct cursor_source source)
{
    struct cursor in = cursor_over(bytes, size);
    in.source = source;
    return in;
}

static inline bool cursor_ok(const struct cursor *in)
{
    return !in->has_failed && (!in->source.err || in->source.err->kind == ERROR_NONE);
}

static inline size_t cursor_left(const struct cursor *in)
{
    return (size_t)(in->end - in->at);
}

static inline bool cursor_has_more(const struct cursor *in)
{
    return in->at < in->end && cursor_ok(in);
}

// The unread bytes, without moving.
static inline struct span cursor_peek(const struct cursor *in)
{
    return (struct span){(const char *)in->at, cursor_left(in)};
}

// Takes the cursor by value, so that an inlined reader can keep its own in registers.
void cursor_describe_failure(struct cursor in, const char *format, ...)
    __attribute__((cold, format(printf, 2, 3)));

// Reports damage at the last field, unless something has failed before. The format gives the cause.
#define cursor_fail(in, ...)                                                                       \
    ((in)->source.err ? cursor_describe_failure(*(in), __VA_ARGS__)                                \
                      : (void)((in)->has_failed = true))

// Lends the next `count` bytes; NULL on failure.
static inline const uint8_t *cursor_take(struct cursor *in, uint64_t count, const char *field)
{
    in->field_start = in->at;
    if (UNLIKELY(count > cursor_left(in)))
        cursor_fail(in, "%s is cut off, with %zu of %llu bytes", field, cursor_left(in),
                    (unsigned long long)count);
    if (!cursor_ok(in))
        return NULL;
    in->at += count;
    return in->field_start;
}

// Lends the next `count` bytes, or all that are left if those are fewer. It never fails.
static inline struct span cursor_take_up_to(struct cursor *in, uint64_t count)
{
    struct span taken = {(const char *)in->at, min_u64(count, cursor_left(in))};
    in->at += taken.length;
    return taken;
}

// A number of up to 8 bytes.
static inline uint64_t cursor_wide_number(struct cursor *in, size_t width, const char *field)
{
    const uint8_t *bytes = cursor_take(in, width, field);
    uint64_t value = 0;
    if (bytes)
        memcpy(&value, bytes, width);
    return value;
}

// A number of up to 4 bytes.
static inline uint32_t cursor_number(struct cursor *in, size_t width, const char *field)
{
    return (uint32_t)cursor_wide_number(in, width, field);
}

enum { MAX_LEB128_BYTES = 10 };

// Use cursor_leb128(). `max_bytes` must be left.
static inline __attribute__((always_inline)) uint64_t
cursor_leb128_within(struct cursor *in, size_t max_bytes, bool is_signed, const char *field)
{
    uint64_t value = 0;
#pragma GCC unroll 10
    for (unsigned i = 0; i < max_bytes; i++) {
        value |= (uint64_t)(in->at[i] & 0x7f) << 7 * i;
        if (in->at[i] < 0x80) {
            uint64_t sign = is_signed && i + 1 < MAX_LEB128_BYTES ? UINT64_C(0x40) << 7 * i : 0;
            in->at += i + 1;
            return (value ^ sign) - sign;
        }
    }
    in->at += max_bytes;
    cursor_fail(in, "%s does not end", field);
    return 0;
}

// A LEB128 number, modulo 2^64. One that is cut off leaves the cursor at its end.
static inline __attribute__((always_inline)) uint64_t
cursor_leb128(struct cursor *in, bool is_signed, const char *field)
{
    in->field_start = in->at;
    if (!cursor_ok(in))
        return 0;
    // Away from the end, the constant limit lets the compiler drop the check for each byte.
    return LIKELY(cursor_left(in) >= MAX_LEB128_BYTES)
               ? cursor_leb128_within(in, MAX_LEB128_BYTES, is_signed, field)
               : cursor_leb128_within(in, cursor_left(in), is_signed, field);
}

static inline uint64_t cursor_uleb128(struct cursor *in, const char *field)
{
    return cursor_leb128(in, false, field);
}

// In two's complement, so that differences can be added without signed overflow.
static inline uint64_t cursor_sleb128(struct cursor *in, const char *field)
{
    return cursor_leb128(in, true, field);
}

// A cursor over the next `count` bytes, which `in` skips.
struct cursor cursor_part(struct cursor *in, uint64_t count, const char *field);

// Fails if any byte is unread.
void cursor_expect_end(struct cursor *in);

// Inflates all that is left of a describing cursor, which must be one zlib stream of exactly `size`
// bytes. The caller frees the result; NULL on failure.
uint8_t *cursor_inflate(struct cursor *in, size_t size);
