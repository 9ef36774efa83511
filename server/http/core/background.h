// Work that no request waits for. One thread of low priority gives each task its turn.
#pragma once
#include "parser/base/cancel.h"
#include "parser/base/units.h"

#include <pthread.h>
#include <stdint.h>

struct server;

#define BACKGROUND_STEP_NS (500 * NS_PER_MS) // How long a task works before the next has its turn.
#define BACKGROUND_REST_NS (60 * NS_PER_SECOND)

// Does a short step of whatever is due, and logs its failures. Returns how long the task can rest:
// 0 if it has more to do. It may be called sooner than that.
typedef uint64_t background_task(struct server *server);

struct background {
    struct server *server;
    background_task *const *tasks; // Ends with NULL.
    pthread_t thread;
    bool is_running;
    struct cancel_token token;
    pthread_mutex_t mutex;
    pthread_cond_t changed;
    bool is_woken;
};

// Runs every task once right away. `background` must not be moved afterwards.
MUST_CHECK bool background_start(struct background *background, struct server *server,
                                 background_task *const *tasks, struct error *err);

// Cancels the running step and waits for it. Accepts a zeroed struct.
void background_stop(struct background *background);

// Ends the tasks' rest. Any thread may call it.
void background_wake(struct background *background);
