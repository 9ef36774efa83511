// Where a set's calls begin and end, within the selected range.
#pragma once
#include "parser/findings/call_set.h"

enum edge_accuracy {
    EDGE_ROUGH, // The edge stays where the set's budget of blocks ran out.
    EDGE_EXACT, // Beyond the budget, this takes a few range queries.
};

// `*edge_ns` and `other_ns` are the two ends of a range. Moves the first towards the second until
// it meets a call.
MUST_CHECK bool call_set_find_edge(const struct call_set *set, enum edge_accuracy accuracy,
                                   uint64_t *edge_ns, uint64_t other_ns, struct error *err);

// A range that holds all calls. In a long trace it can be wider than it needs to be.
MUST_CHECK bool call_set_find_extent(const struct call_set *set, uint64_t *from_ns_out,
                                     uint64_t *to_ns_out, struct error *err);
