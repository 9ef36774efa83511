#include "server/store/base/threads.h"

#include "parser/base/cancel.h"
#include "parser/base/clock.h"

#include <errno.h>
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
    bool (*work)(void *context, struct error *err);
    void *context;
    struct error *err;
    struct cancel_token *token;
    bool is_done;
};

static void *run_bulk_work(void *context)
{
    struct bulk_work *bulk = context;
    lower_thread_priority();
    cancel_token_swap(bulk->token);
    bulk->is_done = bulk->work(bulk->context, bulk->err);
    return NULL;
}

bool run_at_low_priority(bool (*work)(void *context, struct error *err), void *context,
                         struct error *err)
{
    struct bulk_work bulk = {work, context, err, cancel_token_current(), false};
    pthread_t thread;
    errno = pthread_create(&thread, NULL, run_bulk_work, &bulk);
    if (errno)
        return error_from_errno(err, "Cannot start a thread");
    pthread_join(thread, NULL);
    return bulk.is_done;
}
