#include "server/http/core/background.h"

#include "parser/base/clock.h"
#include "parser/base/numbers.h"
#include "server/store/base/threads.h"

#include <errno.h>

#define MAX_REST_NS (3600 * NS_PER_SECOND)

static void rest(struct background *background, uint64_t rest_ns)
{
    uint64_t deadline_ns = steady_now_ns() + rest_ns;
    pthread_mutex_lock(&background->mutex);
    while (!background->is_woken && steady_now_ns() < deadline_ns)
        wait_until(&background->changed, &background->mutex, deadline_ns);
    background->is_woken = false;
    pthread_mutex_unlock(&background->mutex);
}

static void *run_tasks(void *context)
{
    struct background *background = context;
    lower_thread_priority();
    cancel_token_swap(&background->token);
    while (!background->token.is_cancelled) {
        uint64_t rest_ns = MAX_REST_NS;
        for (background_task *const *task = background->tasks; *task; task++)
            rest_ns = min_u64(rest_ns, (*task)(background->server));
        rest(background, rest_ns);
    }
    return NULL;
}

bool background_start(struct background *background, struct server *server,
                      background_task *const *tasks, struct error *err)
{
    *background = (struct background){.server = server,
                                      .tasks = tasks,
                                      .mutex = PTHREAD_MUTEX_INITIALIZER,
                                      .changed = PTHREAD_COND_INITIALIZER};
    errno = pthread_create(&background->thread, NULL, run_tasks, background);
    background->is_running = errno == 0;
    return background->is_running || error_from_errno(err, "Cannot start a thread");
}

void background_stop(struct background *background)
{
    if (!background->is_running)
        return;
    background->token.is_cancelled = true;
    background_wake(background);
    pthread_join(background->thread, NULL);
    background->is_running = false;
}

void background_wake(struct background *background)
{
    pthread_mutex_lock(&background->mutex);
    background->is_woken = true;
    pthread_cond_signal(&background->changed);
    pthread_mutex_unlock(&background->mutex);
}
