// The rules for stacks, done the plain and slow way, to hold the library's numbers against.
#pragma once
#include "tests/unit/support/replies.h"

struct replayed_call {
    uint32_t thread_id;
    uint32_t path;
    uint64_t start_ns, end_ns;
    uint64_t start_cpu_ns, end_cpu_ns;
};

// The time between two records, with one path on top.
struct replayed_span {
    uint32_t thread_id;
    uint32_t path;
    uint64_t start_ns, end_ns;
    uint64_t cpu_ns;
};

enum { REPLAY_MAX_METHODS = 16 };

// Path 0 is the empty stack of all threads. A method is its id divided by 4, and is named "mN".
struct replayed_path {
    uint32_t parent;
    uint32_t method;
    uint32_t depth;
    uint32_t children[REPLAY_MAX_METHODS];
};

struct replay {
    ARRAY(struct replayed_path) paths;
    ARRAY(struct replayed_call) calls; // By thread, then by start.
    ARRAY(struct replayed_span) spans;
    uint64_t duration_ns;
};

// For a trace from random_trace(), as a file with these clocks holds it.
struct replay *replay_trace(const struct synth_trace *trace, enum synth_clocks clocks);

struct replay_filter {
    uint32_t thread_id; // 0: all.
    uint64_t from_ns, to_ns;
    bool cpu;
};

struct replayed_numbers {
    int64_t calls, self_ns, total_ns;
};

// One entry for each path, and for each method.
struct replayed_numbers *numbers_by_path(const struct replay *replay, struct replay_filter filter);
struct replayed_numbers *numbers_by_method(const struct replay *replay,
                                           struct replay_filter filter);
