// Rebuilds each thread's stacks from events. It knows the rules for stacks and nothing of formats.
#pragma once
#include "parser/model/call_tree.h"
#include "parser/model/mode.h"
#include "parser/model/thread_queues.h"

struct thread_state {
    uint32_t id;
    struct call_tree tree;
    struct stack_step now;
    uint32_t last_closed; // The call that the last record ended, or NO_INDEX if it was an enter.
    bool was_enter;       // Whether the last record was an enter.

    uint64_t record_count;
    uint64_t gap_count; // How many records are later than the one before.
    uint64_t first_wall;
    uint32_t first_stack; // The stack after the records that share the first time.
    int32_t root_level;   // Minus the number of calls that began before the recording.
    int32_t top_level;
};

// A thread's states after each event of one block.
struct step_block {
    uint32_t thread_number;
    const struct call_tree *tree;   // It holds the totals up to the last step.
    const struct stack_step *steps; // The state before the block, then `count` more.
    size_t count;
};

struct block_sink {
    bool (*take)(void *context, const struct step_block *block, struct error *err);
    void *context;
};

// Set `recording` and `sink`, and zero the rest.
struct builder {
    struct recording *recording; // For its limits and tick; warnings are added to it.
    struct block_sink sink;
    ARRAY(struct thread_state) threads; // In the order of their first records.
    uint64_t path_count;
    struct mode_signs signs;
};

void builder_deinit(struct builder *builder);

struct queue_sink builder_sink(struct builder *builder);

// Call it after the last block. Fails if a time is impossible in the recording's `late_tick_ns`.
MUST_CHECK bool builder_apply_late_tick(struct builder *builder, struct error *err);
