#include "parser/read/packet_records.h"

#include "parser/base/units.h"

// A sum that went below zero is a time before the start.
static inline uint64_t at_least_zero(uint64_t time)
{
    return time > INT64_MAX ? 0 : time;
}

static inline struct event take_android16(const struct packet_dialect *dialect,
                                          struct packet_sums *sums, struct cursor *in)
{
    sums->word += cursor_sleb128(in, "a method and action");
    sums->wall += cursor_uleb128(in, "a time");
    if (dialect->has_both_clocks)
        sums->cpu += cursor_uleb128(in, "a CPU time");
    return (struct event){.wall = at_least_zero(sums->wall),
                          .cpu = at_least_zero(sums->cpu),
                          .method_id = sums->word & ~(uint64_t)ACTION_MASK,
                          .action = sums->word & ACTION_MASK};
}

static inline uint64_t ticks_to_ns(const struct packet_dialect *dialect, uint64_t ticks)
{
    if (dialect->ticks_per_second == UNSCALED_TICKS)
        return ticks;
    ticks = saturating_sub(ticks, dialect->first_tick);
    if (LIKELY(ticks <= UINT64_MAX / NS_PER_SECOND))
        return ticks * NS_PER_SECOND / dialect->ticks_per_second;
    unsigned __int128 ns = (unsigned __int128)ticks * NS_PER_SECOND / dialect->ticks_per_second;
    return ns > UINT64_MAX ? UINT64_MAX : (uint64_t)ns;
}

static inline struct event take_android17(const struct packet_dialect *dialect,
                                          struct packet_sums *sums, struct cursor *in)
{
    sums->word += cursor_sleb128(in, "a time and action");
    if (dialect->has_both_clocks)
        sums->cpu += cursor_uleb128(in, "a CPU time");
    uint32_t action = sums->word & ACTION_MASK;
    if (action == ACTION_ENTER)
        sums->method_id += cursor_sleb128(in, "a method");
    return (struct event){.wall = ticks_to_ns(dialect, sums->word >> 2),
                          .cpu = at_least_zero(sums->cpu),
                          .method_id = action == ACTION_ENTER ? sums->method_id : UNNAMED_METHOD,
                          .action = action};
}

size_t packet_records_decode(const struct packet_dialect *dialect, struct packet_sums *sums,
                             uint32_t thread_id, struct cursor *in, size_t spare_bytes, size_t max,
                             struct event *events_out)
{
    // Local copies, which the compiler can keep in registers while events are stored.
    const struct packet_dialect local_dialect = *dialect;
    struct packet_sums local_sums = *sums;
    struct cursor local = cursor_over(in->at, cursor_left(in));
    size_t count = 0;
    for (; count < max && cursor_left(&local) > spare_bytes; count++) {
        events_out[count] = local_dialect.ticks_per_second
                                ? take_android17(&local_dialect, &local_sums, &local)
                                : take_android16(&local_dialect, &local_sums, &local);
        events_out[count].thread_id = thread_id;
        if (!cursor_ok(&local))
            break;
    }
    for (size_t i = 0; dialect->kept_times != KEEP_ALL_TIMES && i < count; i++) {
        events_out[i].wall = dialect->kept_times == KEEP_CPU_TIMES ? events_out[i].cpu : 0;
        events_out[i].cpu = 0;
    }
    *sums = local_sums;
    *in = local;
    return count;
}
