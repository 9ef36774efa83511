// Reads a thread's timeline from the index, a block at a time.
#pragma once
#include "parser/index/index.h"
#include "parser/model/step.h"

// A thread's state after one record. The time until the next belongs to `node`.
struct moment {
    uint64_t wall_ns;
    uint64_t cpu_ns; // Equal to `wall_ns` if the trace has only the CPU clock; 0 if only the other.
    uint32_t node;
    uint32_t enters; // 1 if the record began a call of `node`, else 0.
};

struct decoded_block {
    size_t count;
    struct moment moments[1 + BLOCK_STEPS]; // The state before the block, then `count` more.
};

// `block` counts from the thread's first. This fails only with ERROR_BAD_INDEX.
MUST_CHECK bool decode_block(const struct index *index, const struct index_thread *thread,
                             uint32_t block, struct decoded_block *block_out, struct error *err);

// The state before `block`, which may be one past the last.
struct moment block_start(const struct index *index, const struct index_thread *thread,
                          uint32_t block);

// The first block that ends at or after the time, or the number of blocks if there is none.
uint32_t find_block(const struct index *index, const struct index_thread *thread, uint64_t time_ns);

// The thread's CPU time at `time_ns`, which lies between two moments, in proportion.
uint64_t cpu_between(const struct moment *before, const struct moment *after, uint64_t time_ns);
