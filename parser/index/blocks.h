// Reads a thread's timeline from the index, a block at a time.
#pragma once
#include "parser/index/index.h"
#include "parser/model/step.h"

// A point on a thread's timeline: its state after one record. The time until the next record
// belongs to `node`.
struct timeline_point {
    uint64_t wall_ns;
    uint64_t cpu_ns; // Equal to `wall_ns` with only the CPU clock; 0 with only the wall clock.
    uint32_t node;
    uint32_t enters; // 1 if the record began a call of `node`, else 0.
};

struct decoded_block {
    size_t count;
    struct timeline_point points[1 + BLOCK_STEPS]; // The state before the block, then `count` more.
};

// `block` counts from the thread's first. This fails only with ERROR_BAD_INDEX.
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
