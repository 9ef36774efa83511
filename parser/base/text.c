#include "parser/base/text.h"

#include "parser/base/numbers.h"

enum { SURROGATE_PAIR_BYTES = 6 };

bool text_ends_with(const char *text, const char *suffix)
{
    size_t length = strlen(text);
    size_t suffix_length = strlen(suffix);
    return length >= suffix_length && strcmp(text + length - suffix_length, suffix) == 0;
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

static bool is_continuation(uint8_t byte)
{
    return (byte & 0xc0) == 0x80;
}

// The length of the well-formed character at `bytes`, or 0. NUL does not count as one.
static size_t character_length(const uint8_t *bytes, size_t left)
{
    uint8_t lead = bytes[0];
    if (lead < 0x80)
        return lead != 0;
    size_t length = lead < 0xc2 ? 0 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : lead < 0xf5 ? 4 : 0;
    if (!length || length > left)
        return 0;
    for (size_t i = 1; i < length; i++)
        if (!is_continuation(bytes[i]))
            return 0;
    bool overlong = (lead == 0xe0 && bytes[1] < 0xa0) || (lead == 0xf0 && bytes[1] < 0x90);
    bool excluded = (lead == 0xed && bytes[1] >= 0xa0) || (lead == 0xf4 && bytes[1] >= 0x90);
    return overlong || excluded ? 0 : length;
}

static bool is_surrogate_pair(const uint8_t *bytes, size_t left)
{
    return left >= SURROGATE_PAIR_BYTES && bytes[0] == 0xed && (bytes[1] & 0xf0) == 0xa0 &&
           is_continuation(bytes[2]) && bytes[3] == 0xed && (bytes[4] & 0xf0) == 0xb0 &&
           is_continuation(bytes[5]);
}

static char *join_surrogate_pair(const uint8_t *pair, char *out)
{
    uint32_t high = (pair[1] & 0x0fU) << 6 | (pair[2] & 0x3fU);
    uint32_t low = (pair[4] & 0x0fU) << 6 | (pair[5] & 0x3fU);
    uint32_t point = 0x10000 + (high << 10 | low);
    *out++ = (char)(0xf0 | point >> 18);
    for (int shift = 12; shift >= 0; shift -= 6)
        *out++ = (char)(0x80 | (point >> shift & 0x3f));
    return out;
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
        size_t length = character_length(in, (size_t)(end - in));
        if (length) {
            while (length--)
                *out++ = (char)*in++;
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
    const uint8_t *bytes = (const uint8_t *)text.start;
    for (size_t at = 0; at < text.length;) {
        size_t length = character_length(bytes + at, text.length - at);
        if (!length)
            return false;
        at += length;
    }
    return true;
}

size_t text_control_length(const char *text)
{
    const uint8_t *bytes = (const uint8_t *)text;
    if (bytes[0] < 0x20 || bytes[0] == 0x7f)
        return 1;
    return bytes[0] == 0xc2 && bytes[1] >= 0x80 && bytes[1] < 0xa0 ? 2 : 0;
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
