// Rebuilds each thread's stacks from events. It knows the rules for stacks and nothing of formats.
#pragma once
#include "parser/model/call_tree.h"
#include "parser/model/event.h"
#include "parser/model/mode.h"
#include "parser/model/recording.h"

struct thread_state {
    uint32_t id;
    struct call_tree tree;
    // The state when the block in hand began, then its steps. The last is the present state.
    ARRAY(struct step) steps;
    uint32_t last_closed; // The call that the last record ended, or NONE if it was an enter.
    bool block_follows_enter;

    uint64_t record_count;
    uint64_t gap_count; // How often time moved on.
    uint64_t first_wall;
    uint32_t first_stack; // The node that time first passed in.
    int32_t root_level;   // Minus the number of calls that began before the recording.
    int32_t top_level;
};

// Takes each thread's steps a block at a time, while its tree holds the totals up to the last.
struct block_sink {
    bool (*take)(void *context, uint32_t thread_number, const struct thread_state *thread,
                 struct error *err);
    void *context;
};

struct builder {
    struct recording *recording; // For its limits and tick; warnings are added to it.
    struct block_sink sink;
    ARRAY(struct thread_state) threads; // In the order of their first records.
    struct id_map thread_numbers;
    uint64_t path_count;
    struct mode_signs signs;
};

// Call builder_deinit() even if this fails.
MUST_CHECK bool builder_init(struct builder *builder, struct recording *recording,
                             struct block_sink sink, struct error *err);
void builder_deinit(struct builder *builder);

struct event_sink builder_sink(struct builder *builder);

// Hands over the last block of each thread.
MUST_CHECK bool builder_finish(struct builder *builder, struct error *err);

static inline struct step thread_now(const struct thread_state *thread)
{
    return thread->steps.items[thread->steps.count - 1];
}
