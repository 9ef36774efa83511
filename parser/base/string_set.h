// Interns byte strings: each distinct one gets a number, counting from 0 in the order added.
#pragma once
#include "parser/base/memory.h"
#include "parser/base/table.h"

// A zeroed set is empty and ready for use.
struct string_set {
    ARRAY(char) bytes;      // Each string and then a NUL.
    ARRAY(uint32_t) starts; // Where each begins in `bytes`.
    struct table table;
};

void string_set_deinit(struct string_set *set);

// The number of `text`, or NO_INDEX.
uint32_t string_set_find(const struct string_set *set, struct span text);

// The number of `text`, which is copied if it is new; NO_INDEX if memory ran out. It may hold NULs.
MUST_CHECK uint32_t string_set_add(struct string_set *set, struct span text, struct error *err);

// The result is NUL-terminated, and valid until the next string is added.
struct span string_set_at(const struct string_set *set, uint32_t number);
