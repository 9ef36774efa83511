// The blocks of records that wait for the builder, and the two threads that work them off.
//
// A worker thread builds stacks while the trace is being read. Whenever it falls behind, the
// reading thread builds too, so that both cores stay busy. Each of the trace's threads has a lane,
// which one of the two takes at a time. Short traces are built without the worker.
#pragma once
#include "parser/base/cancel.h"
#include "parser/model/builder.h"
#include "parser/model/thread_queues.h"

struct backlog {
    struct builder *builder;
    struct cancel_token *token;
    pthread_t worker;
    bool has_worker;

    pthread_mutex_t mutex; // Guards all below.
    pthread_cond_t changed;
    ARRAY(struct block_lane) lanes; // As the builder numbers the threads.
    // The list of lanes that have blocks and are not taken; NO_INDEX if there is none.
    uint32_t first_ready;
    uint32_t last_ready;
    size_t block_count;          // Waiting or being built.
    struct record_block *spares; // A list of built blocks of the full size.
    bool is_closed;              // No more blocks will come.
    struct error error;          // The builder's first.
};

// It must not move afterwards.
void backlog_init(struct backlog *backlog, struct builder *builder);
void backlog_deinit(struct backlog *backlog);

struct queue_sink backlog_sink(struct backlog *backlog);

// Builds what is left, and returns false if the builder failed. Call it even after a failure, and
// before reading anything that the builder writes.
MUST_CHECK bool backlog_finish(struct backlog *backlog, struct error *err);
