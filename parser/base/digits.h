// Decimal digits written straight into a buffer. Inline, since exports write millions of numbers.
#pragma once
#include <stdint.h>
#include <string.h>

// Each function may write to this many bytes, and returns the end of those that count.
enum { MAX_NUMBER_BYTES = 32 };

// The length of what put_u64() writes.
static inline unsigned count_digits(uint64_t value)
{
    unsigned count = 1;
    for (; value >= 10000; value /= 10000)
        count += 4;
    return count + (value >= 10) + (value >= 100) + (value >= 1000);
}

// The last `count` digits of `value`, two at a time.
static inline char *put_digits(char *to, uint64_t value, unsigned count)
{
    static const char pairs[] = "00010203040506070809101112131415161718192021222324"
                                "25262728293031323334353637383940414243444546474849"
                                "50515253545556575859606162636465666768697071727374"
                                "75767778798081828384858687888990919293949596979899";
    unsigned left = count;
    for (; left >= 2; value /= 100) {
        left -= 2;
        memcpy(to + left, pairs + value % 100 * 2, 2);
    }
    if (left)
        *to = (char)('0' + value % 10);
    return to + count;
}

static inline char *put_u64(char *to, uint64_t value)
{
    return put_digits(to, value, count_digits(value));
}

// value / 10^decimals exactly, without trailing zeros. `decimals` is at most 19.
static inline char *put_decimal(char *to, uint64_t value, unsigned decimals)
{
    uint64_t unit = 1;
    for (unsigned i = 0; i < decimals; i++)
        unit *= 10;
    to = put_u64(to, value / unit);
    uint64_t fraction = value % unit;
    if (!fraction)
        return to;
    *to = '.';
    if (decimals > 3 && fraction % 1000 == 0)
        to = put_digits(to + 1, fraction / 1000, decimals - 3);
    else
        to = put_digits(to + 1, fraction, decimals);
    while (to[-1] == '0')
        to--;
    return to;
}
