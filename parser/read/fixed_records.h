// The binary header and fixed-size records that the regular and streaming layouts share.
#pragma once
#include "parser/read/reader.h"

struct fixed_records {
    size_t record_bytes;  // 9, 10 or 14.
    uint32_t packet_mark; // The thread id that starts a packet instead of a record, or NO_INDEX.
};

// Reads the binary header and moves to the first record.
MUST_CHECK bool fixed_records_init(struct fixed_records *records, struct reader *reader,
                                   bool has_packets, struct error *err);

bool fixed_records_have_both_clocks(const struct fixed_records *records);

// Decodes the complete records in the stream's window. In the streaming layout it stops at a
// packet.
MUST_CHECK bool fixed_records_decode(struct fixed_records *records, struct reader *reader,
                                     struct error *err);
