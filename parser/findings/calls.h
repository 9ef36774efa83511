// Single calls of the watched methods, within the selected range.
#pragma once
#include "parser/findings/watch.h"

// An unbroken time inside the watched nodes, cut to the selected range.
struct watched_call {
    uint64_t start_ns;
    uint64_t end_ns;
    uint64_t cpu_ns;
};

// The first call that ends after `after_ns`; all zeros if there is none.
MUST_CHECK bool find_first_call(const struct watch *watch, uint64_t after_ns,
                                struct watched_call *call_out, struct error *err);

enum { MAX_LONGEST_CALLS = 5 };

struct longest_calls {
    struct watched_call items[MAX_LONGEST_CALLS]; // The longest first.
    size_t count;
    uint64_t unsearched_ns; // If not 0, the budget ran out, and calls this long may be missing.
};

// Decodes the likeliest blocks, up to the budget.
MUST_CHECK bool find_longest_calls(const struct watch *watch, uint32_t budget_blocks,
                                   struct longest_calls *calls_out, struct error *err);
