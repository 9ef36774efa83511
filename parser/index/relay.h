// Passes blocks of events to a sink on a second thread, so that reading and unpacking a trace
// overlap with building its stacks. The thread starts only once a trace has proved long.
#pragma once
#include "parser/model/thread_queues.h"

#include <pthread.h>

struct relay {
    struct queue_sink sink;
    uint64_t direct_count;       // Of the blocks passed on without the thread.
    struct relayed_block *slots; // A ring; NULL until the thread runs.
    pthread_t thread;

    pthread_mutex_t mutex; // Guards all below.
    pthread_cond_t changed;
    uint64_t put_count;
    uint64_t taken_count;
    bool is_closed;
    bool has_failed;
    struct error error;
};

void relay_init(struct relay *relay, struct queue_sink sink);

// Waits until the sink has taken all blocks, and false if it failed. Call it whatever happened, and
// before looking at anything that the sink touches.
MUST_CHECK bool relay_finish(struct relay *relay, struct error *err);

struct queue_sink relay_sink(struct relay *relay);
