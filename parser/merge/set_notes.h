// What to know about a merged set's traces: which were left out and why, and what was repaired.
#pragma once
#include "parser/merge/merged_set.h"

enum { MAX_NOTE_EXAMPLES = 10 };

// All the traces with one reason. It borrows their ids from the set.
struct set_note {
    const char *code;
    size_t trace_count;
    const char *ids[MAX_NOTE_EXAMPLES]; // Of the first ones.
    char message[400];                  // About the first one.
    unsigned setup;                     // For the code "different_recording", its number.
};

// The most common first.
typedef ARRAY(struct set_note) set_notes;

// Call set_notes_deinit() even if these fail. The warnings are those of the summed traces.
MUST_CHECK bool set_notes_init_left_out(set_notes *notes, const struct merged_set *set,
                                        struct error *err);
MUST_CHECK bool set_notes_init_warnings(set_notes *notes, const struct merged_set *set,
                                        struct error *err);
void set_notes_deinit(set_notes *notes);

static inline size_t merged_set_left_out_count(const struct merged_set *set)
{
    return set->entries.count - set->trace_count;
}
