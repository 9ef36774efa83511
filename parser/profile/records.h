// The records that several versions of the binary form share. Failures stick in the cursor.
#pragma once
#include "parser/profile/cursor.h"
#include "parser/profile/profile.h"

struct profile_reader {
    struct profile *profile;
    size_t entry_count; // As the file declares it.
    size_t item_count;
    uint64_t inflated_bytes;
};

// Counts `bytes` against the limit of the profile's version, before they are inflated.
bool admit_bytes(struct profile_reader *reader, const struct cursor *in, uint64_t bytes);

// Reads a key of `key_bytes`, and appends `entry` with it. Lent until the next; NULL on failure.
struct profile_entry *read_entry_key(struct profile_reader *reader, struct cursor *in,
                                     size_t key_bytes, struct profile_entry entry);

void add_method(struct profile_reader *reader, const struct cursor *in, struct profile_entry *entry,
                uint32_t index, uint32_t flags);

// Hot methods with their inline caches, to the cursor's end.
void read_hot_methods(struct profile_reader *reader, struct cursor *in,
                      struct profile_entry *entry);

// A plane for each of `flags` other than METHOD_HOT.
void read_bitmap(struct profile_reader *reader, struct cursor *in, struct profile_entry *entry,
                 uint32_t flags);

void read_classes(struct profile_reader *reader, struct cursor *in,
                  const struct profile_entry *entry, size_t count, type_list *classes);
