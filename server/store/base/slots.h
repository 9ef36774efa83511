// Limits how many threads do one kind of work at once: a semaphore with a fair queue and a
// time-out. A thread whose work is cancelled leaves the queue.
#pragma once
#include "parser/base/error.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <sys/queue.h>

struct slots {
    const char *work; // In the plural, for messages: "uploads".
    uint64_t capacity;
    uint64_t max_wait_ns;

    // Any thread may read these two.
    atomic_uint_least64_t taken;
    atomic_uint_least64_t waiting;

    pthread_mutex_t mutex;
    TAILQ_HEAD(, slot_waiter) waiters;
};

// Holds nothing that needs releasing, but must not be moved afterwards.
void slots_init(struct slots *slots, const char *work, uint64_t capacity, uint64_t max_wait_ns);

// Fails with ERROR_BUSY if no slot comes free in time.
MUST_CHECK bool slots_take(struct slots *slots, struct error *err);

// The same for a caller that has been waiting for something else since `since_ns`. Whoever has
// waited longest is served first.
MUST_CHECK bool slots_take_since(struct slots *slots, uint64_t since_ns, struct error *err);

// The same without the time-out, for the last steps of work that would be lost by a refusal.
MUST_CHECK bool slots_take_patiently(struct slots *slots, uint64_t since_ns, struct error *err);

void slots_release(struct slots *slots);
