// A hash table from keys to indexes. It stores only hashes: the keys live in the caller's array,
// and the caller compares them.
//
//     struct probe probe = table_probe(&table, table_hash_pair(&table, id, 0));
//     for (uint32_t index; (index = probe_next(&probe)) != NO_INDEX;)
//         if (items[index].id == id)
//             return index;
#pragma once
#include "parser/base/error.h"
#include "parser/base/numbers.h"
#include "parser/base/text.h"

struct table_slot {
    uint32_t hash;
    uint32_t index_plus_one; // 0 in an empty slot.
};

struct table {
    struct table_slot *slots;
    uint32_t mask;
    uint32_t count;
    uint64_t seeds[2]; // Random, so that no file can be built to make its keys collide.
};

struct probe {
    const struct table *table;
    uint32_t hash;
    uint32_t position;
};

// A zeroed table may be passed to table_deinit() too.
MUST_CHECK bool table_init(struct table *table, struct error *err);
void table_deinit(struct table *table);

// Adds an entry without looking for an equal key. This invalidates every probe in progress.
MUST_CHECK bool table_insert(struct table *table, uint32_t hash, uint32_t index, struct error *err);

static inline uint64_t multiply_and_fold(uint64_t a, uint64_t b)
{
    unsigned __int128 product = (unsigned __int128)a * b;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

static inline uint32_t table_hash_pair(const struct table *table, uint64_t a, uint64_t b)
{
    uint64_t mixed = multiply_and_fold(a ^ table->seeds[0], b ^ table->seeds[1]);
    return (uint32_t)(mixed * UINT64_C(0x9e3779b97f4a7c15) >> 32);
}

uint32_t table_hash_text(const struct table *table, struct span text);

static inline struct probe table_probe(const struct table *table, uint32_t hash)
{
    return (struct probe){table, hash, hash};
}

// The next index that was inserted with the probe's hash, or NO_INDEX.
static inline uint32_t probe_next(struct probe *probe)
{
    for (;;) {
        struct table_slot slot = probe->table->slots[probe->position++ & probe->table->mask];
        if (!slot.index_plus_one || slot.hash == probe->hash)
            return slot.index_plus_one - 1;
    }
}
