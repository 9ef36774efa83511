#include "server/store/base/slots.h"

#include "parser/base/clock.h"

#include <inttypes.h>

struct slot_waiter {
    pthread_cond_t wake;
    bool served;
    TAILQ_ENTRY(slot_waiter) link;
};

void slots_init(struct slots *slots, const char *work, uint64_t capacity, uint64_t max_wait_ns)
{
    *slots = (struct slots){.work = work,
                            .capacity = capacity,
                            .max_wait_ns = max_wait_ns,
                            .mutex = PTHREAD_MUTEX_INITIALIZER};
    TAILQ_INIT(&slots->waiters);
}

// The mutex is held.
static bool wait_for_turn(struct slots *slots, uint64_t since_ns)
{
    struct slot_waiter waiter = {.served = false};
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&waiter.wake, &attributes);
    pthread_condattr_destroy(&attributes);

    struct timespec deadline = timespec_of(since_ns + slots->max_wait_ns);
    TAILQ_INSERT_TAIL(&slots->waiters, &waiter, link);
    for (int failure = 0; !waiter.served && !failure;)
        failure = pthread_cond_timedwait(&waiter.wake, &slots->mutex, &deadline);
    if (!waiter.served)
        TAILQ_REMOVE(&slots->waiters, &waiter, link);
    pthread_cond_destroy(&waiter.wake);
    return waiter.served;
}

bool slots_take(struct slots *slots, struct error *err)
{
    return slots_take_since(slots, steady_now_ns(), err);
}

bool slots_take_since(struct slots *slots, uint64_t since_ns, struct error *err)
{
    pthread_mutex_lock(&slots->mutex);
    bool served = slots->taken < slots->capacity;
    if (served)
        slots->taken++;
    else
        served = wait_for_turn(slots, since_ns);
    pthread_mutex_unlock(&slots->mutex);
    return served || error_set(err, ERROR_BUSY, "busy",
                               "The server is busy with other %s (it runs %" PRIu64
                               " at a time). Try again in a few seconds.",
                               slots->work, slots->capacity);
}

void slots_release(struct slots *slots)
{
    pthread_mutex_lock(&slots->mutex);
    struct slot_waiter *next = TAILQ_FIRST(&slots->waiters);
    if (next) {
        // The slot stays taken, so that a newcomer cannot jump the queue.
        TAILQ_REMOVE(&slots->waiters, next, link);
        next->served = true;
        pthread_cond_signal(&next->wake);
    } else {
        slots->taken--;
    }
    pthread_mutex_unlock(&slots->mutex);
}

uint64_t slots_taken(struct slots *slots)
{
    pthread_mutex_lock(&slots->mutex);
    uint64_t taken = slots->taken;
    pthread_mutex_unlock(&slots->mutex);
    return taken;
}
