// An event as it waits for the builder. Each one passes from one processor's cache to another's, so
// it is half the size of an event: it has no thread, and its times are gaps since the record
// before.
#pragma once
#include "parser/base/error.h"
#include "parser/base/numbers.h"
#include "parser/model/event.h"

#include <stddef.h>

enum {
    ACTION_BITS = 2,
    SHORT_GAP_BITS = 32 - ACTION_BITS,
    MAX_SHORT_GAP = (1 << SHORT_GAP_BITS) - 1
};

// A record with this action is no event. It holds the gaps of the next record, which are too long
// for that one.
#define ACTION_LONG_GAP ACTION_UNUSED

struct record {
    uint64_t method_id;
    uint32_t wall_gap; // In ticks.
    uint32_t cpu_gap_and_action;
};

// Both gaps are at most MAX_SHORT_GAP.
static inline struct record record_of(const struct event *event, uint64_t wall_gap,
                                      uint64_t cpu_gap)
{
    return (struct record){event->method_id, (uint32_t)wall_gap,
                           ((uint32_t)cpu_gap << ACTION_BITS) + event->action};
}

static inline enum action record_action(struct record record)
{
    return (enum action)(record.cpu_gap_and_action & ACTION_MASK);
}

// Readings of a thread's two clocks, or the gaps between two readings.
struct ticks {
    uint64_t wall;
    uint64_t cpu;
};

static inline struct ticks record_short_gaps(struct record record)
{
    return (struct ticks){record.wall_gap, record.cpu_gap_and_action >> ACTION_BITS};
}

// The wall gap takes the place of the method, and the CPU gap that of both short gaps.
static inline struct record record_of_long_gaps(struct ticks gaps)
{
    return (struct record){gaps.wall, (uint32_t)(gaps.cpu >> SHORT_GAP_BITS),
                           (uint32_t)gaps.cpu << ACTION_BITS | ACTION_LONG_GAP};
}

// The gaps before the event that starts at `*record`, which it moves to that event's own record.
static inline struct ticks record_take_gaps(const struct record **record)
{
    struct ticks gaps = record_short_gaps(**record);
    if (LIKELY(record_action(**record) != ACTION_LONG_GAP))
        return gaps;
    return (struct ticks){(*record)++->method_id, gaps.wall << SHORT_GAP_BITS | gaps.cpu};
}

#define error_impossible_time(err, thread_id)                                                      \
    error_set(err, ERROR_DAMAGED, "impossible_time",                                               \
              "The file is damaged: thread %u has a time more than two years after the start. "    \
              "Pull the file again with 'adb pull'.",                                              \
              thread_id)

// From 1 to BLOCK_STEPS records of one thread, in one allocation. The last one is an event. Threads
// are numbered as they first appear, but their first blocks may come in any order.
struct record_block {
    struct record_block *next; // For the lists of whoever owns it.
    uint32_t capacity;
    uint32_t count;
    uint32_t thread_number;
    uint32_t thread_id;
    // The times before its first gaps and at its last event. Neither ever falls, or wraps. A
    // thread's first event has gaps of zero.
    struct ticks start;
    struct ticks end;
    uint64_t blocks_before; // Of all threads, like the next.
    uint64_t records_before;
    _Alignas(sizeof(struct record)) struct record records[];
};
