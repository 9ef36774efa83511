// Two packet dialects that only development builds of ART wrote have the header of the Android 16
// dialect, with a tick rate of zero, but would give wrong times if read as that. One has Android
// 16's records in microseconds. The other has Android 17's records, and is called rateless here.
#pragma once
#include "parser/read/packet_records.h"
#include "parser/read/tick_rate.h"

// Counts over the first records of a file, for when it has no summary to name its unit of time.
struct dialect_signs {
    uint32_t records;
    uint32_t shared_times;  // Records at the same time as the one before.
    uint32_t instant_calls; // Calls that end at the time they began.
    uint32_t gaps;          // Records that are later than the one before.
    uint32_t gaps_too_short_for_a_record;
    uint32_t gaps_too_short_for_a_sampler;
};

// `events` follow each other on one thread.
void dialect_signs_add(struct dialect_signs *signs, const struct event *events, size_t count);

// For Android 16's records, once all are read: sets `late_tick_ns` if they are in microseconds.
void dialect_find_time_unit(const struct dialect_signs *signs, struct recording *recording);

// Whether `records` start with a call of a method that is named already, if read in `dialect`.
bool dialect_starts_with_named_call(struct packet_dialect dialect, struct span records,
                                    const struct recording *recording);

// Completes the rateless dialect from a survey of the whole file, whose text part is in `surveyed`.
// Where the file does not tell its rate, only its CPU clock is read. Without one it is refused,
// unless it is stored already: then it is read without times.
MUST_CHECK bool dialect_complete_rateless(struct packet_dialect *dialect,
                                          const struct tick_survey *survey,
                                          const struct recording *surveyed,
                                          struct recording *recording, struct error *err);
