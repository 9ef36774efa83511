#include "parser/base/memory.h"

#include "parser/base/cancel.h"

#include <string.h>

enum { LARGE_BYTES = 256 << 10 };

// Nearly every pass over much data begins by allocating for it, so cancelled work stops here. Small
// allocations still succeed, because cleaning up may need them.
static bool may_allocate(size_t count, size_t item_bytes, struct error *err)
{
    return count * item_bytes < LARGE_BYTES || cancel_check(err);
}

void *allocate(size_t count, size_t item_bytes, struct error *err)
{
    if (!may_allocate(count, item_bytes, err))
        return NULL;
    void *items = calloc(count ? count : 1, item_bytes);
    if (!items)
        error_no_memory(err);
    return items;
}

void *allocate_unzeroed(size_t count, size_t item_bytes, struct error *err)
{
    if (!may_allocate(count, item_bytes, err))
        return NULL;
    void *items = reallocarray(NULL, count ? count : 1, item_bytes);
    if (!items)
        error_no_memory(err);
    return items;
}

bool array_grow(void *items_address, size_t *capacity, size_t needed, size_t item_bytes,
                struct error *err)
{
    size_t wanted = *capacity * 2 > needed ? *capacity * 2 : needed;
    if (!may_allocate(wanted, item_bytes, err))
        return false;
    void *items;
    memcpy(&items, items_address, sizeof items);
    items = reallocarray(items, wanted, item_bytes);
    if (!items)
        return error_no_memory(err);
    memcpy(items_address, &items, sizeof items);
    *capacity = wanted;
    return true;
}
