// A ring of equal slots, which one thread fills and another empties in the same order.
#pragma once
#include "parser/base/cancel.h"
#include "parser/base/memory.h"

#include <pthread.h>

// A thread that has had to wait is woken only once this share of the slots is ready for it, since a
// wake-up costs as much as the work on a slot.
enum { RING_BATCHES = 4 };

struct ring {
    char *slots; // NULL unless the ring is running.
    size_t slot_bytes;
    size_t slot_count;
    pthread_t thread;
    void (*run)(void *context);
    void *context;
    struct cancel_token *token;

    pthread_mutex_t mutex; // Guards all below.
    pthread_cond_t changed;
    uint64_t put_count;
    uint64_t taken_count;
    bool is_closed;
};

// Starts `run` on a new thread, which uses one end of the ring while the caller uses the other. It
// works under the caller's cancel token, and the ring is closed when it returns. `slot_count` is a
// multiple of RING_BATCHES, and each slot starts on a cache line. The ring must not move while it
// runs. On failure it is left zeroed, which means not running.
MUST_CHECK bool ring_start(struct ring *ring, size_t slot_count, size_t slot_bytes,
                           void (*run)(void *), void *context, struct error *err);

// Closes the ring, waits for its thread and frees the slots. It does nothing unless it is running.
void ring_stop(struct ring *ring);

static inline bool ring_is_running(const struct ring *ring)
{
    return ring->slots != NULL;
}

// Waits for a slot to fill, which ring_end_put() then passes on. NULL once the ring is closed.
void *ring_begin_put(struct ring *ring);
void ring_end_put(struct ring *ring);

// Waits for the oldest filled slot, which stays the same until ring_end_take() frees it. NULL once
// the ring is closed and empty.
void *ring_begin_take(struct ring *ring);
void ring_end_take(struct ring *ring);
