// What every reader turns its records into.
#pragma once
#include <stdint.h>

// The low two bits of a record's method word, in every ART layout.
enum action { ACTION_ENTER, ACTION_EXIT, ACTION_UNWIND, ACTION_UNUSED, ACTION_MASK = 3 };

// The method of an exit that does not say which call it ends.
#define UNNAMED_METHOD UINT64_MAX

// An ACTION_UNWIND of this method is only a reading of the thread's clocks, and ends no call.
#define CLOCK_READING (UINT64_MAX - 1)

// Times are in ticks of the recording's `tick_ns`. A trace with one clock puts it in `wall` even if
// it is the CPU clock, since a streamed trace names its clock only at its end.
struct event {
    uint64_t wall;
    uint64_t cpu;
    uint64_t method_id;
    uint32_t thread_id;
    uint32_t action;
};
