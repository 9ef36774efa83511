// What a trace may hold. Past a limit it is refused as too large, so memory stays bounded.
#pragma once
#include "parser/base/error.h"

#include <stdint.h>

struct trace_limits {
    uint64_t max_unpacked_bytes; // The size that a gzip file or a zip may unpack to.
    uint64_t max_name_bytes;     // For all method and thread names together.
    uint32_t max_threads;
    uint32_t max_methods;
    uint32_t max_depth;
    uint32_t max_call_paths;
    uint32_t max_app_events; // Of a system trace's app. They are sorted in memory.
};

// Macros, so that the server's options can quote them.
#define DEFAULT_MAX_UNPACKED_GIB 16
#define DEFAULT_MAX_NAMES_GIB 1
#define DEFAULT_MAX_THREADS 100000
#define DEFAULT_MAX_METHODS 4000000
#define DEFAULT_MAX_DEPTH 1000000
#define DEFAULT_MAX_CALL_PATHS 20000000
#define DEFAULT_MAX_APP_EVENTS 20000000

#define DEFAULT_TRACE_LIMITS                                                                       \
    ((struct trace_limits){                                                                        \
        .max_unpacked_bytes = (uint64_t)DEFAULT_MAX_UNPACKED_GIB << 30,                            \
        .max_name_bytes = (uint64_t)DEFAULT_MAX_NAMES_GIB << 30,                                   \
        .max_threads = DEFAULT_MAX_THREADS,                                                        \
        .max_methods = DEFAULT_MAX_METHODS,                                                        \
        .max_depth = DEFAULT_MAX_DEPTH,                                                            \
        .max_call_paths = DEFAULT_MAX_CALL_PATHS,                                                  \
        .max_app_events = DEFAULT_MAX_APP_EVENTS,                                                  \
    })

// About 2.3 years. The index keeps a time in seven bytes.
#define MAX_TIME_NS ((UINT64_C(1) << 56) - 1)

// False, with ERROR_TOO_LARGE, if there are more than `max` of `what` (a plural noun).
MUST_CHECK bool limit_check_count(uint64_t count, uint64_t max, const char *what,
                                  struct error *err);

// Both fill `err` and return false.
bool error_unpacks_too_large(struct error *err, uint64_t max_bytes);
bool error_too_many_name_bytes(struct error *err, uint64_t max_bytes);
