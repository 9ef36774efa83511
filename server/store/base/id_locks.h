// A lock for each id, so that storing, deleting and indexing one file happen one at a time
// without blocking work on other files.
#pragma once
#include "server/store/base/content_id.h"

#include <pthread.h>
#include <sys/queue.h>

// Lives on the stack of the thread that holds it.
struct id_lock {
    struct id_locks *locks;
    struct content_id id;
    LIST_ENTRY(id_lock) link;
};

struct id_locks {
    pthread_mutex_t mutex;
    pthread_cond_t released;
    LIST_HEAD(, id_lock) held;
};

#define ID_LOCKS_INITIALIZER                                                                       \
    ((struct id_locks){.mutex = PTHREAD_MUTEX_INITIALIZER, .released = PTHREAD_COND_INITIALIZER})

void id_lock_take(struct id_lock *lock, struct id_locks *locks, const struct content_id *id);
void id_lock_release(struct id_lock *lock);
