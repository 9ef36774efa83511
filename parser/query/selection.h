// A query applied to one trace: the threads that it selects, its clock and mode, and the frames.
#pragma once
#include "parser/index/index.h"
#include "parser/query/tree.h"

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

// The index with the query's source, which is the one to give to everything else that takes the
// query. NULL, with ERROR_NO_MATCH, if the trace lacks that source.
MUST_CHECK const struct index *index_for_query(const struct index *index, const struct query *query,
                                               struct error *err);

enum default_threads { DEFAULT_MAIN_THREAD, DEFAULT_ALL_THREADS };

// Call selection_deinit() even if this fails. Asking for a thread or a clock that the trace lacks
// fails with ERROR_NO_MATCH.
MUST_CHECK bool selection_init(struct selection *selection, const struct index *index,
                               const struct query *query, enum default_threads fallback,
                               struct error *err);
void selection_deinit(struct selection *selection);

// The main thread, or else the busiest; NO_INDEX if the trace has no thread.
uint32_t index_default_thread(const struct index *index);

static inline const struct index_thread *selection_thread(const struct selection *selection,
                                                          size_t i)
{
    return &selection->index->threads[selection->threads.items[i]];
}

static inline const char *selection_thread_name(const struct selection *selection,
                                                const struct index_thread *thread)
{
    return selection->index->text + thread->name;
}

static inline bool selection_has_calls(const struct selection *selection)
{
    return selection->mode != MODE_SAMPLED;
}

// The end of the selected range, or of the trace if that comes first.
static inline uint64_t selection_end_ns(const struct selection *selection)
{
    return min_u64(selection->query->to_ns, selection->index->metadata.duration_ns);
}

// Whether it is only assumed that the thread lived on after its last record. The sampler writes no
// exits for a thread that ends, whereas an instrumented thread leaves each of its calls first.
static inline bool selection_is_tail_assumed(const struct selection *selection,
                                             const struct index_thread *thread)
{
    return thread->fate == FATE_UNSTATED && selection->mode == MODE_SAMPLED;
}

// The time after the thread's last record that its open calls are only assumed to last.
uint64_t selection_assumed_ns(const struct selection *selection, const struct index_thread *thread);

// The time that the thread has a stack, without what is assumed.
uint64_t selection_thread_wall_ns(const struct selection *selection,
                                  const struct index_thread *thread);

// How much of the selected range lies between the thread's last record and the end of its open
// calls.
uint64_t selection_tail_in_range_ns(const struct selection *selection,
                                    const struct index_thread *thread);

// The same, or 0 if the query leaves that time out.
uint64_t selection_counted_tail_ns(const struct selection *selection,
                                   const struct index_thread *thread);

// Why the mode is what it is.
static inline const char *mode_evidence(const struct selection *selection)
{
    const struct index *index = selection->index;
    return selection->mode == index->metadata.mode ? index->text + index->metadata.mode_evidence
                                                   : "set by the user";
}
