// One thread's calls in time order, cut to what a view can show.
//
// Calls of a pixel or more are exact. Narrower ones merge into blocks, and the index's summaries
// stand in for most of them, so the cost depends on the pixels and not on the number of records.
#pragma once
#include "parser/query/selection_tree.h"

struct timeline_call {
    uint32_t row;
    uint32_t frame;
    uint32_t flags;
    uint64_t key;
    uint64_t start_ns;
    struct times duration;
};

// A run of calls in one row that are each too narrow to show.
struct timeline_block {
    uint32_t row;
    enum category category; // Of the longest.
    bool matches;
    uint64_t start_ns;
    uint64_t end_ns;
    uint64_t longest_ns;
};

struct timeline_view {
    uint64_t from_ns;
    uint64_t to_ns;
    uint64_t min_ns; // At least 1.
    uint64_t top_row;
    uint64_t row_count;
};

// Both lists are in time order within each row.
struct timeline {
    ARRAY(struct timeline_call) calls;
    ARRAY(struct timeline_block) blocks;
    bool is_deeper;
};

// Of the first selected thread. `shape` must keep nesting. Call timeline_deinit() even if this
// fails.
MUST_CHECK bool timeline_init(struct timeline *timeline, const struct selection *selection,
                              const struct tree *shape, struct timeline_view view,
                              struct error *err);
void timeline_deinit(struct timeline *timeline);
