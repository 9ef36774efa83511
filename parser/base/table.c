#include "parser/base/table.h"

#include "parser/base/cancel.h"
#include "parser/base/memory.h"

#include <sys/random.h>
#include <xxhash.h>

enum { FIRST_SLOTS = 8 };

bool table_init(struct table *table, struct error *err)
{
    *table = (struct table){.mask = FIRST_SLOTS - 1};
    if (getrandom(table->seeds, sizeof table->seeds, 0) != sizeof table->seeds)
        return error_from_errno(err, "Getting random bytes failed");
    table->slots = allocate(FIRST_SLOTS, sizeof *table->slots, err);
    return table->slots != NULL;
}

void table_deinit(struct table *table)
{
    free(table->slots);
    *table = (struct table){0};
}

static void place(struct table_slot *slots, uint32_t mask, struct table_slot slot)
{
    uint32_t position = slot.hash;
    while (slots[position & mask].index_plus_one)
        position++;
    slots[position & mask] = slot;
}

static bool grow(struct table *table, struct error *err)
{
    if (table->mask > UINT32_MAX / 4)
        return error_no_memory(err);
    uint32_t mask = table->mask * 2 + 1;
    struct table_slot *slots = allocate((size_t)mask + 1, sizeof *slots, err);
    if (!slots)
        return false;
    for (uint32_t i = 0; i <= table->mask; i++) {
        if (!cancel_check_step(i, err)) {
            free(slots);
            return false;
        }
        if (table->slots[i].index_plus_one)
            place(slots, mask, table->slots[i]);
    }
    free(table->slots);
    table->slots = slots;
    table->mask = mask;
    return true;
}

bool table_insert(struct table *table, uint32_t hash, uint32_t index, struct error *err)
{
    if (table->count >= table->mask / 8 * 5 + 4 && !grow(table, err))
        return false;
    place(table->slots, table->mask, (struct table_slot){hash, index + 1});
    table->count++;
    return true;
}

uint32_t table_hash_text(const struct table *table, struct span text)
{
    return (uint32_t)XXH3_64bits_withSeed(text.start, text.length, table->seeds[0]);
}
