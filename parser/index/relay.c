#include "parser/index/relay.h"

#include "parser/model/step.h"

// Each side wakes the other once per batch, since a wake-up costs as much as a block's work.
enum { DIRECT_BLOCKS = 64, SLOTS = 128, BATCH = 32 };

// Like the queues, it starts on a cache line, which makes the copy several times as fast.
struct relayed_block {
    _Alignas(CACHE_LINE_BYTES) struct event events[BLOCK_STEPS];
    size_t count;
    uint32_t thread_number;
};

void relay_init(struct relay *relay, struct queue_sink sink)
{
    *relay = (struct relay){
        .sink = sink, .mutex = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
}

static bool pass_on(struct relay *relay, uint64_t first, uint64_t end, struct error *err)
{
    for (uint64_t i = first; i < end; i++) {
        const struct relayed_block *block = &relay->slots[i % SLOTS];
        if (!relay->sink.take(relay->sink.context, block->thread_number, block->events,
                              block->count, err))
            return false;
    }
    return true;
}

static void *run_sink(void *context)
{
    struct relay *relay = context;
    struct error err;
    pthread_mutex_lock(&relay->mutex);
    while (!relay->has_failed && !(relay->is_closed && relay->taken_count == relay->put_count)) {
        uint64_t first = relay->taken_count;
        uint64_t end = min_u64(relay->put_count, first + BATCH);
        if (end - first < BATCH && !relay->is_closed) {
            pthread_cond_wait(&relay->changed, &relay->mutex);
            continue;
        }
        pthread_mutex_unlock(&relay->mutex);
        bool passed = pass_on(relay, first, end, &err);
        pthread_mutex_lock(&relay->mutex);
        relay->taken_count = end;
        relay->has_failed = !passed;
        if (!passed)
            relay->error = err;
        pthread_cond_signal(&relay->changed);
    }
    pthread_mutex_unlock(&relay->mutex);
    return NULL;
}

// Without a thread the work is only slower, so failing to start one is no error.
static void try_to_start(struct relay *relay)
{
    relay->slots = aligned_alloc(CACHE_LINE_BYTES, SLOTS * sizeof *relay->slots);
    if (relay->slots && pthread_create(&relay->thread, NULL, run_sink, relay) != 0) {
        free(relay->slots);
        relay->slots = NULL;
    }
}

static bool put_block(void *context, uint32_t thread_number, const struct event *events,
                      size_t count, struct error *err)
{
    struct relay *relay = context;
    if (!relay->slots && relay->direct_count++ == DIRECT_BLOCKS)
        try_to_start(relay);
    if (!relay->slots)
        return relay->sink.take(relay->sink.context, thread_number, events, count, err);

    // Only this side changes `put_count`, and it leaves below with the next slot free.
    struct relayed_block *block = &relay->slots[relay->put_count % SLOTS];
    block->thread_number = thread_number;
    block->count = count;
    memcpy(block->events, events, count * sizeof *events);

    pthread_mutex_lock(&relay->mutex);
    if (++relay->put_count % BATCH == 0)
        pthread_cond_signal(&relay->changed);
    while (relay->put_count - relay->taken_count == SLOTS && !relay->has_failed)
        pthread_cond_wait(&relay->changed, &relay->mutex);
    bool has_failed = relay->has_failed;
    if (has_failed)
        *err = relay->error;
    pthread_mutex_unlock(&relay->mutex);
    return !has_failed;
}

struct queue_sink relay_sink(struct relay *relay)
{
    return (struct queue_sink){put_block, relay};
}

bool relay_finish(struct relay *relay, struct error *err)
{
    if (!relay->slots)
        return true;
    pthread_mutex_lock(&relay->mutex);
    relay->is_closed = true;
    pthread_cond_signal(&relay->changed);
    pthread_mutex_unlock(&relay->mutex);
    pthread_join(relay->thread, NULL);
    free(relay->slots);
    relay->slots = NULL;
    if (relay->has_failed)
        *err = relay->error;
    return !relay->has_failed;
}
