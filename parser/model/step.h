// A thread's stack after one event. The time until the next step belongs to `node`.
#pragma once
#include <stdint.h>

// The timeline is kept in blocks of this many steps.
enum { BLOCK_STEPS = 512 };

struct stack_step {
    uint32_t node;
    // The stack's depth, counted from where the thread's first record found it. It rises exactly
    // on an enter, and goes below zero as calls that began before the recording end.
    int32_t level;
};
