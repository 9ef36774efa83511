// The variable-length records of the packet layout, in the dialects of Android 16 and 17.
#pragma once
#include "parser/read/reader.h"

// No record is longer: three LEB128 numbers of 64 bits.
enum { MAX_PACKET_RECORD_BYTES = 30 };

// At this rate, ticks are taken as they are. A header states it if they are CPU nanoseconds.
enum { UNSCALED_TICKS = 1 };

struct packet_dialect {
    bool has_both_clocks;
    bool is_rateless;  // See packet_dialects.h.
    uint64_t start_ns; // On the device's monotonic clock.
    uint64_t first_tick;
    uint64_t ticks_per_second; // 0 in the Android 16 dialect.
    // Ticks of an unknown length are left out, and the CPU clock takes their place if there is one.
    enum { KEEP_ALL_TIMES, KEEP_CPU_TIMES, KEEP_NO_TIMES } kept_times;
};

// Each field of a record is a delta from the record before; these are the running sums.
struct packet_sums {
    uint64_t word;
    uint64_t wall;
    uint64_t cpu;
    uint64_t method_id;
};

// Decodes up to `max` records from `in` and returns how many. It stops when no more than
// `spare_bytes` are left, or at a record that is cut off or damaged, which fails the cursor.
size_t packet_records_decode(const struct packet_dialect *dialect, struct packet_sums *sums,
                             uint32_t thread_id, struct cursor *in, size_t spare_bytes, size_t max,
                             struct event *events_out);
