#include "parser/base/id_map.h"

void id_map_deinit(struct id_map *map)
{
    free(map->entries.items);
    table_deinit(&map->table);
    *map = (struct id_map){0};
}

static struct id_entry *find(const struct id_map *map, uint64_t id)
{
    struct probe probe = table_probe(&map->table, table_hash_pair(&map->table, id, 0));
    for (uint32_t index; (index = probe_next(&probe)) != NO_INDEX;)
        if (map->entries.items[index].id == id)
            return &map->entries.items[index];
    return NULL;
}

uint32_t id_map_get(const struct id_map *map, uint64_t id)
{
    const struct id_entry *entry = map->table.slots ? find(map, id) : NULL;
    return entry ? entry->value : NO_INDEX;
}

uint32_t *id_map_at(struct id_map *map, uint64_t id, uint32_t initial, struct error *err)
{
    if (!map->table.slots && !table_init(&map->table, err))
        return NULL;
    struct id_entry *entry = find(map, id);
    if (entry)
        return &entry->value;
    uint32_t index = (uint32_t)map->entries.count;
    if (!array_push(&map->entries, err, (struct id_entry){id, initial}) ||
        !table_insert(&map->table, table_hash_pair(&map->table, id, 0), index, err))
        return NULL;
    return &map->entries.items[index].value;
}
