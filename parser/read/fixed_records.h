// The binary header and fixed-size records that the regular and streaming layouts share.
#pragma once
#include "parser/read/reader.h"

struct fixed_records {
    size_t record_bytes;         // 9, 10 or 14.
    struct latest_times *latest; // By thread id, to tell when a 32-bit clock wraps.
};

// Reads the binary header and moves to the first record. Call the deinit even if it fails.
MUST_CHECK bool fixed_records_init(struct fixed_records *records, struct reader *reader,
                                   struct error *err);
void fixed_records_deinit(struct fixed_records *records);

bool fixed_records_have_both_clocks(const struct fixed_records *records);

// Takes the whole records in the stream's window. In the streaming layout it stops at a packet.
MUST_CHECK bool fixed_records_decode(struct fixed_records *records, struct reader *reader,
                                     struct error *err);
