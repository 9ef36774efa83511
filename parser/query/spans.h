// Walks through a thread's recorded time in the selected range, one unchanged stack after another.
#pragma once
#include "parser/index/blocks.h"
#include "parser/query/selection.h"

struct stack_span {
    uint32_t node; // Of the index; 0 while the stack is empty.
    uint64_t start_ns;
    uint64_t end_ns; // After `start_ns`, unless the walk includes instants.
    uint64_t cpu_ns; // With that of the changes of stack just before it that took no wall time.
};

struct span_walk {
    const struct selection *selection;
    const struct index_thread *thread;
    uint32_t next_block;
    size_t next_moment;
    struct decoded_block block;
    bool has_ended;
    bool includes_instants; // Set it to get the stacks that last no wall time too, each with its
                            // own CPU time.
    struct error error;
};

void span_walk_init(struct span_walk *walk, const struct selection *selection,
                    const struct index_thread *thread);

// False at the end. The last span reaches to where the thread's open calls are taken to end.
bool span_walk_next(struct span_walk *walk, struct stack_span *span_out);

// Passes over the spans at hand that end by `time_ns`, which is much quicker than taking each, and
// returns their time. The walk must be past its first span.
struct times span_walk_skip(struct span_walk *walk, uint64_t time_ns);

// Once the walk has ended: whether that was at the thread's end, and not at damage to the index.
MUST_CHECK bool span_walk_succeeded(const struct span_walk *walk, struct error *err);

// Whether the selected clock is the one that the trace's times lie on.
static inline bool is_on_axis(const struct selection *selection)
{
    return selection->clock == CLOCK_WALL || !selection->index->facts.has_wall;
}

// The span's length on the selected clock.
static inline uint64_t span_weight_ns(const struct selection *selection,
                                      const struct stack_span *span)
{
    return on_clock(selection->clock, (struct times){span->end_ns - span->start_ns, span->cpu_ns});
}
