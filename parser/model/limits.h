// What a trace may hold. Past a limit it is refused as too large, so memory stays bounded.
#pragma once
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
