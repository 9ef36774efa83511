// Sorts events by thread, so that each thread's can be taken a block at a time.
//
// Older ART interleaves threads record by record. Building one thread's stacks in a long run keeps
// its tree in the processor's cache and its pattern of calls in the branch predictor.
#pragma once
#include "parser/model/event.h"
#include "parser/model/recording.h"

// Takes from 1 to BLOCK_STEPS events of one thread. Threads are numbered as they first appear, but
// their first blocks may come in any order.
struct queue_sink {
    bool (*take)(void *context, uint32_t thread_number, const struct event *events, size_t count,
                 struct error *err);
    void *context;
};

enum { RECENT_THREADS = 1024 };

struct thread_queues {
    struct recording *recording; // For its limits; warnings are added to it.
    struct queue_sink sink;
    ARRAY(struct thread_queue) queues;
    struct id_map numbers;
    uint32_t recent[RECENT_THREADS]; // By the low bits of an id: the number last found for them.
    size_t capacity;                 // Of all queues together, in events.
};

// Call thread_queues_deinit() even if this fails.
MUST_CHECK bool thread_queues_init(struct thread_queues *queues, struct recording *recording,
                                   struct queue_sink sink, struct error *err);
void thread_queues_deinit(struct thread_queues *queues);

// It skips records that are neither an enter nor an exit.
struct event_sink thread_queues_sink(struct thread_queues *queues);

// Hands over what is left of each thread.
MUST_CHECK bool thread_queues_finish(struct thread_queues *queues, struct error *err);
