#include "parser/base/memory.h"

#include <string.h>

void *allocate(size_t count, size_t item_bytes, struct error *err)
{
    void *items = calloc(count ? count : 1, item_bytes);
    if (!items)
        error_no_memory(err);
    return items;
}

void *allocate_unzeroed(size_t count, size_t item_bytes, struct error *err)
{
    void *items = reallocarray(NULL, count ? count : 1, item_bytes);
    if (!items)
        error_no_memory(err);
    return items;
}

bool array_grow(void *items_address, size_t *capacity, size_t needed, size_t item_bytes,
                struct error *err)
{
    size_t wanted = *capacity * 2 > needed ? *capacity * 2 : needed;
    void *items;
    memcpy(&items, items_address, sizeof items);
    items = reallocarray(items, wanted, item_bytes);
    if (!items)
        return error_no_memory(err);
    memcpy(items_address, &items, sizeof items);
    *capacity = wanted;
    return true;
}
