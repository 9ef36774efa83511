// Numbers distinct byte strings from 0, in the order in which they first appear.
#pragma once
#include "parser/base/memory.h"
#include "parser/base/table.h"

struct string_set {
    ARRAY(char) bytes;      // Each string and then a NUL.
    ARRAY(uint32_t) starts; // Where each begins in `bytes`.
    struct table table;
};

// A zeroed set may be passed to string_set_deinit() too.
MUST_CHECK bool string_set_init(struct string_set *set, struct error *err);
void string_set_deinit(struct string_set *set);

// The number of `text`, or NONE.
uint32_t string_set_find(const struct string_set *set, struct span text);

// The number of `text`, which is copied if it is new; NONE if memory ran out. It may hold NULs.
MUST_CHECK uint32_t string_set_add(struct string_set *set, struct span text, struct error *err);

// Lent until the next string is added. A NUL follows it.
struct span string_set_at(const struct string_set *set, uint32_t number);
