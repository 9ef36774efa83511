#include "parser/read/perfetto_clocks.h"

#include "parser/base/search.h"
#include "parser/model/limits.h"

enum { SNAPSHOT_CLOCK = 1 };
enum { READING_ID = 1, READING_VALUE = 2, READING_IS_INCREMENTAL = 3, READING_UNIT = 4 };

enum { MAX_SNAPSHOTS = 4000000 };

struct clock_snapshot {
    struct clock_time reading;
    uint64_t boot_ns;
};

bool clocks_add(struct perfetto_clocks *clocks, struct clock_time reading, uint64_t boot_ns,
                struct error *err)
{
    if (clocks->is_complete)
        return true;
    if (reading.clock < FIRST_SEQUENCE_CLOCK)
        clocks->latest_offsets_ns[reading.clock] = boot_ns - reading.time_ns;
    return limit_check_count(clocks->snapshots.count + 1, MAX_SNAPSHOTS, "clock readings", err) &&
           array_push(&clocks->snapshots, err, (struct clock_snapshot){reading, boot_ns});
}

static struct sequence_clock read_clock(struct span reading)
{
    uint64_t unit_ns = max_u64(field_value(reading, READING_UNIT), 1);
    return (struct sequence_clock){
        .id = (uint32_t)field_value(reading, READING_ID),
        .unit_ns = unit_ns,
        .now_ns = field_value(reading, READING_VALUE) * unit_ns,
        .is_incremental = field_value(reading, READING_IS_INCREMENTAL),
    };
}

static struct sequence_clock *find_own(sequence_clock_list *own, uint32_t id)
{
    for (size_t i = 0; i < own->count; i++)
        if (own->items[i].id == id)
            return &own->items[i];
    return NULL;
}

bool clocks_read_snapshot(struct perfetto_clocks *clocks, sequence_clock_list *own,
                          struct span snapshot, struct error *err)
{
    struct sequence_clock base = {.id = UINT32_MAX};
    struct cursor in = fields_of(snapshot);
    for (struct span reading; field_next_of(&in, SNAPSHOT_CLOCK, &reading);) {
        struct sequence_clock clock = read_clock(reading);
        if (clock.id == PERFETTO_BOOTTIME || (base.id != PERFETTO_BOOTTIME && clock.id < base.id))
            base = clock;
    }
    in = fields_of(snapshot);
    for (struct span reading; field_next_of(&in, SNAPSHOT_CLOCK, &reading);) {
        struct sequence_clock clock = read_clock(reading);
        clock.base = base.id;
        clock.offset_ns = base.now_ns - clock.now_ns;
        struct sequence_clock *known = find_own(own, clock.id);
        bool is_own = clock.id >= FIRST_SEQUENCE_CLOCK && clock.id < FIRST_CUSTOM_CLOCK;
        if (known)
            *known = clock;
        else if (is_own ? !array_push(own, err, clock)
                        : base.id == PERFETTO_BOOTTIME && clock.id != base.id &&
                              !clocks_add(clocks, (struct clock_time){clock.id, clock.now_ns},
                                          base.now_ns, err))
            return false;
    }
    return true;
}

static int compare_times(struct clock_time a, struct clock_time b)
{
    return a.clock != b.clock ? compare_u64(a.clock, b.clock) : compare_u64(a.time_ns, b.time_ns);
}

static int compare_snapshots(const void *a, const void *b)
{
    return compare_times(((const struct clock_snapshot *)a)->reading,
                         ((const struct clock_snapshot *)b)->reading);
}

void clocks_complete(struct perfetto_clocks *clocks)
{
    array_sort(&clocks->snapshots, compare_snapshots);
    clocks->is_complete = true;
}

// By the clock's last snapshot that is not after the time, or else its first.
uint64_t clocks_convert(const struct perfetto_clocks *clocks, struct clock_time time)
{
    if (!clocks->is_complete)
        return time.time_ns +
               (time.clock < FIRST_SEQUENCE_CLOCK ? clocks->latest_offsets_ns[time.clock] : 0);
    const struct clock_snapshot *all = clocks->snapshots.items;
    size_t at = FIRST_WHERE(i, clocks->snapshots.count, compare_times(all[i].reading, time) > 0);
    at -= at && all[at - 1].reading.clock == time.clock;
    if (at == clocks->snapshots.count || all[at].reading.clock != time.clock)
        return time.time_ns;
    return time.time_ns - all[at].reading.time_ns + all[at].boot_ns;
}

struct clock_time sequence_clocks_advance(sequence_clock_list *own, struct clock_time time)
{
    struct sequence_clock *clock = find_own(own, time.clock);
    if (!clock)
        return time;
    clock->now_ns = time.time_ns * clock->unit_ns + (clock->is_incremental ? clock->now_ns : 0);
    return (struct clock_time){clock->base, clock->now_ns + clock->offset_ns};
}
