// A query held against one trace: its threads found, its defaults settled, its frames named.
#pragma once
#include "parser/base/numbers.h"
#include "parser/query/frames.h"

struct times {
    uint64_t wall_ns;
    uint64_t cpu_ns;
};

// Borrows the index and the query.
struct selection {
    const struct index *index;
    const struct query *query;
    struct frames frames;
    ARRAY(uint32_t) threads; // Into the index's threads: the main one first, then by id.
    enum clock_kind clock;   // Never CLOCK_DEFAULT.
    enum trace_mode mode;
    uint64_t interval_ns; // Of the sampler; 0 if the trace is not sampled or it is not known.
    uint64_t first_ns;    // Of the trace's first record.
    ARRAY(bool *) transform_frames; // For each of the query's transforms, the frames that it names.
};

enum default_threads { DEFAULT_MAIN_THREAD, DEFAULT_ALL_THREADS };

// Call selection_deinit() even if this fails. Asking for a thread or a clock that the trace lacks
// fails with ERROR_NO_MATCH.
MUST_CHECK bool selection_init(struct selection *selection, const struct index *index,
                               const struct query *query, enum default_threads fallback,
                               struct error *err);
void selection_deinit(struct selection *selection);

// The main thread, or else the busiest; NONE if the trace has no thread.
uint32_t default_thread(const struct index *index);

static inline const struct index_thread *selected_thread(const struct selection *selection,
                                                         size_t i)
{
    return &selection->index->threads[selection->threads.items[i]];
}

static inline const char *thread_name(const struct selection *selection,
                                      const struct index_thread *thread)
{
    return selection->index->text + thread->name;
}

static inline bool has_calls(const struct selection *selection)
{
    return selection->mode != MODE_SAMPLED;
}

static inline uint64_t on_clock(enum clock_kind clock, struct times times)
{
    if (clock == CLOCK_WAITING)
        return excess_u64(times.wall_ns, times.cpu_ns);
    return clock == CLOCK_CPU ? times.cpu_ns : times.wall_ns;
}

static inline void add_times(struct times *sum, struct times times)
{
    sum->wall_ns += times.wall_ns;
    sum->cpu_ns += times.cpu_ns;
}

// The end of the selected range, or of the trace if that comes first.
static inline uint64_t selection_end_ns(const struct selection *selection)
{
    return min_u64(selection->query->to_ns, selection->index->facts.duration_ns);
}

// How much of the selected range the thread's open calls are stretched over, after its last record.
uint64_t stretched_ns(const struct selection *selection, const struct index_thread *thread,
                      bool hide_assumed);

// Why the mode is what it is.
static inline const char *mode_evidence(const struct selection *selection)
{
    const struct index *index = selection->index;
    return selection->mode == index->facts.mode ? index->text + index->facts.mode_evidence
                                                : "set by the user";
}
