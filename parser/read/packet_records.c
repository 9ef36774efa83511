#include "parser/read/packet_records.h"

#include "parser/base/units.h"

enum { MAX_LEB_BITS = 70 };

struct leb_cursor {
    const uint8_t *at;
    bool overlong;
};

// Also gives the number of bits read.
static inline uint64_t take_leb(struct leb_cursor *cursor, unsigned *bits_out)
{
    uint64_t value = 0;
    unsigned bits = 0;
    uint8_t byte;
    do {
        byte = *cursor->at++;
        value |= (uint64_t)(byte & 0x7f) << bits;
        bits += 7;
    } while (byte & 0x80 && bits < MAX_LEB_BITS);
    cursor->overlong |= byte >> 7;
    *bits_out = bits;
    return value;
}

static inline uint64_t take_unsigned(struct leb_cursor *cursor)
{
    unsigned bits;
    return take_leb(cursor, &bits);
}

// In two's complement, to be added modulo 2^64.
static inline uint64_t take_signed(struct leb_cursor *cursor)
{
    unsigned bits;
    uint64_t value = take_leb(cursor, &bits);
    uint64_t sign = bits < 64 ? UINT64_C(1) << (bits - 1) : 0;
    return (value ^ sign) - sign;
}

// A sum that went below zero is a time before the start.
static inline uint64_t at_least_zero(uint64_t time)
{
    return time > INT64_MAX ? 0 : time;
}

static inline struct event take_android16(const struct packet_dialect *dialect,
                                          struct packet_sums *sums, struct leb_cursor *cursor)
{
    sums->word += take_signed(cursor);
    sums->wall += take_unsigned(cursor);
    if (dialect->has_both_clocks)
        sums->cpu += take_unsigned(cursor);
    return (struct event){.wall = at_least_zero(sums->wall),
                          .cpu = at_least_zero(sums->cpu),
                          .method_id = sums->word & ~(uint64_t)ACTION_MASK,
                          .action = sums->word & ACTION_MASK};
}

static inline uint64_t ticks_to_ns(const struct packet_dialect *dialect, uint64_t ticks)
{
    // At this rate the "ticks" are CPU nanoseconds already.
    if (dialect->ticks_per_second == 1)
        return ticks;
    ticks = excess_u64(ticks, dialect->first_tick);
    if (LIKELY(ticks <= UINT64_MAX / NS_PER_SECOND))
        return ticks * NS_PER_SECOND / dialect->ticks_per_second;
    unsigned __int128 ns = (unsigned __int128)ticks * NS_PER_SECOND / dialect->ticks_per_second;
    return ns > UINT64_MAX ? UINT64_MAX : (uint64_t)ns;
}

static inline struct event take_android17(const struct packet_dialect *dialect,
                                          struct packet_sums *sums, struct leb_cursor *cursor)
{
    sums->word += take_signed(cursor);
    if (dialect->has_both_clocks)
        sums->cpu += take_unsigned(cursor);
    uint32_t action = sums->word & ACTION_MASK;
    if (action == ACTION_ENTER)
        sums->method_id += take_signed(cursor);
    return (struct event){.wall = ticks_to_ns(dialect, sums->word >> 2),
                          .cpu = at_least_zero(sums->cpu),
                          .method_id = action == ACTION_ENTER ? sums->method_id : UNNAMED_METHOD,
                          .action = action};
}

long decode_packet_records(const struct packet_dialect *dialect, struct packet_sums *sums,
                           uint32_t thread_id, const uint8_t **at, const uint8_t *stop, size_t max,
                           struct event *events_out)
{
    // Local copies, which the compiler can keep in registers while events are stored.
    const struct packet_dialect local_dialect = *dialect;
    struct packet_sums local_sums = *sums;
    struct leb_cursor cursor = {.at = *at};
    size_t count = 0;
    for (; count < max && cursor.at < stop; count++) {
        events_out[count] = local_dialect.ticks_per_second
                                ? take_android17(&local_dialect, &local_sums, &cursor)
                                : take_android16(&local_dialect, &local_sums, &cursor);
        events_out[count].thread_id = thread_id;
    }
    *sums = local_sums;
    *at = cursor.at;
    return cursor.overlong ? -1 : (long)count;
}
