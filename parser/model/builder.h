// Rebuilds each thread's stacks from events. It knows the rules for stacks and nothing of formats.
#pragma once
#include "parser/model/call_tree.h"
#include "parser/model/mode.h"
#include "parser/model/thread_queues.h"

struct thread_state {
    uint32_t id;
    struct call_tree tree;
    struct step now;
    uint32_t last_closed; // The call that the last record ended, or NONE if it was an enter.
    bool was_enter;       // The last record.

    uint64_t record_count;
    uint64_t gap_count; // How often time moved on.
    uint64_t first_wall;
    uint32_t first_stack; // The node that time first passed in.
    int32_t root_level;   // Minus the number of calls that began before the recording.
    int32_t top_level;
};

// The steps that one block of a thread's events led to.
struct step_block {
    uint32_t thread_number;
    const struct call_tree *tree; // It holds the totals up to the last step.
    const struct step *steps;     // The state before the block, then `count` more.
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
