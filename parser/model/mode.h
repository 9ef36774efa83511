// Detects whether a trace is sampled or instrumented. No field of the file says which.
//
// ART's sampler compares each stack with the last and writes exits, then enters, all with one time.
// So most records of a sampled trace share their time, and it never has an exception unwind, an
// exit on an empty stack or a call of zero length.
#pragma once
#include "parser/model/kinds.h"
#include "parser/model/record.h"
#include "parser/model/step.h"

#include <stdbool.h>
#include <stddef.h>

// A sampler suspends every thread in each round, so it cannot sample more often than this.
enum { FASTEST_SAMPLER_NS = 40000 };

// Gaps are counted in buckets whose width is 1/32 of a power of two.
enum { GAP_BUCKET_BITS = 5, GAP_BUCKETS = 64 << GAP_BUCKET_BITS };

// A zeroed one is ready for use.
struct mode_signs {
    // What a sampler never writes.
    uint64_t unwinds;
    uint64_t exits_on_empty_stack;
    uint64_t instant_calls; // An enter and then an exit at the same time.

    // These count the examined records, leaving out each thread's first.
    uint64_t examined_records;
    uint64_t same_time_records;
    uint64_t gap_count;
    struct gap_bucket {
        uint64_t count;
        uint64_t sum; // In ticks.
    } gaps[GAP_BUCKETS];

    bool has_sampler_thread;
};

struct mode_verdict {
    enum trace_mode mode;
    uint64_t interval_ns; // 0 unless sampled.
    char evidence[240];
};

// Once enough records have been examined, a few of the later blocks will do.
static inline bool mode_examines_block(uint64_t blocks_before, uint64_t records_before)
{
    enum { ENOUGH_RECORDS = 1 << 19, BLOCK_STRIDE = 16 };
    return records_before < ENOUGH_RECORDS || blocks_before % BLOCK_STRIDE == 0;
}

// Examines `count` events, which start at `record` and lead to `steps[1]` and on. `steps[0]` is the
// stack before them, and `began_with_enter` tells whether an enter led to it.
void mode_signs_add(struct mode_signs *signs, const struct record *record,
                    const struct stack_step *steps, size_t count, bool began_with_enter);

bool is_sampler_thread_name(const char *name);

struct mode_verdict mode_detect(const struct mode_signs *signs, uint32_t tick_ns, bool has_wall);

// For a format that holds samples, timed in nanoseconds. An interval of 0 is estimated.
struct mode_verdict mode_of_stack_samples(const struct mode_signs *signs, uint64_t interval_ns);
