// Passes blocks of records to a sink on a second thread, so that reading a trace overlaps with
// building its stacks. Short traces are handled without the thread.
#pragma once
#include "parser/base/ring.h"
#include "parser/model/thread_queues.h"

struct worker_queue {
    struct queue_sink sink;
    uint64_t direct_count; // How many blocks were delivered without the thread.
    struct ring ring;
    struct error error; // The sink's. The thread sets it before it ends.
};

void worker_queue_init(struct worker_queue *worker, struct queue_sink sink);

// Waits until the sink has taken all blocks, and returns false if it failed. Call it even after a
// failure, and before reading anything that the sink writes.
MUST_CHECK bool worker_queue_finish(struct worker_queue *worker, struct error *err);

struct queue_sink worker_queue_sink(struct worker_queue *worker);
