// What the index of a system trace holds besides its stacks. parser/model/system_tables.h describes
// the rows. In the index of any other trace, each table is empty.
//
//     index->launches        index->counts[SECTION_LAUNCHES]
//     index->frames          index->counts[SECTION_FRAMES]
//     index->async_sections  index->counts[SECTION_ASYNC]
//     index->waits           index->counts[SECTION_WAITS]
//     index->processes       index->counts[SECTION_PROCESSES]
//     index->system_threads  index->counts[SECTION_SYSTEM_THREADS]
//
// The sections themselves are the calls of index_with_source(index, SOURCE_SECTIONS). The property
// "app-package" names the app, and "boot-time-ns" is the trace's start on the device's clock.
#pragma once
#include "parser/index/index.h"

static inline bool index_is_system_trace(const struct index *index)
{
    return index_has_trait(index, TRAIT_SYSTEM);
}

// NULL if the app has no thread of that id.
const struct system_thread *index_system_thread(const struct index *index, uint32_t thread_id);

// Whether the scheduler's events were recorded for the thread.
bool index_has_states(const struct index *index, uint32_t thread_id);

struct state_interval {
    uint64_t start_ns;
    uint64_t end_ns;
    enum sched_state state; // Never STATE_UNKNOWN.
    bool is_io_wait;
};

struct state_walk {
    const struct state_change *next;
    const struct state_change *end;
    uint64_t from_ns;
    uint64_t to_ns;
};

// Walks through a thread's known states in time order, cut to the range. Finding the start takes a
// binary search. A thread that the app lacks has no states.
struct state_walk state_walk_start(const struct index *index, uint32_t thread_id, uint64_t from_ns,
                                   uint64_t to_ns);
bool state_walk_next(struct state_walk *walk, struct state_interval *interval_out);

struct state_times {
    uint64_t ns[STATE_COUNT]; // With STATE_UNKNOWN, they add up to the range's part of the trace.
    uint64_t io_wait_ns;      // The part of STATE_IO that is known to be for storage.
};

struct state_times index_state_times(const struct index *index, uint32_t thread_id,
                                     uint64_t from_ns, uint64_t to_ns);

// The thread's waits that start in the range, as a part of `index->waits`.
struct index_slice index_waits_in(const struct index *index, uint32_t thread_id, uint64_t from_ns,
                                  uint64_t to_ns);

// For each of the index's methods, whether its source has it. The caller frees it.
MUST_CHECK bool *index_methods_in_source(const struct index *index, struct error *err);

// Another app in a system trace, which needs an index of its own.
struct other_app {
    uint32_t number;  // From 1 to MAX_OTHER_PROCESSES, or 0 for the app that the index has.
    const char *name; // For `app` in struct ingest_options. It is lent by the index.
};

// Which app `wanted` picks, by the reader's rules but without reading the trace again. `wanted` may
// be NULL. Fails with ERROR_NO_MATCH. For any other kind of trace it gives the number 0.
MUST_CHECK bool index_find_app(const struct index *index, const char *wanted,
                               struct other_app *app_out, struct error *err);

// For index_open(): whether every text, kind and time in the tables is in range.
bool index_system_tables_are_valid(const struct index *index);
