// How often a store across the network is tried, and how its failure is reported.
#pragma once
#include "parser/base/error.h"

#include <pthread.h>
#include <stdint.h>

#define STORE_UNAVAILABLE "store_unavailable"

// Answered with 503.
#define error_unavailable(err, ...) error_set(err, ERROR_BUSY, STORE_UNAVAILABLE, __VA_ARGS__)

// After a store has failed for good, others get the same error at once for a moment. Otherwise each
// thread in a queue for a connection or an id would sit out a time-out of its own.
struct outage {
    pthread_mutex_t mutex;
    uint64_t until_ns;
    struct error error;
};

#define OUTAGE_INITIALIZER ((struct outage){.mutex = PTHREAD_MUTEX_INITIALIZER})

enum attempt {
    ATTEMPT_DONE,
    ATTEMPT_REFUSED,  // The store works, and would say the same again.
    ATTEMPT_FAILED,   // Another attempt may work.
    ATTEMPT_TIMED_OUT // Waiting as long again would help no one.
};

// Calls `attempt` up to three times, with short pauses. It must be safe to repeat.
MUST_CHECK bool retry(struct outage *outage, enum attempt (*attempt)(void *context, struct error *),
                      void *context, struct error *err);

void outage_begin(struct outage *outage, const struct error *cause);
