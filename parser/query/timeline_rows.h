// Sorts finished calls into a timeline's rows: wide ones as they are, narrow ones merged.
#pragma once
#include "parser/index/blocks.h"
#include "parser/query/timeline.h"

// What the replay needs to know about one index node.
struct placed_node {
    uint32_t parent;
    uint32_t depth; // In the index; 0 for the empty stack.
    uint32_t row;   // NO_INDEX if a filter hides it.
    uint8_t category;
    bool matches;
};

struct timeline_rows {
    struct timeline *timeline;
    struct timeline_view view;
    const struct tree *shape;
    struct placed_node *nodes; // By index node.
    uint32_t max_depth;
    uint64_t *keys;                 // By node of `shape`.
    struct timeline_block *growing; // For each row of the view; empty while its row is NO_INDEX.
};

// Call timeline_rows_deinit() even if this fails.
MUST_CHECK bool timeline_rows_init(struct timeline_rows *rows, struct timeline *timeline,
                                   const struct selection *selection, const struct tree *shape,
                                   struct timeline_view view, struct error *err);
void timeline_rows_deinit(struct timeline_rows *rows);

// Adds a call of `node`. The calls of one row must come in time order.
MUST_CHECK bool timeline_rows_add_call(struct timeline_rows *rows, uint32_t node,
                                       struct times start, struct times end, uint32_t flags,
                                       struct error *err);

// Ends the blocks that were still growing.
MUST_CHECK bool timeline_rows_finish(struct timeline_rows *rows, struct error *err);
