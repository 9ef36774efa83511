#include "parser/base/string_set.h"

void string_set_deinit(struct string_set *set)
{
    free(set->bytes.items);
    free(set->starts.items);
    table_deinit(&set->table);
    *set = (struct string_set){0};
}

struct span string_set_at(const struct string_set *set, uint32_t number)
{
    size_t start = set->starts.items[number];
    size_t end = number + 1 < set->starts.count ? set->starts.items[number + 1] : set->bytes.count;
    return (struct span){set->bytes.items + start, end - start - 1};
}

static uint32_t find(const struct string_set *set, struct span text, uint32_t hash)
{
    struct probe probe = table_probe(&set->table, hash);
    for (uint32_t number; (number = probe_next(&probe)) != NO_INDEX;)
        if (spans_equal(string_set_at(set, number), text))
            return number;
    return NO_INDEX;
}

uint32_t string_set_find(const struct string_set *set, struct span text)
{
    return set->table.slots ? find(set, text, table_hash_text(&set->table, text)) : NO_INDEX;
}

uint32_t string_set_add(struct string_set *set, struct span text, struct error *err)
{
    if (!set->table.slots && !table_init(&set->table, err))
        return NO_INDEX;
    uint32_t hash = table_hash_text(&set->table, text);
    uint32_t number = find(set, text, hash);
    if (number != NO_INDEX)
        return number;
    if (set->bytes.count + text.length >= UINT32_MAX) {
        error_no_memory(err);
        return NO_INDEX;
    }
    number = (uint32_t)set->starts.count;
    if (!array_reserve(&set->bytes, text.length + 1, err) || !array_reserve(&set->starts, 1, err) ||
        !table_insert(&set->table, hash, number, err))
        return NO_INDEX;
    set->starts.items[set->starts.count++] = (uint32_t)set->bytes.count;
    *(char *)mempcpy(set->bytes.items + set->bytes.count, text.start, text.length) = '\0';
    set->bytes.count += text.length + 1;
    return number;
}
