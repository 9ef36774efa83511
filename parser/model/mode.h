// Tells a sampled trace from an instrumented one, which no field of the file does.
//
// ART's sampler compares each stack with the last and writes exits, then enters, all with one time.
// So most records of a sampled trace share their time, and some things never happen in one.
#pragma once
#include "parser/model/kinds.h"
#include "parser/model/step.h"

#include <stdbool.h>
#include <stddef.h>

// Gaps are counted in buckets whose width is 1/32 of a power of two.
enum { GAP_BUCKET_BITS = 5, GAP_BUCKETS = 64 << GAP_BUCKET_BITS };

// A zeroed one is ready for use.
struct mode_signs {
    // What a sampler never writes.
    uint64_t unwinds;
    uint64_t exits_on_empty_stack;
    uint64_t instant_calls; // An enter and then an exit at the same time.

    // Of the records that were looked at and follow another on their thread.
    uint64_t followers;
    uint64_t same_time_followers;
    uint64_t gap_count;
    struct gap_bucket {
        uint64_t count;
        uint64_t sum; // In ticks.
    } gaps[GAP_BUCKETS];

    uint64_t later_blocks; // Those that came after enough followers.
    bool has_sampler_thread;
};

struct mode_verdict {
    enum trace_mode mode;
    uint64_t interval_ns; // 0 unless sampled.
    char evidence[240];
};

// Looks at `steps[0]` to `steps[count]`, the first of which was looked at before or is the thread's
// first record. `began_with_enter` tells whether that record is an enter.
void mode_signs_add(struct mode_signs *signs, const struct step *steps, size_t count,
                    bool began_with_enter);

bool is_sampler_thread_name(const char *name);

struct mode_verdict judge_mode(const struct mode_signs *signs, uint32_t tick_ns, bool has_wall);

// For a format that holds samples, timed in nanoseconds. An interval of 0 is estimated.
struct mode_verdict stated_as_sampled(const struct mode_signs *signs, uint64_t interval_ns);
