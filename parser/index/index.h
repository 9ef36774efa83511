// An index file, mapped for queries. It never changes, so threads may share it.
#pragma once
#include "parser/base/error.h"
#include "parser/index/format.h"

#include <stddef.h>

// Every offset, slice and node number in these tables has been checked to be in range.
struct index {
    const uint8_t *file;
    size_t file_bytes;
    uint64_t chunks_end;

    struct index_facts facts;
    const char *text;
    const struct index_method *methods;
    const struct index_property *properties;
    const struct index_thread *threads;
    const struct index_node *nodes;
    const uint32_t *node_numbers;
    const struct index_block *blocks;
    const struct index_checkpoint *checkpoints;
    uint32_t counts[SECTION_COUNT];
};

// Maps and checks the index in `fd`, which the caller may close afterwards. A stale or damaged one
// fails with ERROR_BAD_INDEX. The timeline is checked as it is read, so queries can fail that way
// too.
MUST_CHECK struct index *index_open(int fd, struct error *err);
void index_close(struct index *index); // Accepts NULL.

// Empty if the trace does not have it.
const char *index_property(const struct index *index, const char *key);

// The recorded process's id, or 0 if the trace does not say.
uint64_t index_pid(const struct index *index);

#define error_bad_index(err, part)                                                                 \
    error_set(err, ERROR_BAD_INDEX, "bad_index", "The trace's index is damaged or stale (%s).",    \
              part)

// Where the thread's calls end: with the trace, or at its last record if no more is known.
static inline uint64_t thread_close_ns(const struct index *index, const struct index_thread *thread)
{
    return index->facts.runs_to_end ? index->facts.duration_ns : thread->end_ns;
}

// The time after its last record that its open calls are assumed to last. A thread that ended looks
// the same as one that hangs, except for the main thread, which does not end.
static inline uint64_t thread_assumed_ns(const struct index *index,
                                         const struct index_thread *thread)
{
    return thread->end_node && !thread->is_main ? thread_close_ns(index, thread) - thread->end_ns
                                                : 0;
}

// The time that the thread has a stack, without what is assumed.
static inline uint64_t thread_wall_ns(const struct index *index, const struct index_thread *thread)
{
    bool is_stuck = thread->end_node && thread->is_main;
    return thread->busy_ns + (is_stuck ? thread_close_ns(index, thread) - thread->end_ns : 0);
}

static inline uint64_t thread_cpu_ns(const struct index *index, const struct index_thread *thread)
{
    return index->facts.has_wall ? thread->busy_cpu_ns : thread->busy_ns;
}
