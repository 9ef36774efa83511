#include "parser/index/chunk.h"

#include <xxhash.h>

// The header is a u32 checksum of all that follows, a u16 with the counts, and the u16 length of
// the body. The body is either a list of all triples, or a word for each and a list of the
// exceptions.
enum { CHECKSUM_BYTES = 4 };

// The counts are that of the triples, and above it that of the exceptions plus one, or 0 if there
// are no words.
enum { COUNT_BITS = 10, MAX_EXCEPTIONS = 62 };

// The checksum includes the offset, so that a valid chunk in the wrong place is noticed.
static uint32_t checksum_of(const uint8_t *chunk, size_t bytes, uint64_t offset)
{
    uint64_t hash = XXH3_64bits(chunk + CHECKSUM_BYTES, bytes - CHECKSUM_BYTES);
    return (uint32_t)(hash ^ offset);
}

// Comparing is quicker than counting leading zeros, which is a slow instruction on some processors.
static inline unsigned bytes_needed(uint64_t value)
{
    if (UNLIKELY(value > 0xffff))
        return (unsigned)(71 - __builtin_clzll(value)) / 8;
    return (unsigned)(value > 0) + (value > 0xff);
}

// A triple's length byte holds log2 of the tag's length in its top two bits, then three bits for
// the length of each time. This returns the end of the list, and may write up to 8 bytes past that.
static uint8_t *put_list(uint8_t *lengths, const struct triple *triples, size_t count)
{
    uint8_t *at = lengths + count;
    for (size_t i = 0; i < count; i++) {
        struct triple triple = triples[i];
        unsigned tag_log2 = LIKELY(triple.tag <= UINT32_MAX)
                                ? (unsigned)(triple.tag > 0xff) + (triple.tag > 0xffff)
                                : 3;
        unsigned wall_bytes = bytes_needed(triple.wall);
        unsigned cpu_bytes = bytes_needed(triple.cpu);
        lengths[i] = (uint8_t)(tag_log2 << 6 | wall_bytes << 3 | cpu_bytes);
        store_u64(at, triple.tag);
        at += 1 << tag_log2;
        store_u64(at, triple.wall);
        store_u64(at + wall_bytes, triple.cpu);
        at += wall_bytes + cpu_bytes;
    }
    return at;
}

// Puts all triples where the exceptions are. Going backwards overwrites none that is still needed.
static void make_all_exceptions(struct chunk *chunk, struct chunk_end end, size_t count)
{
    while (chunk->exceptions + count > end.exception) {
        uint32_t word = *--end.word;
        chunk->exceptions[--count] =
            word == EXCEPTION_WORD ? *--end.exception : triple_of_word(word);
    }
}

void chunk_seal(struct chunk *chunk, struct chunk_end end)
{
    size_t count = (size_t)(end.word - chunk_start(chunk).word);
    size_t exception_count = (size_t)(end.exception - chunk->exceptions);
    bool has_words = exception_count <= count * MAX_EXCEPTIONS / BLOCK_STEPS;
    if (!has_words)
        make_all_exceptions(chunk, end, count);
    uint8_t *body = chunk->bytes + CHUNK_HEADER_BYTES;
    uint8_t *at = has_words
                      ? put_list(body + count * WORD_BYTES, chunk->exceptions, exception_count)
                      : put_list(body, chunk->exceptions, count);
    uint64_t counts = count | (has_words ? exception_count + 1 : 0) << COUNT_BITS;
    uint64_t header = counts << 32 | (uint64_t)(at - body) << 48;
    store_u64(chunk->bytes, header);
    chunk->length = (size_t)(at - chunk->bytes);
    store_u64(chunk->bytes, header | checksum_of(chunk->bytes, chunk->length, 0));
}

void chunk_write(struct writer *out, struct chunk *chunk)
{
    store_u64(chunk->bytes, load_u64(chunk->bytes) ^ (uint32_t)writer_offset(out));
    write_bytes(out, chunk->bytes, chunk->length);
}

static bool take_list(const uint8_t *lengths, size_t count, const uint8_t *end,
                      struct triple *triples_out)
{
    static const uint64_t masks[] = {
        0,          0xff,         0xffff,         0xffffff,
        0xffffffff, 0xffffffffff, 0xffffffffffff, 0xffffffffffffff,
        UINT64_MAX,
    };
    if (count > (size_t)(end - lengths))
        return false;
    const uint8_t *at = lengths + count;
    for (size_t i = 0; i < count; i++) {
        size_t tag_bytes = (size_t)1 << (lengths[i] >> 6);
        size_t wall_bytes = lengths[i] >> 3 & 7;
        size_t cpu_bytes = lengths[i] & 7;
        if (UNLIKELY(tag_bytes + wall_bytes + cpu_bytes > (size_t)(end - at)))
            return false;
        triples_out[i] = (struct triple){
            .tag = load_u64(at) & masks[tag_bytes],
            .wall = load_u64(at + tag_bytes) & masks[wall_bytes],
            .cpu = load_u64(at + tag_bytes + wall_bytes) & masks[cpu_bytes],
        };
        at += tag_bytes + wall_bytes + cpu_bytes;
    }
    return true;
}

static bool take_exceptions(const uint8_t *words, size_t count, size_t exception_count,
                            const uint8_t *end, struct triple *exceptions_out)
{
    return count * WORD_BYTES <= (size_t)(end - words) &&
           take_list(words + count * WORD_BYTES, exception_count, end, exceptions_out);
}

struct chunk_cursor chunk_open(const uint8_t *file, uint64_t end, uint64_t *offset,
                               struct triple exceptions[BLOCK_STEPS])
{
    static const uint32_t only_exceptions[BLOCK_STEPS] = {[0 ... BLOCK_STEPS - 1] = EXCEPTION_WORD};
    const struct chunk_cursor damaged = {0};
    if (saturating_sub(end, *offset) < CHUNK_HEADER_BYTES)
        return damaged;
    const uint8_t *chunk = file + *offset;
    size_t counts = load_u16(chunk + CHECKSUM_BYTES);
    size_t count = counts % (1 << COUNT_BITS);
    size_t exceptions_plus_one = counts >> COUNT_BITS;
    size_t bytes = (size_t)CHUNK_HEADER_BYTES + load_u16(chunk + CHECKSUM_BYTES + 2);
    if (count > BLOCK_STEPS || bytes > end - *offset ||
        !checksums_agree(load_u32(chunk), checksum_of(chunk, bytes, *offset)))
        return damaged;
    const uint8_t *body = chunk + CHUNK_HEADER_BYTES;
    if (exceptions_plus_one
            ? !take_exceptions(body, count, exceptions_plus_one - 1, chunk + bytes, exceptions)
            : !take_list(body, count, chunk + bytes, exceptions))
        return damaged;
    *offset += bytes;
    const uint8_t *words = exceptions_plus_one ? body : (const uint8_t *)only_exceptions;
    return (struct chunk_cursor){words, words + count * WORD_BYTES, exceptions,
                                 exceptions +
                                     (exceptions_plus_one ? exceptions_plus_one - 1 : count)};
}
