#include "server/store/base/threads.h"

#include "parser/base/beside.h"
#include "parser/base/cancel.h"
#include "parser/base/clock.h"

#include <sys/resource.h>
#include <unistd.h>

#define CANCEL_POLL_NS (50 * NS_PER_MS)

// Such a thread gets about a tenth as much of a busy processor as an interactive one, so it still
// advances.
enum { BULK_NICENESS = 10 };

void wait_until(pthread_cond_t *condition, pthread_mutex_t *mutex, uint64_t deadline_ns)
{
    struct timespec deadline = timespec_of(deadline_ns);
    pthread_cond_clockwait(condition, mutex, CLOCK_MONOTONIC, &deadline);
}

bool wait_unless_cancelled(pthread_cond_t *condition, pthread_mutex_t *mutex, struct error *err)
{
    if (!cancel_check(err))
        return false;
    wait_until(condition, mutex, steady_now_ns() + CANCEL_POLL_NS);
    return true;
}

// On Linux each thread has its own niceness, and the process id stands for the first thread.
void lower_thread_priority(void)
{
    (void)setpriority(PRIO_PROCESS, (id_t)gettid(),
                      getpriority(PRIO_PROCESS, (id_t)getpid()) + BULK_NICENESS);
}

struct bulk_work {
    work_function *work;
    void *context;
};

static bool run_bulk_work(void *context, struct error *err)
{
    const struct bulk_work *bulk = context;
    lower_thread_priority();
    return bulk->work(bulk->context, err);
}

bool run_at_low_priority(bool (*work)(void *context, struct error *err), void *context,
                         struct error *err)
{
    return run_beside(NULL, run_bulk_work, &(struct bulk_work){work, context}, err);
}
