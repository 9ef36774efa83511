#include "parser/base/beside.h"

#include "parser/base/cancel.h"

#include <errno.h>
#include <pthread.h>

struct other_work {
    work_function *run;
    void *context;
    struct cancel_token *token;
    bool is_done;
    struct error error;
};

static void *run_other(void *context)
{
    struct other_work *work = context;
    cancel_token_swap(work->token);
    work->is_done = work->run(work->context, &work->error);
    return NULL;
}

bool run_beside(work_function *own, work_function *other, void *context, struct error *err)
{
    struct other_work work = {other, context, .token = cancel_token_current()};
    pthread_t thread;
    errno = pthread_create(&thread, NULL, run_other, &work);
    if (errno)
        return error_from_errno(err, "Cannot start a thread");
    bool is_done = !own || own(context, err);
    pthread_join(thread, NULL);
    if (is_done && !work.is_done)
        *err = work.error;
    return is_done && work.is_done;
}
