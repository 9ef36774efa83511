// Groups events by thread, makes each thread's time run forwards, and delivers its records in
// blocks.
//
// Older ART interleaves threads record by record. Building one thread's stacks in a long run keeps
// its tree in the processor's cache and its pattern of calls in the branch predictor.
#pragma once
#include "parser/model/record.h"
#include "parser/model/recording.h"

struct queue_sink {
    bool (*take)(void *context, const struct record_block *block, struct error *err);
    void *context;
};

enum { RECENT_THREADS = 1024 };

// Set the first two members and zero the rest.
struct thread_queues {
    struct recording *recording; // For its limits and clocks; warnings are added to it.
    struct queue_sink sink;
    ARRAY(struct thread_queue) queues;
    struct id_map numbers;
    struct thread_queue *recent[RECENT_THREADS]; // A cache, by the low bits of the id.
    size_t capacity;                             // Of all queues together, in records.
};

void thread_queues_deinit(struct thread_queues *queues);

// It skips records that are neither an enter nor an exit.
struct event_sink thread_queues_sink(struct thread_queues *queues);

// Delivers each thread's remaining events.
MUST_CHECK bool thread_queues_finish(struct thread_queues *queues, struct error *err);
