#include "parser/base/memory.h"

#include <stdint.h>
#include <string.h>
#include <sys/mman.h>

// A large table is filled right away, and one fault per 2 MiB costs far less than one per 4 KiB.
// This is only advice, so it may fail.
static void prefer_huge_pages(char *items, size_t bytes)
{
    const size_t huge_page_bytes = 2 << 20;
    size_t skipped = -(uintptr_t)items % huge_page_bytes;
    if (bytes >= skipped + huge_page_bytes)
        madvise(items + skipped, (bytes - skipped) / huge_page_bytes * huge_page_bytes,
                MADV_HUGEPAGE);
}

void *allocate(size_t count, size_t item_bytes, struct error *err)
{
    void *items = calloc(count ? count : 1, item_bytes);
    if (!items)
        error_no_memory(err);
    else
        prefer_huge_pages(items, count * item_bytes);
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
