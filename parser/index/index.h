// An index file, mapped for queries. It never changes, so threads may share it.
#pragma once
#include "parser/base/error.h"
#include "parser/index/format.h"
#include "parser/model/kinds.h"

#include <stddef.h>

// Every offset, slice and node number in these tables has been checked to be in range.
//
// It shows the threads of one source, with the mode and the traits that go with them. The methods
// and all else are the same for each source.
struct index {
    const uint8_t *file;
    size_t file_bytes;
    uint64_t chunks_end;

    struct index_metadata metadata;
    const char *text;
    const struct index_method *methods;
    const struct index_property *properties;
    const struct index_thread *threads;
    const struct index_node *nodes;
    const uint32_t *node_numbers;
    const struct index_block *blocks;
    const struct index_checkpoint *checkpoints;
    const struct system_thread *system_threads;
    const struct state_change *state_changes;
    const struct system_launch *launches;
    const struct system_frame *frames;
    const struct async_section *async_sections;
    const struct system_wait *waits;
    const struct system_process *processes;
    uint32_t counts[SECTION_COUNT];

    enum source source;      // Never SOURCE_DEFAULT.
    struct index *by_source; // SOURCE_COUNT of them, which this is one of.
};

// Maps and checks the index in `fd`, which the caller may close afterwards. A stale or damaged one
// fails with ERROR_BAD_INDEX. The timeline is checked as it is read, so queries can also fail with
// that error.
MUST_CHECK struct index *index_open(int fd, struct error *err);
void index_close(const struct index *index); // Accepts NULL, and the index with any source.

// The same trace with the threads of that source; NULL if it does not have it.
static inline const struct index *index_with_source(const struct index *index, enum source source)
{
    return index->by_source[source].file ? &index->by_source[source] : NULL;
}

// Among the threads of the index's source; NULL if there is none.
const struct index_thread *index_find_thread(const struct index *index, uint32_t id);

// Whether a string of the text starts at the offset.
static inline bool index_has_text_at(const struct index *index, uint32_t offset)
{
    return offset < index->counts[SECTION_TEXT] && (index->text[offset] & 0xc0) != 0x80;
}

// Empty if the trace does not have it.
const char *index_property(const struct index *index, const char *key);

static inline bool index_has_trait(const struct index *index, enum format_trait trait)
{
    return index->metadata.traits & trait;
}

// The recorded process's id, or 0 if the trace does not say.
uint64_t index_pid(const struct index *index);

#define error_bad_index(err, part)                                                                 \
    error_set(err, ERROR_BAD_INDEX, "bad_index", "The trace's index is damaged or stale (%s).",    \
              part)

// Where the calls that the thread left open end: with the trace if it may have lived that long, and
// otherwise at its last record.
static inline uint64_t thread_close_ns(const struct index *index, const struct index_thread *thread)
{
    bool may_live = thread->fate == FATE_LIVING || thread->fate == FATE_UNSTATED;
    return may_live ? index->metadata.duration_ns : thread->end_ns;
}

static inline uint64_t thread_cpu_ns(const struct index *index, const struct index_thread *thread)
{
    return index->metadata.has_wall ? thread->busy_cpu_ns : thread->busy_ns;
}
