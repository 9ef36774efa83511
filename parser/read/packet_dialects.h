// Recognises the packet dialects that only development builds of ART wrote. They have the header of
// the Android 16 dialect, with a tick rate of zero, but would give wrong times if read as that.
#pragma once
#include "parser/model/event.h"
#include "parser/model/recording.h"

// Counts over the first records of a file, for when it has no summary to name its dialect.
struct dialect_signs {
    uint32_t records;
    bool has_short_block;   // A block holds fewer records than its header states.
    uint32_t shared_times;  // Records at the same time as the one before.
    uint32_t instant_calls; // Calls that end at the time they began.
    uint32_t gaps;          // Records that are later than the one before.
    uint32_t gaps_too_short_for_a_record;
    uint32_t gaps_too_short_for_a_sampler;
};

// `events` follow each other on one thread.
void dialect_signs_add(struct dialect_signs *signs, const struct event *events, size_t count);

// Each sets `late_tick_ns` for the dialect in microseconds, and refuses by name the one with
// Android 17's records.
MUST_CHECK bool dialect_from_summary(struct recording *recording, struct error *err);
MUST_CHECK bool dialect_from_signs(const struct dialect_signs *signs, struct recording *recording,
                                   struct error *err);
