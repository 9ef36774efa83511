// Decimal digits written straight into a buffer. Inline, since exports write millions of numbers.
#pragma once
#include "parser/base/numbers.h"

// Each put function needs a buffer of this size, and returns the end of the number that it wrote.
enum { MAX_NUMBER_BYTES = 32 };

// The length of what put_u64() writes.
static inline unsigned count_digits(uint64_t value)
{
    unsigned count = 1;
    for (; value >= 10000; value /= 10000)
        count += 4;
    return count + (value >= 10) + (value >= 100) + (value >= 1000);
}

enum { DIGITS_PER_WORD = 8, WORD_UNIT = 100000000 };
#define ZERO_CHARACTERS UINT64_C(0x3030303030303030)

// The four digits of each number below GROUP_UNIT, one in each byte, the first in the lowest.
enum { GROUP_UNIT = 10000 };
extern const uint32_t digit_groups[GROUP_UNIT];

// The eight digits of a value below WORD_UNIT, in the same way. A loop over the digits would branch
// on the number's length, which no processor predicts.
static inline uint64_t spread_digits(uint64_t value)
{
    uint32_t high = (uint32_t)value / GROUP_UNIT;
    return digit_groups[high] | (uint64_t)digit_groups[(uint32_t)value - high * GROUP_UNIT] << 32;
}

// Writes the last `count` digits of `value`, one at a time.
static inline char *put_digits(char *to, uint64_t value, unsigned count)
{
    for (unsigned i = count; i--; value /= 10)
        to[i] = (char)('0' + value % 10);
    return to + count;
}

static inline char *put_short_u64(char *to, uint64_t value)
{
    uint64_t digits = spread_digits(value);
    unsigned zeros = (unsigned)__builtin_ctzll(digits | UINT64_C(1) << 56) / 8;
    store_u64((uint8_t *)to, (digits | ZERO_CHARACTERS) >> 8 * zeros);
    return to + DIGITS_PER_WORD - zeros;
}

static inline __attribute__((always_inline)) char *put_u64(char *to, uint64_t value)
{
    if (LIKELY(value < WORD_UNIT))
        return put_short_u64(to, value);
    uint64_t high = value / WORD_UNIT;
    to = high < WORD_UNIT ? put_short_u64(to, high) : put_digits(to, high, count_digits(high));
    store_u64((uint8_t *)to, spread_digits(value % WORD_UNIT) | ZERO_CHARACTERS);
    return to + DIGITS_PER_WORD;
}

// Writes value / 10^decimals exactly, without trailing zeros. `decimals` is at most 19.
static inline __attribute__((always_inline)) char *put_decimal(char *to, uint64_t value,
                                                               unsigned decimals)
{
    uint64_t unit = 1;
    for (unsigned i = 0; i < decimals; i++)
        unit *= 10;
    to = put_u64(to, value / unit);
    uint64_t fraction = value % unit;
    if (!fraction)
        return to;
    *to++ = '.';
    if (decimals <= DIGITS_PER_WORD) {
        uint64_t digits = spread_digits(fraction) >> 8 * (DIGITS_PER_WORD - decimals);
        store_u64((uint8_t *)to, digits | ZERO_CHARACTERS);
        return to + DIGITS_PER_WORD - __builtin_clzll(digits) / 8;
    }
    for (to = put_digits(to, fraction, decimals); to[-1] == '0';)
        to--;
    return to;
}

// Seven bits to a byte, as LEB128 and protobuf have it. It takes up to ten bytes.
static inline char *put_varint(char *to, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        *to++ = (char)(value | 0x80);
    *to++ = (char)value;
    return to;
}
