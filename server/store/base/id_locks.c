#include "server/store/base/id_locks.h"

static bool is_held(const struct id_locks *locks, const struct content_id *id)
{
    for (struct id_lock *lock = LIST_FIRST(&locks->held); lock; lock = LIST_NEXT(lock, link))
        if (content_id_equals(&lock->id, id))
            return true;
    return false;
}

void id_lock_take(struct id_lock *lock, struct id_locks *locks, const struct content_id *id)
{
    *lock = (struct id_lock){.locks = locks, .id = *id};
    pthread_mutex_lock(&locks->mutex);
    while (is_held(locks, id))
        pthread_cond_wait(&locks->released, &locks->mutex);
    LIST_INSERT_HEAD(&locks->held, lock, link);
    pthread_mutex_unlock(&locks->mutex);
}

void id_lock_release(struct id_lock *lock)
{
    pthread_mutex_lock(&lock->locks->mutex);
    LIST_REMOVE(lock, link);
    pthread_cond_broadcast(&lock->locks->released);
    pthread_mutex_unlock(&lock->locks->mutex);
}
