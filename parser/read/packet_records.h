// The variable-length records of the packet layout, in the dialects of Android 16 and 17.
#pragma once
#include "parser/read/reader.h"

// No record is longer: three LEB128 numbers of 64 bits.
enum { MAX_PACKET_RECORD_BYTES = 30 };

struct packet_dialect {
    bool has_both_clocks;
    uint64_t first_tick;
    uint64_t ticks_per_second; // 0 in the Android 16 dialect.
};

// Each field of a record is a difference from the record before; these are the sums so far.
struct packet_sums {
    uint64_t word;
    uint64_t wall;
    uint64_t cpu;
    uint64_t method_id;
};

// Decodes the records that start before `stop`, at most `max` of them, and moves `*at` past them.
// MAX_PACKET_RECORD_BYTES must be readable from any place before `stop`. Returns how many there
// were, or -1 if a number is longer than 64 bits.
long decode_packet_records(const struct packet_dialect *dialect, struct packet_sums *sums,
                           uint32_t thread_id, const uint8_t **at, const uint8_t *stop, size_t max,
                           struct event *events_out);
