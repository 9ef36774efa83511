// Reads a thread's timeline from the index, a block at a time.
#pragma once
#include "parser/index/chunk.h"
#include "parser/index/index.h"

// A point on a thread's timeline: its state after one record. The time until the next record
// belongs to `node`.
struct timeline_point {
    uint64_t wall_ns;
    uint64_t cpu_ns; // Equal to `wall_ns` with only the CPU clock; 0 with only the wall clock.
    uint32_t node;
    uint32_t enters; // 1 if the record began a call of `node`, else 0.
};

// A place in one block. A zeroed one has no steps left.
struct block_cursor {
    struct timeline_point point;
    struct chunk_cursor chunk;
    uint64_t end_ns;
    uint32_t number; // Of the point's node, as the chunk counts them.
    uint32_t node_count;
    const uint32_t *node_numbers;
    uint64_t tick_ns;
    bool has_wall;
};

// Starts at the state before `block`, which counts from the thread's first. The cursor borrows
// `exceptions`. This fails only if the work is cancelled or, like the rest, with ERROR_BAD_INDEX.
MUST_CHECK bool block_cursor_open(struct block_cursor *cursor, const struct index *index,
                                  const struct index_thread *thread, uint32_t block,
                                  struct triple exceptions[BLOCK_STEPS], struct error *err);

static inline bool block_cursor_has_step(const struct block_cursor *cursor)
{
    return chunk_has_more(&cursor->chunk);
}

// Goes to the next point. There must be one.
MUST_CHECK bool block_cursor_step(struct block_cursor *cursor, struct error *err);

// Goes on to the block's last point that is not after `time_ns`, much more quickly than by steps,
// and leaves its `enters` at 0. It also gives the CPU time of the steps that it took since the wall
// clock last moved.
MUST_CHECK bool block_cursor_skip(struct block_cursor *cursor, uint64_t time_ns,
                                  uint64_t *instant_cpu_ns_out, struct error *err);

struct decoded_block {
    size_t count;
    struct timeline_point points[1 + BLOCK_STEPS]; // The state before the block, then `count` more.
};

MUST_CHECK bool index_decode_block(const struct index *index, const struct index_thread *thread,
                                   uint32_t block, struct decoded_block *block_out,
                                   struct error *err);

// The state before `block`, which may be one past the last.
struct timeline_point index_block_start(const struct index *index,
                                        const struct index_thread *thread, uint32_t block);

// The first block that ends at or after the time, or the number of blocks if there is none.
uint32_t index_find_block(const struct index *index, const struct index_thread *thread,
                          uint64_t time_ns);

// Interpolates the thread's CPU time at `time_ns`, between two neighbouring points.
uint64_t interpolate_cpu_ns(const struct timeline_point *before, const struct timeline_point *after,
                            uint64_t time_ns);
