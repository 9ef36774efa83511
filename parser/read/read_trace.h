// The entry point to all readers: unpacks a file, detects its format and reads it.
#pragma once
#include "parser/model/thread_queues.h"
#include "parser/read/input.h"

// Adds the trace's events to `queues` and fills their recording with all the rest.
MUST_CHECK bool read_trace(struct input input, struct thread_queues *queues, struct error *err);

// Checks by its first bytes that a file is a trace. If not, it fails as read_trace() would.
MUST_CHECK bool check_starts_as_trace(struct input input, struct error *err);

// The same, and it also unpacks a gzipped trace to its end, to learn its size. Even after a
// failure, `*unpacked_bytes_out` tells how much was unpacked, which is 0 without gzip.
MUST_CHECK bool measure_gzipped_trace(struct input input, uint64_t max_unpacked_bytes,
                                      uint64_t *unpacked_bytes_out, struct error *err);
