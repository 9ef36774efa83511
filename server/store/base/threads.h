// Waiting that can be cancelled, and the lower priority of bulk work.
#pragma once
#include "parser/base/error.h"

#include <pthread.h>
#include <stdint.h>

// Like pthread_cond_wait(), but it also returns at `deadline_ns` on the steady clock.
void wait_until(pthread_cond_t *condition, pthread_mutex_t *mutex, uint64_t deadline_ns);

// Like pthread_cond_wait(), but it returns often enough to notice a cancellation, and then fails.
MUST_CHECK bool wait_unless_cancelled(pthread_cond_t *condition, pthread_mutex_t *mutex,
                                      struct error *err);

// From now on, the calling thread and those that it starts give way to interactive work. Only a
// privileged process could undo this, so the thread must end with its bulk work.
void lower_thread_priority(void);

// Runs `work` on a thread of lower priority, under the caller's cancel token, and waits for it.
MUST_CHECK bool run_at_low_priority(bool (*work)(void *context, struct error *err), void *context,
                                    struct error *err);
