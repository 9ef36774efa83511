// Groups events by thread, makes each thread's time run forwards, and delivers its records in
// blocks.
//
// Older ART interleaves threads record by record. Building one thread's stacks in a long run keeps
// its tree in the processor's cache and its pattern of calls in the branch predictor.
#pragma once
#include "parser/model/record.h"
#include "parser/model/recording.h"

struct queue_sink {
    // Takes `*block`, and puts there a block that it has finished with, or NULL. Whatever is there
    // afterwards belongs to the caller, even after a failure.
    bool (*exchange)(void *context, struct record_block **block, struct error *err);
    void *context;
};

// The two clocks lie apart. Side by side, GCC moves them through a vector register, which is
// slower.
struct thread_queue {
    uint64_t wall; // The latest time, as events state it.
    struct record *next;
    struct record *end;
    uint64_t cpu;
    uint32_t thread_id;
    uint32_t capacity; // Of its blocks.
    struct record_block *block;
    struct ticks block_start;
    struct ticks wrapped; // What the two clocks have lost by wrapping.
};

enum { RECENT_THREADS = 1024 };

// A block that comes back from the sink is in another core's cache. Unless its lines are claimed
// ahead of time, filling it takes three times as long.
enum { CLAIMED_AHEAD_BYTES = 512 };

// Set the first two members and zero the rest.
struct thread_queues {
    struct recording *recording; // For its limits and clocks; warnings are added to it.
    struct queue_sink sink;
    ARRAY(struct thread_queue) queues;
    struct id_map numbers;
    struct thread_queue *recent[RECENT_THREADS]; // A cache, by the low bits of the id.
    size_t capacity;                             // Of all queues together, in records.
    uint64_t delivered_blocks;
    uint64_t delivered_records;
};

void thread_queues_deinit(struct thread_queues *queues);

// The slow half of thread_queues_add(): the event's thread is not in the cache, its queue is full,
// or a gap is unusual.
MUST_CHECK bool thread_queues_add_slowly(struct thread_queues *queues, const struct event *event,
                                         struct error *err);

// Takes the next event of the file, and skips one that is neither an enter nor an exit. Inside a
// reader's loop, the usual event never leaves the registers.
MUST_CHECK static inline __attribute__((always_inline)) bool
thread_queues_add(struct thread_queues *queues, struct event event, struct error *err)
{
    struct thread_queue *queue = queues->recent[event.thread_id % RECENT_THREADS];
    if (LIKELY(queue && queue->thread_id == event.thread_id && queue->next != queue->end)) {
        uint64_t wall_gap = event.wall - queue->wall;
        uint64_t cpu_gap = event.cpu - queue->cpu;
        if (LIKELY((wall_gap | cpu_gap) <= MAX_SHORT_GAP && event.action != ACTION_UNUSED)) {
            queue->wall = event.wall;
            queue->cpu = event.cpu;
            struct record *record = queue->next++;
            *record = record_of(&event, wall_gap, cpu_gap);
            prefetch_for_writing(record, CLAIMED_AHEAD_BYTES);
            return true;
        }
    }
    // Passing the address of `event` itself would keep it in memory on the quick path too.
    const struct event copy = {event.wall, event.cpu, event.method_id, event.thread_id,
                               event.action};
    return thread_queues_add_slowly(queues, &copy, err);
}

// Delivers each thread's remaining events.
MUST_CHECK bool thread_queues_finish(struct thread_queues *queues, struct error *err);
