// Numbered descriptors, each with the original that a mapping gives it.
#pragma once
#include "parser/profile/descriptor.h"

struct names {
    struct string_set text;
    ARRAY(uint32_t) originals; // Empty until names_apply_mapping().
    uint64_t added_bytes;
    struct described_warning warnings[MAX_RENAMING_WARNINGS];
    size_t warning_count;
};

// A zeroed one may be passed to names_deinit() too.
MUST_CHECK bool names_init(struct names *names, struct error *err);
void names_deinit(struct names *names);

// Counts a descriptor against the limit on all of an app's names. A small DEX file can spell out
// far more than its own size.
MUST_CHECK bool admit_name(uint64_t *total_bytes, struct span descriptor, struct error *err);

// Numbers what `buffer` holds, and clears it.
MUST_CHECK bool names_take(struct names *names, struct text_buffer *buffer, uint32_t *number_out,
                           struct error *err);

// Once, after the last name is added.
MUST_CHECK bool names_apply_mapping(struct names *names, struct input mapping, struct error *err);

static inline struct span own_name(const struct names *names, uint32_t number)
{
    return string_set_at(&names->text, number);
}

static inline struct span original_name(const struct names *names, uint32_t number)
{
    return own_name(names, names->originals.count ? names->originals.items[number] : number);
}
