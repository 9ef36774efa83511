// Some of one thread's calls, chosen by their nodes in the call tree, so that the timeline can be
// searched for them without decoding most of it.
//
// If a block's shallowest node is in the set, the whole block lies inside one call. If no node
// below its shallowest is in the set, the block holds no call. Only the other blocks are decoded.
#pragma once
#include "parser/index/blocks.h"
#include "parser/query/selection.h"

enum node_mark {
    MARK_OUTSIDE,
    MARK_ABOVE, // Not in the set, but it calls a node that is.
    MARK_INSIDE,
    MARK_STEP,      // In the set, and one step of a call. See call_set_split().
    MARK_LAST_STEP, // The same, for the step that a call ends with.
};

struct call_set {
    const struct selection *selection; // Its first thread and its range are searched.
    uint8_t *marks;                    // An enum node_mark for each of the thread's index nodes.
    bool has_last_steps;
    uint32_t edge_budget_blocks; // How many blocks to decode in search of a first or a last call.
};

// The set starts empty. Call call_set_deinit() even if this fails.
MUST_CHECK bool call_set_init(struct call_set *set, const struct selection *selection,
                              struct error *err);

// The set of all calls of the methods that the patterns match. See name_matches_any().
MUST_CHECK bool call_set_init_methods(struct call_set *set, const struct selection *selection,
                                      const char *const *patterns, struct error *err);
void call_set_deinit(struct call_set *set);

// Adds the index node and all that it calls. Call call_set_finish() after the last.
void call_set_add(struct call_set *set, uint32_t node);
void call_set_finish(struct call_set *set);

// A sampler sees no gap between two calls that follow each other closely. If each call runs one of
// `last_steps` once, at its end, then a second run shows that a new call has begun. Searches split
// the call where the first of `steps` or `last_steps` in between begins.
MUST_CHECK bool call_set_split(struct call_set *set, const char *const *steps,
                               const char *const *last_steps, struct error *err);

static inline const struct index_thread *call_set_thread(const struct call_set *set)
{
    return selection_thread(set->selection, 0);
}

static inline bool call_set_has(const struct call_set *set, uint32_t node)
{
    return set->marks[node] >= MARK_INSIDE;
}

static inline bool call_set_is_empty(const struct call_set *set)
{
    return set->marks[0] == MARK_OUTSIDE;
}

static inline struct timeline_point call_set_block_start(const struct call_set *set, uint32_t block)
{
    return index_block_start(set->selection->index, call_set_thread(set), block);
}

// The mark of the block's shallowest node. A call can begin or end there only if it is MARK_ABOVE.
static inline enum node_mark call_set_block_mark(const struct call_set *set, uint32_t block)
{
    const struct index_block *blocks = set->selection->index->blocks;
    return set->marks[blocks[call_set_thread(set)->blocks.first + block].shallowest_node];
}

struct block_range {
    uint32_t first;
    uint32_t end;
};

struct block_range call_set_blocks(const struct call_set *set, uint64_t from_ns, uint64_t to_ns);

// Where the selected range ends. Only the main thread's calls go on past its last record.
uint64_t call_set_end_ns(const struct call_set *set);
