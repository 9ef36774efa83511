// A map from the 64-bit ids of a file to 32-bit values.
#pragma once
#include "parser/base/memory.h"
#include "parser/base/table.h"

struct id_entry {
    uint64_t id;
    uint32_t value;
};

// A zeroed map is empty and ready for use.
struct id_map {
    ARRAY(struct id_entry) entries; // In the order added.
    struct table table;
};

void id_map_deinit(struct id_map *map);

// The value of `id`, or NO_INDEX.
uint32_t id_map_get(const struct id_map *map, uint64_t id);

// Returns a pointer to the value of `id`, which is valid until the next call. A new id is added
// with the value `initial`.
MUST_CHECK uint32_t *id_map_at(struct id_map *map, uint64_t id, uint32_t initial,
                               struct error *err);
