// Walks through one thread's calls in the selected range as balanced opens and closes.
#pragma once
#include "parser/query/selection_tree.h"
#include "parser/query/spans.h"

struct call_edge {
    bool opens;
    uint32_t frame;
    // On the wall clock, the time in the trace. On the others, how much of that clock has passed.
    uint64_t at_ns;
    uint64_t cpu_ns; // Used by the thread since the walk began.
};

struct call_walk {
    struct span_walk spans; // Check its error when the walk has ended.
    struct tree shape;
    uint32_t node;           // The top of the stack so far.
    uint32_t target;         // The stack that the walk is moving towards.
    ARRAY(uint32_t) to_open; // The calls left to open on the way, the next one last.
    struct stack_span span;
    bool has_started;
    uint64_t at_ns;
    uint64_t cpu_ns;
};

// `thread` is an index into the selection's threads. Call call_walk_deinit() even if this fails.
MUST_CHECK bool call_walk_init(struct call_walk *walk, const struct selection *selection,
                               size_t thread, struct error *err);
void call_walk_deinit(struct call_walk *walk);

// False at the end. Calls that the range cuts open or close at its ends, and calls that take no
// time on the selected clock are left out.
bool call_walk_next(struct call_walk *walk, struct call_edge *edge_out);
