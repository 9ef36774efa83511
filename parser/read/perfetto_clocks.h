// Converts the times of a Perfetto trace to BOOTTIME, by the snapshots that tie its clocks
// together.
#pragma once
#include "parser/base/memory.h"
#include "parser/read/protobuf.h"

enum {
    PERFETTO_KERNEL_CLOCK = 0, // Not one of Perfetto's ids: ftrace's own clock.
    PERFETTO_MONOTONIC_RAW = 5,
    PERFETTO_BOOTTIME = 6,
    FIRST_SEQUENCE_CLOCK = 64,
    FIRST_CUSTOM_CLOCK = 128,
};

struct clock_time {
    uint32_t clock;
    uint64_t time_ns;
};

// A clock that belongs to one sequence of packets.
struct sequence_clock {
    uint32_t id;
    uint32_t base; // The common clock that it is tied to.
    uint64_t offset_ns;
    uint64_t unit_ns;
    uint64_t now_ns;
    bool is_incremental;
};

typedef ARRAY(struct sequence_clock) sequence_clock_list;

// All zeros is an empty one. Free `snapshots.items` when done.
struct perfetto_clocks {
    ARRAY(struct clock_snapshot) snapshots;
    bool is_complete;
    uint64_t latest_offsets_ns[FIRST_SEQUENCE_CLOCK];
};

// Notes that the clock read `reading` at `boot_ns`. It has no effect once the clocks are complete.
MUST_CHECK bool clocks_add(struct perfetto_clocks *clocks, struct clock_time reading,
                           uint64_t boot_ns, struct error *err);

MUST_CHECK bool clocks_read_snapshot(struct perfetto_clocks *clocks, sequence_clock_list *own,
                                     struct span snapshot, struct error *err);

// Call this after the first pass. Until then, times are converted by the latest snapshot.
void clocks_complete(struct perfetto_clocks *clocks);

uint64_t clocks_convert(const struct perfetto_clocks *clocks, struct clock_time time);

static inline uint64_t clocks_boot_ns(const struct perfetto_clocks *clocks, struct clock_time time)
{
    return time.clock == PERFETTO_BOOTTIME ? time.time_ns : clocks_convert(clocks, time);
}

// Gives a packet's time on a common clock. Call it once for each packet that has a time, since an
// incremental clock adds them up.
struct clock_time sequence_clocks_advance(sequence_clock_list *own, struct clock_time time);
