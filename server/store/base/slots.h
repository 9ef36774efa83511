// A bound on how many threads do one kind of work at once. Waiters are served in order of arrival.
#pragma once
#include "parser/base/error.h"

#include <pthread.h>
#include <stdint.h>
#include <sys/queue.h>

struct slots {
    const char *work; // In the plural, for messages: "uploads".
    uint64_t capacity;
    uint64_t max_wait_ns;
    pthread_mutex_t mutex;
    uint64_t taken;
    TAILQ_HEAD(, slot_waiter) waiters;
};

// Holds nothing that needs releasing, but must not be moved afterwards.
void slots_init(struct slots *slots, const char *work, uint64_t capacity, uint64_t max_wait_ns);

// Fails with ERROR_BUSY if no slot comes free in time.
MUST_CHECK bool slots_take(struct slots *slots, struct error *err);

// The same for a caller that has been waiting for something else since `since_ns`.
MUST_CHECK bool slots_take_since(struct slots *slots, uint64_t since_ns, struct error *err);

void slots_release(struct slots *slots);

uint64_t slots_taken(struct slots *slots);
