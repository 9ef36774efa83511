#include "parser/base/units.h"

#include "parser/base/memory.h"
#include "parser/base/text.h"

#include <inttypes.h>
#include <stdio.h>
#include <strings.h>

#define DIGITS "0123456789"

struct unit {
    const char *name;
    uint64_t factor;
};

static const struct unit duration_units[] = {
    {"ns", 1},
    {"us", NS_PER_US},
    {"µs", NS_PER_US},
    {"ms", NS_PER_MS},
    {"s", NS_PER_SECOND},
    {"m", 60 * NS_PER_SECOND},
    {"min", 60 * NS_PER_SECOND},
    {"h", 3600 * NS_PER_SECOND},
    {"d", 86400 * NS_PER_SECOND},
};

// A decimal number as `digits` / `divisor`, which keeps "0.1s" exact.
struct decimal {
    unsigned __int128 digits;
    uint64_t divisor;
};

// Returns what follows the number and any spaces, or NULL if `text` starts with no number.
static const char *parse_decimal(const char *text, struct decimal *number_out)
{
    enum { MAX_DIGITS = 19 };
    size_t whole = strspn(text, DIGITS);
    size_t fraction = text[whole] == '.' ? strspn(text + whole + 1, DIGITS) : 0;
    if (whole + fraction == 0 || whole + fraction > MAX_DIGITS)
        return NULL;
    const char *end = text + whole + (fraction ? fraction + 1 : 0);
    *number_out = (struct decimal){.divisor = 1};
    for (; text < end; text++)
        if (*text != '.')
            number_out->digits = number_out->digits * 10 + (unsigned)(*text - '0');
    while (fraction--)
        number_out->divisor *= 10;
    return end + strspn(end, " ");
}

static bool multiply(struct decimal number, uint64_t factor, uint64_t *product_out)
{
    unsigned __int128 product = number.digits * factor / number.divisor;
    if (product > INT64_MAX)
        return false;
    *product_out = (uint64_t)product;
    return true;
}

bool parse_real(const char *text, const char *suffix, double *number_out)
{
    struct decimal number;
    const char *rest = parse_decimal(text, &number);
    if (!rest || (*rest && strcmp(rest, suffix) != 0))
        return false;
    *number_out = (double)number.digits / (double)number.divisor;
    return true;
}

bool parse_duration(const char *text, uint64_t *ns_out)
{
    struct decimal number;
    const char *unit = parse_decimal(text, &number);
    if (!unit)
        return false;
    for (size_t i = 0; i < COUNT_OF(duration_units); i++)
        if (strcmp(unit, duration_units[i].name) == 0)
            return multiply(number, duration_units[i].factor, ns_out);
    return !*unit && !number.digits && multiply(number, 0, ns_out);
}

bool parse_size(const char *text, uint64_t *bytes_out)
{
    static const char prefixes[] = "kmgt";
    struct decimal number;
    const char *unit = parse_decimal(text, &number);
    if (!unit)
        return false;
    const char *prefix = *unit ? strchr(prefixes, *unit | 0x20) : NULL;
    unit += prefix != NULL;
    if (*unit && strcasecmp(unit, "B") != 0 && !(prefix && strcasecmp(unit, "iB") == 0))
        return false;
    return multiply(number, prefix ? UINT64_C(1024) << 10 * (prefix - prefixes) : 1, bytes_out);
}

struct short_text format_duration(uint64_t ns)
{
    struct short_text out;
    double value = (double)ns;
    // Each bound is where rounding would print 1000.0 of the smaller unit.
    if (ns == 0)
        (void)snprintf(out.text, sizeof out.text, "0 ms");
    else if (ns < NS_PER_US)
        (void)snprintf(out.text, sizeof out.text, "%" PRIu64 " ns", ns);
    else if (ns < 999950)
        (void)snprintf(out.text, sizeof out.text, "%.*f µs", ns % NS_PER_US != 0, value / 1e3);
    else if (ns < 999950000)
        (void)snprintf(out.text, sizeof out.text, "%.*f ms", ns < 9995000 ? 2 : 1, value / 1e6);
    else
        (void)snprintf(out.text, sizeof out.text, "%.2f s", value / 1e9);
    return out;
}

struct short_text format_size(uint64_t bytes)
{
    static const char *const names[] = {"bytes", "KiB", "MiB", "GiB", "TiB"};
    size_t unit = 0;
    while (unit + 1 < COUNT_OF(names) && bytes >> 10 * (unit + 1))
        unit++;
    uint64_t factor = UINT64_C(1) << 10 * unit;
    struct short_text out;
    (void)snprintf(out.text, sizeof out.text, "%.*f %s", bytes % factor != 0,
                   (double)bytes / (double)factor, names[unit]);
    return out;
}

struct short_text format_count(uint64_t count)
{
    char digits[24];
    int length = snprintf(digits, sizeof digits, "%" PRIu64, count);
    struct short_text out = {{0}};
    char *at = out.text;
    for (int i = 0; i < length; i++) {
        if (i && (length - i) % 3 == 0)
            *at++ = ',';
        *at++ = digits[i];
    }
    return out;
}
