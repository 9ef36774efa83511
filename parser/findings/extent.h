// Where the watched calls begin and end, within the selected range.
#pragma once
#include "parser/findings/watch.h"

enum accuracy {
    ROUGH, // An edge stays where the watch's budget ran out.
    EXACT, // Beyond the budget, this takes a few range queries.
};

// Moves `*edge_ns`, one end of the range from it to `other_ns`, inwards until it meets a call.
MUST_CHECK bool find_edge(const struct watch *watch, enum accuracy accuracy, uint64_t *edge_ns,
                          uint64_t other_ns, struct error *err);

// A range that holds all calls.
MUST_CHECK bool find_extent(const struct watch *watch, enum accuracy accuracy,
                            uint64_t *from_ns_out, uint64_t *to_ns_out, struct error *err);
