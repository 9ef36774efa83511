// What one writer of Perfetto packets has said earlier and will not repeat.
#pragma once
#include "parser/base/id_map.h"
#include "parser/read/perfetto_clocks.h"

// The tables of interned data, by their field numbers.
enum interned_table {
    INTERNED_EVENT_NAMES = 2,
    INTERNED_FUNCTIONS = 5,
    INTERNED_FRAMES = 6,
    INTERNED_STACKS = 7,
    INTERNED_PATH_PARTS = 17,
    INTERNED_MAPPINGS = 19,
};

struct interned {
    size_t offset;
    size_t length;
    uint32_t resolved; // For the reader to remember what it made of the entry; NO_INDEX at first.
};

// Start from sequence_empty().
struct sequence {
    bool is_valid; // Its state has been cleared, and no packet was dropped since.
    bool has_packets;
    uint32_t clock;
    struct field default_track; // All zeros if there is none.
    uint64_t sample_period_ns;  // 0 if samples do not count time.
    sequence_clock_list clocks;
    ARRAY(char) bytes;
    ARRAY(struct interned) entries;
    struct id_map numbers;
};

static inline struct sequence sequence_empty(void)
{
    return (struct sequence){.clock = PERFETTO_BOOTTIME};
}

void sequence_deinit(struct sequence *sequence);

// Forgets the interned data and the defaults.
void sequence_clear(struct sequence *sequence);

void sequence_read_defaults(struct sequence *sequence, struct span defaults);
MUST_CHECK bool sequence_intern(struct sequence *sequence, struct span data, struct error *err);

// The memory that its interned data takes. It never falls.
static inline size_t sequence_held_bytes(const struct sequence *sequence)
{
    return sequence->bytes.capacity + sequence->entries.capacity * sizeof(struct interned);
}

// NULL if there is no such entry. It is valid until more is interned.
struct interned *sequence_find(const struct sequence *sequence, enum interned_table table,
                               uint64_t id);

// The entry's message, which is empty for NULL.
struct span sequence_message(const struct sequence *sequence, const struct interned *entry);

// The text of an entry of names, or an empty one.
struct span sequence_text(const struct sequence *sequence, enum interned_table table, uint64_t id);
