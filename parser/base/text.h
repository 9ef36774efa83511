// Text from traces and users: borrowed spans, and the repair of bad UTF-8.
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#include <strings.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define REPLACEMENT_CHARACTER "\xef\xbf\xbd" // U+FFFD

// Borrowed bytes, not terminated.
struct span {
    const char *start;
    size_t length;
};

// Initialises a span in a static table. The literal may hold NULs.
// clang-format off
#define SPAN_LITERAL(text) {text, sizeof(text) - 1}
// clang-format on

static inline struct span span_of(const char *text)
{
    return (struct span){text, strlen(text)};
}

static inline bool span_equals(struct span span, const char *text)
{
    return span.length == strlen(text) && memcmp(span.start, text, span.length) == 0;
}

// Ignores the case of ASCII letters.
static inline bool span_equals_any_case(struct span span, const char *text)
{
    return span.length == strlen(text) && strncasecmp(span.start, text, span.length) == 0;
}

static inline bool text_starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static inline bool span_starts_with(struct span span, const char *prefix)
{
    return span.length >= strlen(prefix) && memcmp(span.start, prefix, strlen(prefix)) == 0;
}

static inline bool spans_equal(struct span a, struct span b)
{
    return a.length == b.length && memcmp(a.start, b.start, a.length) == 0;
}

static inline bool span_ends_with(struct span span, const char *suffix)
{
    size_t length = strlen(suffix);
    return span.length >= length && memcmp(span.start + span.length - length, suffix, length) == 0;
}

static inline bool span_contains(struct span span, const char *part)
{
    return memmem(span.start, span.length, part, strlen(part));
}

// The span without its first `count` bytes. It must be at least that long.
static inline struct span span_after(struct span span, size_t count)
{
    return (struct span){span.start + count, span.length - count};
}

static inline bool is_blank(char character)
{
    return character == ' ' || character == '\t' || character == '\r';
}

// Without the spaces, tabs and CRs at both ends.
static inline struct span span_trim(struct span span)
{
    while (span.length && is_blank(span.start[0]))
        span = span_after(span, 1);
    while (span.length && is_blank(span.start[span.length - 1]))
        span.length--;
    return span;
}

// Without a byte order mark, spaces and empty lines at its start.
static inline struct span span_skip_space(struct span text)
{
    if (span_starts_with(text, BYTE_ORDER_MARK))
        text = span_after(text, strlen(BYTE_ORDER_MARK));
    while (text.length && (is_blank(text.start[0]) || text.start[0] == '\n'))
        text = span_after(text, 1);
    return text;
}

bool text_ends_with(const char *text, const char *suffix);

// Appends a printf-style item to the text in the array `list`, after `separator` unless that text
// is empty. Whatever does not fit is cut off.
#define text_join(list, separator, ...) text_join_within(list, sizeof(list), separator, __VA_ARGS__)

void text_join_within(char *list, size_t capacity, const char *separator, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

// Returns the part of `rest` before the first `separator`, or all of it if there is none. Moves
// `rest` past the separator.
struct span span_split(struct span *rest, char separator);

// Reads the whole span as an unsigned number in base 10 or 16. False if it is anything else.
bool span_to_u64(struct span digits, unsigned base, uint64_t *value_out);

// Repair can grow text: one bad byte becomes three.
enum { TEXT_REPAIR_GROWTH = 3 };

// Writes `text` as valid UTF-8 without NULs: joins the surrogate pairs of modified UTF-8 and turns
// any other bad byte into U+FFFD, which it adds to `*bad_bytes`. Returns the length written.
size_t text_repair(struct span text, char *repaired_out, uint64_t *bad_bytes);

// Text that holds a NUL does not count as UTF-8.
bool text_is_utf8(struct span text);

// 3 for a bidirectional embedding, override or isolate (U+202A to U+202E, U+2066 to U+2069) at
// `text`, which would reorder all that follows it on its line. Otherwise 0.
static inline size_t text_bidi_control_length(const char *text)
{
    const uint8_t *bytes = (const uint8_t *)text;
    if (bytes[0] != 0xe2)
        return 0;
    const bool is_embedding = bytes[1] == 0x80 && bytes[2] >= 0xaa && bytes[2] <= 0xae;
    const bool is_isolate = bytes[1] == 0x81 && bytes[2] >= 0xa6 && bytes[2] <= 0xa9;
    return is_embedding || is_isolate ? 3 : 0;
}

// The length in bytes of the control character (C0, DEL, C1 or bidirectional) at `text`, or 0 if
// there is none.
static inline size_t text_control_length(const char *text)
{
    const uint8_t *bytes = (const uint8_t *)text;
    if (bytes[0] < 0x7f)
        return bytes[0] < 0x20;
    if (bytes[0] == 0x7f)
        return 1;
    return bytes[0] == 0xc2 && bytes[1] >= 0x80 && bytes[1] < 0xa0 ? 2
                                                                   : text_bidi_control_length(text);
}

// Replaces control characters and bad bytes with '?', in place.
void text_make_printable(char *text);
