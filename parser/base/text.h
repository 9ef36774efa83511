// Text from traces and users: borrowed spans, and the repair of bad UTF-8.
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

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

static inline bool text_starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static inline bool span_starts_with(struct span span, const char *prefix)
{
    return span.length >= strlen(prefix) && memcmp(span.start, prefix, strlen(prefix)) == 0;
}

// What follows the first `count` bytes, which it must have.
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

bool text_ends_with(const char *text, const char *suffix);

// Returns what stands before the first `separator` (or all of it) and leaves what follows in
// `rest`.
struct span span_split(struct span *rest, char separator);

// Reads the whole span as an unsigned number in base 10 or 16. False if it is anything else.
bool span_to_u64(struct span digits, unsigned base, uint64_t *value_out);

// Repair can grow text: one bad byte becomes three.
enum { TEXT_REPAIR_GROWTH = 3 };

// Writes `text` as valid UTF-8 without NULs: joins the surrogate pairs of modified UTF-8 and turns
// any other bad byte into U+FFFD, which it adds to `*bad_bytes`. Returns the length written.
size_t text_repair(struct span text, char *repaired_out, uint64_t *bad_bytes);

bool text_is_utf8(struct span text);

// The length in bytes of the control character (C0, DEL or C1) at `text`, or 0 if there is none.
size_t text_control_length(const char *text);

// Replaces control characters and bad bytes with '?', in place.
void text_make_printable(char *text);
