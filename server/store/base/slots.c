#include "server/store/base/slots.h"

#include "parser/base/clock.h"
#include "server/store/base/threads.h"

#include <inttypes.h>

struct slot_waiter {
    uint64_t since_ns;
    pthread_cond_t wake;
    bool is_served;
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

static void join_queue(struct slots *slots, struct slot_waiter *waiter)
{
    struct slot_waiter *later = TAILQ_FIRST(&slots->waiters);
    while (later && later->since_ns <= waiter->since_ns)
        later = TAILQ_NEXT(later, link);
    if (later)
        TAILQ_INSERT_BEFORE(later, waiter, link);
    else
        TAILQ_INSERT_TAIL(&slots->waiters, waiter, link);
    slots->waiting++;
}

static void leave_queue(struct slots *slots, struct slot_waiter *waiter)
{
    TAILQ_REMOVE(&slots->waiters, waiter, link);
    slots->waiting--;
}

static bool check_deadline(const struct slots *slots, uint64_t deadline_ns, struct error *err)
{
    return steady_now_ns() < deadline_ns ||
           error_set(err, ERROR_BUSY, "busy",
                     "The server is busy with other %s (it runs %" PRIu64
                     " at a time). Try again in a few seconds.",
                     slots->work, slots->capacity);
}

static bool take(struct slots *slots, uint64_t since_ns, uint64_t deadline_ns, struct error *err)
{
    struct slot_waiter waiter = {.since_ns = since_ns, .wake = PTHREAD_COND_INITIALIZER};
    pthread_mutex_lock(&slots->mutex);
    waiter.is_served = slots->taken < slots->capacity;
    if (waiter.is_served)
        slots->taken++;
    else
        join_queue(slots, &waiter);
    while (!waiter.is_served && check_deadline(slots, deadline_ns, err) &&
           wait_unless_cancelled(&waiter.wake, &slots->mutex, err)) {
    }
    if (!waiter.is_served)
        leave_queue(slots, &waiter);
    pthread_mutex_unlock(&slots->mutex);
    pthread_cond_destroy(&waiter.wake);
    return waiter.is_served;
}

bool slots_take(struct slots *slots, struct error *err)
{
    return slots_take_since(slots, steady_now_ns(), err);
}

bool slots_take_since(struct slots *slots, uint64_t since_ns, struct error *err)
{
    return take(slots, since_ns, since_ns + slots->max_wait_ns, err);
}

bool slots_take_patiently(struct slots *slots, uint64_t since_ns, struct error *err)
{
    return take(slots, since_ns, UINT64_MAX, err);
}

void slots_release(struct slots *slots)
{
    pthread_mutex_lock(&slots->mutex);
    struct slot_waiter *next = TAILQ_FIRST(&slots->waiters);
    if (next) {
        // The slot stays taken, so that a newcomer cannot jump the queue.
        leave_queue(slots, next);
        next->is_served = true;
        pthread_cond_signal(&next->wake);
    } else {
        slots->taken--;
    }
    pthread_mutex_unlock(&slots->mutex);
}
