// Walks through a thread's recorded time in the selected range, one unchanged stack after another.
#pragma once
#include "parser/index/blocks.h"
#include "parser/query/selection.h"

struct stack_span {
    uint32_t node; // Of the index; 0 while the stack is empty.
    uint64_t start_ns;
    uint64_t end_ns; // After `start_ns`, unless the walk includes instants.
    uint64_t cpu_ns; // Includes that of the stacks just before it that took no wall time.
};

struct span_walk {
    const struct selection *selection;
    const struct index_thread *thread;
    uint32_t next_block;
    struct block_cursor cursor;
    struct triple exceptions[BLOCK_STEPS]; // The cursor's.
    uint64_t carried_cpu_ns;               // Of stacks that took no wall time, for the next span.
    bool has_ended;
    bool includes_instants; // Set it to get the stacks that last no wall time too, each with its
                            // own CPU time.
    struct error error;
};

// It must not move afterwards.
void span_walk_init(struct span_walk *walk, const struct selection *selection,
                    const struct index_thread *thread);

// False at the end. The last span reaches to where the thread's open calls are taken to end.
bool span_walk_next(struct span_walk *walk, struct stack_span *span_out);

// Skips the spans of the current block that end by `time_ns`, and returns their time. That is much
// quicker than taking each one. Call it only straight after span_walk_next().
struct times span_walk_skip(struct span_walk *walk, uint64_t time_ns);

// Call this after the walk has ended. It fails if the walk stopped at damage to the index.
MUST_CHECK bool span_walk_succeeded(const struct span_walk *walk, struct error *err);

// Whether the selected clock is the one that the trace's time axis uses.
static inline bool selection_is_on_axis(const struct selection *selection)
{
    return selection->clock == CLOCK_WALL || !selection->index->metadata.has_wall;
}

// The span's length on the selected clock.
static inline uint64_t span_weight_ns(const struct selection *selection,
                                      const struct stack_span *span)
{
    return times_on_clock(selection->clock,
                          (struct times){span->end_ns - span->start_ns, span->cpu_ns});
}
