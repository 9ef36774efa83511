#include "parser/index/worker_queue.h"

#include "parser/model/step.h"

enum { DIRECT_BLOCKS = 64, SLOTS = 256 };

// The records start on a cache line, as in the thread queues, which makes copying several times
// faster.
struct slot {
    struct record records[BLOCK_STEPS];
    struct record_block block;
};

void worker_queue_init(struct worker_queue *worker, struct queue_sink sink)
{
    *worker = (struct worker_queue){.sink = sink};
}

static void run_worker(void *context)
{
    struct worker_queue *worker = context;
    for (const struct slot *slot; (slot = ring_begin_take(&worker->ring));) {
        if (!worker->sink.take(worker->sink.context, &slot->block, &worker->error))
            break;
        ring_end_take(&worker->ring);
    }
}

static bool put_block(void *context, const struct record_block *block, struct error *err)
{
    struct worker_queue *worker = context;
    if (worker->direct_count < DIRECT_BLOCKS) {
        worker->direct_count++;
        return worker->sink.take(worker->sink.context, block, err);
    }
    if (!ring_is_running(&worker->ring) &&
        !ring_start(&worker->ring, SLOTS, sizeof(struct slot), run_worker, worker, err))
        return false;
    struct slot *slot = ring_begin_put(&worker->ring);
    if (!slot) {
        *err = worker->error;
        return false;
    }
    slot->block = *block;
    slot->block.records =
        memcpy(slot->records, block->records, block->count * sizeof *block->records);
    ring_end_put(&worker->ring);
    return true;
}

struct queue_sink worker_queue_sink(struct worker_queue *worker)
{
    return (struct queue_sink){put_block, worker};
}

bool worker_queue_finish(struct worker_queue *worker, struct error *err)
{
    ring_stop(&worker->ring);
    if (worker->error.kind != ERROR_NONE)
        *err = worker->error;
    return worker->error.kind == ERROR_NONE;
}
