// How a time is spread over the traces of a merged set.
#pragma once
#include "parser/base/numbers.h"
#include "parser/query/query.h"

// Of the traces that have the time at all.
struct spread {
    size_t traces;
    uint64_t p50_ns;
    uint64_t p90_ns;
    uint64_t slowest_ns;
    const char *slowest_trace; // Borrowed from the set. NULL if no trace has the time.
};

// The greater comes first. `order` is one for which order_is_by_spread() holds.
static inline int spread_compare(const struct spread *a, const struct spread *b,
                                 enum method_order order)
{
    if (order == ORDER_TRACES)
        return compare_u64(b->traces, a->traces);
    return order == ORDER_P50 ? compare_u64(b->p50_ns, a->p50_ns)
                              : compare_u64(b->p90_ns, a->p90_ns);
}
