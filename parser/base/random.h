// Seeded pseudo-random numbers (SplitMix64), the same on every machine. Not for secrets.
#pragma once
#include <math.h>
#include <stdint.h>

static inline uint64_t random_next(uint64_t *state)
{
    uint64_t mixed = *state += UINT64_C(0x9e3779b97f4a7c15);
    mixed = (mixed ^ mixed >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    mixed = (mixed ^ mixed >> 27) * UINT64_C(0x94d049bb133111eb);
    return mixed ^ mixed >> 31;
}

// From 0 to `bound` - 1. `bound` is not 0.
static inline uint64_t random_below(uint64_t *state, uint64_t bound)
{
    return random_next(state) % bound;
}

// Above 0, and at most 1.
static inline double random_fraction(uint64_t *state)
{
    return (double)((random_next(state) >> 11) + 1) * 0x1p-53;
}

// With a mean of 0 and a standard deviation of 1.
static inline double random_normal(uint64_t *state)
{
    const double radius = sqrt(-2 * log(random_fraction(state)));
    return radius * cos(2 * M_PI * random_fraction(state));
}
