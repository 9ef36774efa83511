#include "parser/base/ring.h"

#include <errno.h>

// Says that nothing more will be put, or that nothing more is wanted.
static void close_ring(struct ring *ring)
{
    pthread_mutex_lock(&ring->mutex);
    ring->is_closed = true;
    pthread_mutex_unlock(&ring->mutex);
    pthread_cond_broadcast(&ring->changed);
}

static void *run_thread(void *context)
{
    struct ring *ring = context;
    cancel_token_swap(ring->token);
    ring->run(ring->context);
    close_ring(ring);
    return NULL;
}

bool ring_start(struct ring *ring, size_t slot_count, size_t slot_bytes, void (*run)(void *),
                void *context, struct error *err)
{
    slot_bytes += -slot_bytes % CACHE_LINE_BYTES;
    *ring = (struct ring){.slots = aligned_alloc(CACHE_LINE_BYTES, slot_count * slot_bytes),
                          .slot_bytes = slot_bytes,
                          .slot_count = slot_count,
                          .run = run,
                          .context = context,
                          .token = cancel_token_current(),
                          .mutex = PTHREAD_MUTEX_INITIALIZER,
                          .changed = PTHREAD_COND_INITIALIZER};
    if (!ring->slots)
        return error_no_memory(err);
    errno = pthread_create(&ring->thread, NULL, run_thread, ring);
    if (!errno)
        return true;
    error_from_errno(err, "Cannot start a thread");
    free(ring->slots);
    *ring = (struct ring){0};
    return false;
}

void ring_stop(struct ring *ring)
{
    if (!ring_is_running(ring))
        return;
    close_ring(ring);
    pthread_join(ring->thread, NULL);
    pthread_cond_destroy(&ring->changed);
    pthread_mutex_destroy(&ring->mutex);
    free(ring->slots);
    *ring = (struct ring){0};
}

static void *slot_at(const struct ring *ring, uint64_t number)
{
    return ring->slots + number % ring->slot_count * ring->slot_bytes;
}

void *ring_begin_put(struct ring *ring)
{
    pthread_mutex_lock(&ring->mutex);
    while (ring->put_count - ring->taken_count == ring->slot_count && !ring->is_closed)
        pthread_cond_wait(&ring->changed, &ring->mutex);
    void *slot = ring->is_closed ? NULL : slot_at(ring, ring->put_count);
    pthread_mutex_unlock(&ring->mutex);
    return slot;
}

void *ring_begin_take(struct ring *ring)
{
    pthread_mutex_lock(&ring->mutex);
    while (ring->put_count == ring->taken_count && !ring->is_closed)
        pthread_cond_wait(&ring->changed, &ring->mutex);
    void *slot = ring->put_count == ring->taken_count ? NULL : slot_at(ring, ring->taken_count);
    pthread_mutex_unlock(&ring->mutex);
    return slot;
}

static void advance(struct ring *ring, uint64_t *count)
{
    pthread_mutex_lock(&ring->mutex);
    bool ends_batch = ++*count % (ring->slot_count / RING_BATCHES) == 0;
    pthread_mutex_unlock(&ring->mutex);
    if (ends_batch)
        pthread_cond_broadcast(&ring->changed);
}

void ring_end_put(struct ring *ring)
{
    advance(ring, &ring->put_count);
}

void ring_end_take(struct ring *ring)
{
    advance(ring, &ring->taken_count);
}
