// The index's unit of bulk storage: up to BLOCK_STEPS triples of numbers, with a checksum.
//
// In a densely recorded trace nearly every triple fits in four bytes, which are the quickest to
// write and read. Other triples are listed: one byte for each with the lengths of its numbers, then
// the numbers. Storing the lengths separately avoids unpredictable branches.
#pragma once
#include "parser/base/numbers.h"
#include "parser/base/writer.h"
#include "parser/model/step.h"

struct triple {
    uint64_t tag;  // A step's change of node, or a node's calls.
    uint64_t wall; // Both times are in ticks and below 2^56.
    uint64_t cpu;
};

// A listed triple takes at most this: its lengths, then its three numbers.
enum { MAX_LISTED_BYTES = 1 + 8 + 7 + 7 };

// A word holds a tag of two bytes and times of one. Its highest value stands for the next of the
// exceptions, the triples that do not fit.
enum { WORD_BYTES = 4, CHUNK_HEADER_BYTES = 8 };
#define EXCEPTION_WORD UINT32_MAX

static inline struct triple triple_of_word(uint32_t word)
{
    return (struct triple){word >> 16, word >> 8 & 0xff, word & 0xff};
}

// A chunk that has no place in the file yet. Fill it with chunk_start(), chunk_add() and
// chunk_seal().
struct chunk {
    struct triple exceptions[BLOCK_STEPS];
    union {
        // The spare bytes are for storing the last number as eight bytes.
        uint8_t bytes[CHUNK_HEADER_BYTES + BLOCK_STEPS * MAX_LISTED_BYTES + 8];
        uint32_t words[CHUNK_HEADER_BYTES / WORD_BYTES + BLOCK_STEPS];
    };
    size_t length; // Of `bytes`, once it is sealed.
};

// Where the next triple goes. It is apart from the chunk so that it can stay in registers.
struct chunk_end {
    uint32_t *word;
    struct triple *exception;
};

static inline struct chunk_end chunk_start(struct chunk *chunk)
{
    return (struct chunk_end){chunk->words + CHUNK_HEADER_BYTES / WORD_BYTES, chunk->exceptions};
}

static inline void chunk_add(struct chunk_end *end, struct triple triple)
{
    uint32_t word = (uint32_t)(triple.tag << 16 | triple.wall << 8 | triple.cpu);
    if (UNLIKELY((triple.tag >> 8 | triple.wall | triple.cpu) >= 0xff)) {
        *end->exception++ = triple;
        word = EXCEPTION_WORD;
    }
    *end->word++ = word;
}

// From 1 to BLOCK_STEPS triples must have been added.
void chunk_seal(struct chunk *chunk, struct chunk_end end);

// Appends a sealed chunk to the file. It can be written only once.
void chunk_write(struct writer *out, struct chunk *chunk);

// The triples of a stored chunk, which chunk_take() gives in turn. A damaged chunk has none.
struct chunk_cursor {
    const uint8_t *word;
    const uint8_t *words_end;
    const struct triple *exception;
    const struct triple *exceptions_end;
};

static inline size_t chunk_count_left(const struct chunk_cursor *cursor)
{
    return (size_t)(cursor->words_end - cursor->word) / WORD_BYTES;
}

static inline bool chunk_has_more(const struct chunk_cursor *cursor)
{
    return cursor->word != cursor->words_end;
}

// Opens the chunk at `*offset` of `file` and moves `*offset` past it. Chunks end at `end`, after
// which 8 more bytes must be readable. The cursor borrows `exceptions`.
struct chunk_cursor chunk_open(const uint8_t *file, uint64_t end, uint64_t *offset,
                               struct triple exceptions[BLOCK_STEPS]);

// If a forged chunk lists too few exceptions, the word itself is taken.
static inline struct triple chunk_take(struct chunk_cursor *cursor)
{
    uint32_t word = load_u32(cursor->word);
    cursor->word += WORD_BYTES;
    if (UNLIKELY(word == EXCEPTION_WORD) && cursor->exception < cursor->exceptions_end)
        return *cursor->exception++;
    return triple_of_word(word);
}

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
