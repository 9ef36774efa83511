#include "parser/base/text.h"

#include "parser/base/numbers.h"

#include <stdarg.h>
#include <stdio.h>
#include <unistr.h>

enum { SURROGATE_PAIR_BYTES = 6 };

bool text_ends_with(const char *text, const char *suffix)
{
    return span_ends_with(span_of(text), suffix);
}

void text_join_within(char *list, size_t capacity, const char *separator, const char *format, ...)
{
    size_t used = strlen(list);
    (void)snprintf(list + used, capacity - used, "%s", used ? separator : "");
    used = strlen(list);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(list + used, capacity - used, format, arguments);
    va_end(arguments);
}

struct span span_split(struct span *rest, char separator)
{
    const char *found = memchr(rest->start, separator, rest->length);
    struct span head = {rest->start, found ? (size_t)(found - rest->start) : rest->length};
    size_t taken = head.length + (found != NULL);
    rest->start += taken;
    rest->length -= taken;
    return head;
}

static unsigned digit_value(char digit)
{
    if (digit >= '0' && digit <= '9')
        return (unsigned)(digit - '0');
    int letter = digit | 0x20;
    return letter >= 'a' && letter <= 'f' ? (unsigned)(letter - 'a' + 10) : 16;
}

bool span_to_u64(struct span digits, unsigned base, uint64_t *value_out)
{
    uint64_t value = 0;
    for (size_t i = 0; i < digits.length; i++) {
        unsigned digit = digit_value(digits.start[i]);
        if (digit >= base || __builtin_mul_overflow(value, base, &value) ||
            __builtin_add_overflow(value, digit, &value))
            return false;
    }
    if (digits.length)
        *value_out = value;
    return digits.length > 0;
}

// The length of the well-formed character at `bytes`, or 0. NUL does not count as one.
static size_t character_length(const uint8_t *bytes, size_t left)
{
    int length = u8_mblen(bytes, left);
    return length > 0 ? (size_t)length : 0;
}

// Modified UTF-8, which DEX files use, writes a character above U+FFFF as two UTF-16 surrogates of
// three bytes each.
static bool is_surrogate_pair(const uint8_t *bytes, size_t left)
{
    return left >= SURROGATE_PAIR_BYTES && bytes[0] == 0xed && (bytes[1] & 0xf0) == 0xa0 &&
           (bytes[2] & 0xc0) == 0x80 && bytes[3] == 0xed && (bytes[4] & 0xf0) == 0xb0 &&
           (bytes[5] & 0xc0) == 0x80;
}

static char *join_surrogate_pair(const uint8_t *pair, char *out)
{
    uint32_t high = (pair[1] & 0x0fU) << 6 | (pair[2] & 0x3fU);
    uint32_t low = (pair[4] & 0x0fU) << 6 | (pair[5] & 0x3fU);
    return out + u8_uctomb((uint8_t *)out, 0x10000 + (high << 10 | low), SURROGATE_PAIR_BYTES);
}

// Whether the eight bytes are all ASCII, and none is NUL.
static bool is_plain_ascii(uint64_t bytes)
{
    return !((bytes | (bytes - UINT64_C(0x0101010101010101))) & UINT64_C(0x8080808080808080));
}

size_t text_repair(struct span text, char *repaired_out, uint64_t *bad_bytes)
{
    const uint8_t *in = (const uint8_t *)text.start;
    const uint8_t *end = in + text.length;
    char *out = repaired_out;
    while (in < end) {
        if (end - in >= 8 && is_plain_ascii(load_u64(in))) {
            out = mempcpy(out, in, 8);
            in += 8;
            continue;
        }
        if (*in && *in < 0x80) {
            *out++ = (char)*in++;
            continue;
        }
        size_t length = character_length(in, (size_t)(end - in));
        if (length) {
            out = mempcpy(out, in, length);
            in += length;
        } else if (is_surrogate_pair(in, (size_t)(end - in))) {
            out = join_surrogate_pair(in, out);
            in += SURROGATE_PAIR_BYTES;
        } else {
            out = mempcpy(out, REPLACEMENT_CHARACTER, TEXT_REPAIR_GROWTH);
            ++*bad_bytes;
            in++;
        }
    }
    return (size_t)(out - repaired_out);
}

bool text_is_utf8(struct span text)
{
    return !text.length || (!u8_check((const uint8_t *)text.start, text.length) &&
                            !memchr(text.start, '\0', text.length));
}

void text_make_printable(char *text)
{
    for (const char *end = text + strlen(text); text < end;) {
        size_t length = character_length((const uint8_t *)text, (size_t)(end - text));
        if (!length || text_control_length(text))
            *text++ = '?';
        else
            text += length;
    }
}
