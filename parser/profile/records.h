// Reads the records that several versions of the binary format share. The cursor keeps any error.
#pragma once
#include "parser/base/cursor.h"
#include "parser/profile/profile.h"

struct profile_reader {
    struct profile *profile;
    size_t entry_count; // As the file declares it.
    size_t item_count;
    uint64_t inflated_bytes;
};

// Counts `bytes` against the limit of the profile's version, before they are inflated.
bool profile_reader_check_size(struct profile_reader *reader, const struct cursor *in,
                               uint64_t bytes);

// Reads a key of `key_bytes`, and appends `entry` with it. The result is valid until the next call,
// and NULL on failure.
struct profile_entry *profile_reader_read_entry(struct profile_reader *reader, struct cursor *in,
                                                size_t key_bytes, struct profile_entry entry);

void profile_reader_add_method(struct profile_reader *reader, struct cursor *in,
                               struct profile_entry *entry, uint32_t index, uint32_t flags);

// Reads hot methods and their inline caches, up to the cursor's end.
void profile_reader_read_hot_methods(struct profile_reader *reader, struct cursor *in,
                                     struct profile_entry *entry);

// Reads one bitmap over all methods for each bit of `flags` except METHOD_HOT.
void profile_reader_read_bitmap(struct profile_reader *reader, struct cursor *in,
                                struct profile_entry *entry, uint32_t flags);

void profile_reader_read_classes(struct profile_reader *reader, struct cursor *in,
                                 const struct profile_entry *entry, size_t count,
                                 type_list *classes);
