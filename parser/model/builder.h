// Rebuilds each thread's stacks from events. It knows the rules for stacks and nothing of formats.
#pragma once
#include "parser/model/call_tree.h"
#include "parser/model/mode.h"
#include "parser/model/record.h"
#include "parser/model/recording.h"

#include <pthread.h>
#include <stdatomic.h>

struct thread_state {
    uint32_t id;
    struct call_tree tree;
    struct stack_step now;
    struct ticks end;     // The times of its last record.
    uint32_t last_closed; // The call that the last record ended, or NO_INDEX if it was an enter.
    bool was_enter;       // Whether the last record was an enter.

    uint64_t record_count;
    uint64_t gap_count; // How many records are later than the one before.
    uint64_t first_wall;
    uint32_t first_stack; // The stack after the records that share the first time.
    int32_t root_level;   // Minus the number of calls that began before the recording.
    int32_t top_level;

    uint64_t unwinds;
    uint64_t stray_exits;
    uint64_t missing_exits;
};

// A block of records, and the thread's stack after each of its events.
struct step_block {
    const struct record_block *records;
    const struct call_tree *tree;   // It holds the totals up to the last step.
    const struct stack_step *steps; // The stack before the block, then `count` more.
    size_t count;
};

// It may be called for several of the trace's threads at once.
struct block_sink {
    bool (*take)(void *context, const struct step_block *block, struct error *err);
    void *context;
};

struct builder {
    struct recording *recording; // For its limits and tick; warnings are added to it.
    struct block_sink sink;
    ARRAY(struct thread_state *) threads; // In the order of their first records.
    atomic_size_t path_count;
    pthread_mutex_t mutex; // Guards `signs`.
    struct mode_signs signs;
};

void builder_init(struct builder *builder, struct recording *recording, struct block_sink sink);
void builder_deinit(struct builder *builder);

// The state of the block's thread, which is added if it is new; NULL on failure. It never moves.
// Only the thread that reads the trace may call this.
MUST_CHECK struct thread_state *
builder_find_thread(struct builder *builder, const struct record_block *block, struct error *err);

// Takes a thread's next block. Blocks of different threads may be taken at once and in any order,
// with the same result.
MUST_CHECK bool builder_take_block(struct builder *builder, struct thread_state *thread,
                                   const struct record_block *block, struct error *err);

// Call it after the last block. Fails if a time is impossible in the recording's `late_tick_ns`.
MUST_CHECK bool builder_finish(struct builder *builder, struct error *err);
