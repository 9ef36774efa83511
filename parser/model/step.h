// A thread's state after one record. The time until the next step belongs to `node`.
#pragma once
#include <stdint.h>

// The timeline is kept in blocks of this many steps.
enum { BLOCK_STEPS = 512 };

struct stack_step {
    uint64_t wall; // In ticks. Neither time ever falls.
    uint64_t cpu;
    uint32_t node;
    // The stack's depth, counted from where the thread's first record found it. It rises exactly
    // on an enter, and goes below zero as calls that began before the recording end.
    int32_t level;
};
