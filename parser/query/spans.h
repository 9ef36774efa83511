// Walks through a thread's recorded time in the selected range, one unchanged stack after another.
#pragma once
#include "parser/index/blocks.h"
#include "parser/query/selection.h"

struct stack_span {
    uint32_t node; // Of the index; 0 while the stack is empty.
    uint64_t start_ns;
    uint64_t end_ns; // After `start_ns`.
    uint64_t cpu_ns; // With that of the changes of stack just before it that took no wall time.
};

struct span_walk {
    const struct selection *selection;
    const struct index_thread *thread;
    uint32_t next_block;
    size_t next_moment;
    struct decoded_block block;
    bool has_ended;
    struct error error; // Check its kind when the walk has ended.
};

void span_walk_init(struct span_walk *walk, const struct selection *selection,
                    const struct index_thread *thread);

// False at the end. The last span reaches to where the thread's open calls are taken to end.
bool span_walk_next(struct span_walk *walk, struct stack_span *span_out);
