// Interned class and method descriptors, each with its original name from a mapping.
#pragma once
#include "parser/profile/descriptor.h"

struct names {
    struct string_set text;
    ARRAY(uint32_t) originals; // Empty until names_apply_mapping().
    uint64_t added_bytes;
    struct warning_list warnings; // About the mapping.
};

void names_deinit(struct names *names);

// Counts a descriptor against the limit on all of an app's names. Descriptors share their parts, so
// a small DEX file can expand to far more than its own size.
MUST_CHECK bool names_check_size(uint64_t *total_bytes, struct span descriptor, struct error *err);

// Interns the descriptor in `buffer`, and clears the buffer.
MUST_CHECK bool names_take(struct names *names, struct text_buffer *buffer, uint32_t *number_out,
                           struct error *err);

// Call this once, after the last name has been added.
MUST_CHECK bool names_apply_mapping(struct names *names, struct input mapping, struct error *err);

static inline struct span names_dex_name(const struct names *names, uint32_t number)
{
    return string_set_at(&names->text, number);
}

static inline struct span names_original_name(const struct names *names, uint32_t number)
{
    return names_dex_name(names, names->originals.count ? names->originals.items[number] : number);
}
