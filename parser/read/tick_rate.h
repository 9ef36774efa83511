// One dialect of the packet layout holds readings of the processor's counter, but not its rate.
// This bounds the rate from both sides by what else the file holds, and gives it if the bounds
// meet.
#pragma once
#include "parser/model/event.h"

#include <stddef.h>

// All zeros is an empty one.
struct tick_survey {
    uint64_t records;
    uint64_t exits;
    uint64_t first_tick;
    uint64_t last_tick;
    struct event stretch_start;
    double max_rate_by_cpu; // In ticks per second; 0 if the CPU clock gives no bound.
};

// Takes events whose `wall` is the counter's reading.
void tick_survey_add(struct tick_survey *survey, const struct event *events, size_t count);

// The ticks per second, to within 2%; or 0 if the file does not tell. The recording began at
// `start_ns` of the monotonic clock and lasted `elapsed_ns`; either is 0 if unknown.
uint64_t tick_survey_rate(const struct tick_survey *survey, uint64_t start_ns, uint64_t elapsed_ns);
