// The system's clocks.
#pragma once
#include "parser/base/units.h"

#include <time.h>

static inline uint64_t read_clock_ns(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * NS_PER_SECOND + (uint64_t)now.tv_nsec;
}

// For deadlines and durations. It never steps back.
static inline uint64_t steady_now_ns(void)
{
    return read_clock_ns(CLOCK_MONOTONIC);
}

// For dates: since 1970, in UTC.
static inline uint64_t calendar_now_ms(void)
{
    return read_clock_ns(CLOCK_REALTIME) / NS_PER_MS;
}

static inline struct timespec timespec_of(uint64_t ns)
{
    return (struct timespec){(time_t)(ns / NS_PER_SECOND), (long)(ns % NS_PER_SECOND)};
}
