#include "parser/index/chunk.h"

#include "parser/base/numbers.h"

#include <xxhash.h>

// The header is a u32 checksum of all that follows, a u16 count and a u16 length of the numbers.
// A byte of lengths has log2 of the tag's in its top two bits, then three bits for each time.
enum { CHECKSUM_BYTES = 4, HEADER_BYTES = 8, MAX_TRIPLE_BYTES = 1 + 8 + 7 + 7 };

// The offset is part of it, so that a sound chunk in the wrong place is noticed.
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

void chunk_write(struct writer *out, const struct triple *triples, size_t count)
{
    uint8_t *chunk = (uint8_t *)writer_room(out, HEADER_BYTES + count * MAX_TRIPLE_BYTES + 8);
    uint8_t *lengths = chunk + HEADER_BYTES;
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
    uint64_t header = (uint64_t)count << 32 | (uint64_t)(at - lengths - (ptrdiff_t)count) << 48;
    store_u64(chunk, header);
    store_u64(chunk, header | checksum_of(chunk, (size_t)(at - chunk), writer_offset(out)));
    out->at = (char *)at;
}

static bool unpack(const uint8_t *lengths, size_t count, const uint8_t *end,
                   struct triple *triples_out)
{
    static const uint64_t masks[] = {
        0,          0xff,         0xffff,         0xffffff,
        0xffffffff, 0xffffffffff, 0xffffffffffff, 0xffffffffffffff,
        UINT64_MAX,
    };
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

size_t chunk_read(const uint8_t *file, uint64_t end, uint64_t *offset,
                  struct triple triples_out[BLOCK_STEPS])
{
    if (excess_u64(end, *offset) < HEADER_BYTES)
        return 0;
    const uint8_t *chunk = file + *offset;
    size_t count = load_u16(chunk + CHECKSUM_BYTES);
    size_t bytes = HEADER_BYTES + count + load_u16(chunk + CHECKSUM_BYTES + 2);
    if (count > BLOCK_STEPS || bytes > end - *offset ||
        !checksums_agree(load_u32(chunk), checksum_of(chunk, bytes, *offset)) ||
        !unpack(chunk + HEADER_BYTES, count, chunk + bytes, triples_out))
        return 0;
    *offset += bytes;
    return count;
}
