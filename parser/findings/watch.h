// Finds when a thread was inside some part of its call tree, reading as few blocks as it can.
//
// A block whose shallowest node is watched lies inside one call, and one with no watched node below
// its shallowest holds none. Only the others are decoded, and only up to a budget.
#pragma once
#include "parser/query/selection.h"

struct watch {
    const struct selection *selection; // Of its first thread.
    uint8_t *marks;                    // By index node.
};

// An unbroken time inside the watched nodes, cut to the selected range.
struct watched_call {
    uint64_t start_ns;
    uint64_t end_ns;
    uint64_t cpu_ns;
};

// Watches nothing at first. Call watch_deinit() even if this fails.
MUST_CHECK bool watch_init(struct watch *watch, const struct selection *selection,
                           struct error *err);
void watch_deinit(struct watch *watch);

// Watches the index node and all that it calls. Call watch_seal() after the last.
void watch_add(struct watch *watch, uint32_t node);
void watch_seal(struct watch *watch);

// The first call that ends after `after_ns`; all zeros if there is none.
MUST_CHECK bool find_first_call(const struct watch *watch, uint64_t after_ns,
                                struct watched_call *call_out, struct error *err);

// A range that holds all calls. It is the shortest such range unless the budget runs out.
MUST_CHECK bool find_extent(const struct watch *watch, uint32_t budget_blocks,
                            uint64_t *from_ns_out, uint64_t *to_ns_out, struct error *err);

enum { MAX_LONGEST_CALLS = 5 };

struct longest_calls {
    struct watched_call items[MAX_LONGEST_CALLS]; // The longest first.
    size_t count;
    uint64_t unsearched_ns; // If not 0, the budget ran out, and calls this long may be missing.
};

MUST_CHECK bool find_longest_calls(const struct watch *watch, uint32_t budget_blocks,
                                   struct longest_calls *calls_out, struct error *err);
