// The index's unit of bulk storage: up to BLOCK_STEPS triples of numbers, with a checksum.
//
// In a densely recorded trace nearly every triple fits in four bytes, which are the quickest to
// write and read. Other triples are listed: one byte for each with the lengths of its numbers, then
// the numbers. Storing the lengths separately avoids unpredictable branches.
#pragma once
#include "parser/base/writer.h"
#include "parser/model/step.h"

struct triple {
    uint64_t tag;  // A step's change of node, or a node's calls.
    uint64_t wall; // Both times are in ticks and below 2^56.
    uint64_t cpu;
};

// A listed triple takes at most this: its lengths, then its three numbers.
enum { MAX_LISTED_BYTES = 1 + 8 + 7 + 7 };

// A chunk that has no place in the file yet. The spare bytes are for its header, and for storing
// the last number as a whole word.
struct chunk {
    size_t length;
    uint8_t bytes[BLOCK_STEPS * MAX_LISTED_BYTES + 16];
};

// `count` is from 1 to BLOCK_STEPS.
void chunk_encode(struct chunk *chunk_out, const struct triple *triples, size_t count);

// Appends the chunk to the file. It can be written only once.
void chunk_write(struct writer *out, struct chunk *chunk);

// Reads the chunk at `*offset` of `file` and moves `*offset` past it. Chunks end at `end`, after
// which 8 more bytes must be readable. Returns the number of triples, or 0 if it is damaged.
size_t chunk_read(const uint8_t *file, uint64_t end, uint64_t *offset,
                  struct triple triples_out[BLOCK_STEPS]);

// Fuzzing builds ignore checksums, so that the code behind them is tested too.
static inline bool checksums_agree(uint64_t stored, uint64_t computed)
{
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
    computed = stored;
#endif
    return stored == computed;
}

// A step's tag holds the zigzag-encoded change of its node number, and a bit for whether it is an
// enter.
static inline uint64_t step_tag(uint32_t previous_node, uint32_t node, bool enters)
{
    uint32_t change = node - previous_node;
    return (uint64_t)(change << 1 ^ -(change >> 31)) << 1 | enters;
}

static inline uint32_t tag_enters(uint64_t tag)
{
    return tag & 1;
}

static inline uint32_t node_after_tag(uint32_t previous_node, uint64_t tag)
{
    uint32_t folded = (uint32_t)(tag >> 1);
    return previous_node + (folded >> 1 ^ -(folded & 1));
}
