// Searches the timeline for single calls of a set, within the selected range.
#pragma once
#include "parser/findings/call_set.h"

// An unbroken time inside the set's nodes, cut to the selected range. All zeros means no call.
struct call_span {
    uint64_t start_ns;
    uint64_t end_ns;
    uint64_t cpu_ns;
};

// The first call that ends after `after_ns`.
MUST_CHECK bool call_set_find_first(const struct call_set *set, uint64_t after_ns,
                                    struct call_span *call_out, struct error *err);

enum { MAX_LONGEST_CALLS = 5 };

struct longest_calls {
    struct call_span items[MAX_LONGEST_CALLS]; // The longest first.
    size_t count;
    uint64_t total_count;   // Of all calls that were searched.
    uint64_t overrun_count; // Of those that are longer than the deadline.
    bool is_complete;       // The budget covered the whole range, so the two counts are exact.
    uint64_t unsearched_ns; // If not 0, calls this long may be missing from `items`.
};

// Decodes up to `budget_blocks` blocks, and prefers those that can hold the longest calls.
MUST_CHECK bool call_set_find_longest(const struct call_set *set, uint64_t deadline_ns,
                                      uint32_t budget_blocks, struct longest_calls *calls_out,
                                      struct error *err);
