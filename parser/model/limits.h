// What a trace may hold. Past a limit it is refused as too large, so memory stays bounded.
#pragma once
#include "parser/base/error.h"

#include <stdint.h>

struct trace_limits {
    uint64_t max_unpacked_bytes; // Of a gzipped file.
    uint64_t max_name_bytes;     // Of all method and thread names together.
    uint32_t max_threads;
    uint32_t max_methods;
    uint32_t max_depth;
    uint32_t max_call_paths;
};

#define DEFAULT_TRACE_LIMITS                                                                       \
    ((struct trace_limits){                                                                        \
        .max_unpacked_bytes = UINT64_C(16) << 30,                                                  \
        .max_name_bytes = UINT64_C(1) << 30,                                                       \
        .max_threads = 100000,                                                                     \
        .max_methods = 4000000,                                                                    \
        .max_depth = 1000000,                                                                      \
        .max_call_paths = 20000000,                                                                \
    })

// About 2.3 years. The index keeps a time in seven bytes.
#define MAX_TIME_NS ((UINT64_C(1) << 56) - 1)

// False, with ERROR_TOO_LARGE, if there are more than `max` of `what` (a plural noun).
MUST_CHECK bool check_count(uint64_t count, uint64_t max, const char *what, struct error *err);

// Both fill `err` and return false.
bool error_unpacks_too_large(struct error *err, uint64_t max_bytes);
bool error_too_many_name_bytes(struct error *err, uint64_t max_bytes);
