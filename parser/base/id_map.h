// A map from the 64-bit ids of a file to 32-bit values.
#pragma once
#include "parser/base/memory.h"
#include "parser/base/table.h"

struct id_entry {
    uint64_t id;
    uint32_t value;
};

struct id_map {
    ARRAY(struct id_entry) entries; // In the order added.
    struct table table;
};

// A zeroed map may be passed to id_map_deinit() too.
MUST_CHECK bool id_map_init(struct id_map *map, struct error *err);
void id_map_deinit(struct id_map *map);

// The value of `id`, or NONE.
uint32_t id_map_get(const struct id_map *map, uint64_t id);

// Lends the value of `id` until the next call, adding it as `initial` if it is new.
MUST_CHECK uint32_t *id_map_at(struct id_map *map, uint64_t id, uint32_t initial,
                               struct error *err);
