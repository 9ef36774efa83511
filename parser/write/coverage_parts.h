// What the reports of a profile's coverage share.
#pragma once
#include "parser/profile/coverage.h"

#define CAVEAT_NOT_PROVEN "A rule does not prove that a device compiled the method."
#define CAVEAT_SAMPLED "Sampling misses short methods."

static inline size_t cut_to_limit(const struct coverage *coverage, size_t count)
{
    uint64_t limit = coverage->selection->query->limit;
    return limit ? min_u64(limit, count) : count;
}

static inline bool may_miss_methods(const struct coverage *coverage)
{
    return coverage->selection->mode != MODE_INSTRUMENTED;
}
