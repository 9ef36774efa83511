// Retries calls to PostgreSQL and S3, and reports their failures.
#pragma once
#include "parser/base/error.h"

#include <pthread.h>
#include <stdint.h>

#define STORE_UNAVAILABLE "store_unavailable"

// Answered with 503.
#define error_unavailable(err, ...) error_set(err, ERROR_BUSY, STORE_UNAVAILABLE, __VA_ARGS__)

// A circuit breaker. For half a second after a call has finally failed, other calls get the same
// error immediately. Otherwise each thread in a queue would wait through its own time-out.
struct outage {
    pthread_mutex_t mutex;
    uint64_t until_ns;
    struct error error;
};

#define OUTAGE_INITIALIZER ((struct outage){.mutex = PTHREAD_MUTEX_INITIALIZER})

enum attempt {
    ATTEMPT_DONE,
    ATTEMPT_REFUSED,   // The store works, and would refuse again.
    ATTEMPT_FAILED,    // Another attempt may work.
    ATTEMPT_THROTTLED, // The same, but the store asks for fewer requests.
    ATTEMPT_TIMED_OUT  // Not retried, since the caller has waited long enough.
};

// Calls `attempt` up to three times, with short pauses, and up to six times, with longer ones,
// while the store throttles it. It must be safe to repeat. Cancelling ends a pause.
MUST_CHECK bool retry_call(struct outage *outage,
                           enum attempt (*attempt)(void *context, struct error *), void *context,
                           struct error *err);

void outage_begin(struct outage *outage, const struct error *cause);
