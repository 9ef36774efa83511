// A marked part of one thread's call tree, for searches that read as few blocks as they can.
//
// A block whose shallowest node is watched lies inside one call, and one with no watched node below
// its shallowest holds none. Only the others need decoding.
#pragma once
#include "parser/index/blocks.h"
#include "parser/query/selection.h"

enum mark { MARK_INSIDE = 1, MARK_ABOVE = 2 };

struct watch {
    const struct selection *selection; // Of its first thread.
    uint8_t *marks;                    // By index node.
    uint32_t edge_budget_blocks;       // How many to decode in search of a first or a last call.
};

// Watches nothing at first. Call watch_deinit() even if this fails.
MUST_CHECK bool watch_init(struct watch *watch, const struct selection *selection,
                           struct error *err);
void watch_deinit(struct watch *watch);

// Watches the index node and all that it calls. Call watch_seal() after the last.
void watch_add(struct watch *watch, uint32_t node);
void watch_seal(struct watch *watch);

static inline const struct index_thread *watched_thread(const struct watch *watch)
{
    return selected_thread(watch->selection, 0);
}

static inline bool is_watched(const struct watch *watch, uint32_t node)
{
    return watch->marks[node] == MARK_INSIDE;
}

static inline struct moment start_of_block(const struct watch *watch, uint32_t block)
{
    return block_start(watch->selection->index, watched_thread(watch), block);
}

// Whether a call may begin or end in the block.
static inline bool may_hold_edge(const struct watch *watch, uint32_t block)
{
    const struct index_block *blocks = watch->selection->index->blocks;
    return watch->marks[blocks[watched_thread(watch)->blocks.first + block].shallowest_node] ==
           MARK_ABOVE;
}

struct block_range {
    uint32_t first;
    uint32_t end;
};

struct block_range blocks_between(const struct watch *watch, uint64_t from_ns, uint64_t to_ns);

// Where the selected range ends for this thread, without assumed time.
uint64_t watch_end_ns(const struct watch *watch);
