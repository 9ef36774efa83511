// One page of a tree table, whose rows are the nodes of a flame graph.
#pragma once
#include "parser/query/flame.h"

struct table_row {
    uint64_t key;
    uint32_t row;
    uint32_t end_row; // One past the last row below it.
};

struct flame_page {
    ARRAY(struct table_row) rows; // One for each node that is left in the flame graph.
    // The open rows of the whole table that have no open row below them. Their keys are all that a
    // query needs to open the same rows.
    ARRAY(struct table_row) open;
    uint32_t row_count;
    uint32_t max_depth;
};

// Cuts `flame` down to `limit` nodes from `offset` on, the selected node, and their nearest
// ancestors. Call flame_page_deinit() even if this fails.
MUST_CHECK bool flame_page_init(struct flame_page *page, struct flame *flame, uint64_t offset,
                                uint64_t limit, struct error *err);
void flame_page_deinit(struct flame_page *page);
