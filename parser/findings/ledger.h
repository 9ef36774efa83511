// The time of one finding, laid over the call tree, and its sums by method.
#pragma once
#include "parser/base/cancel.h"
#include "parser/findings/scope.h"

// A method's part of the finding's time.
struct account {
    uint64_t time_ns;
    uint32_t node; // The node that added most.
    uint64_t node_ns;
    uint32_t open_until; // The end of the last node added, so that recursion counts once.
};

// All arrays are owned, and by node unless they say otherwise.
struct ledger {
    const struct scope *scope;
    bool *is_counted;    // The node's self time is part of the finding.
    uint64_t *totals_ns; // The counted time in and below the node.
    uint32_t *depths;
    uint32_t *app_nodes;      // The nearest node of the app at or above it, or 0.
    struct account *accounts; // By frame.
    // By index node, the thread's states during its self time; NULL without the scheduler's events.
    // Those of node 0 are for all of the range in which the stack is empty.
    struct state_times *states;
};

// Counts nothing at first. Call ledger_deinit() even if this fails.
MUST_CHECK bool ledger_init(struct ledger *ledger, const struct scope *scope, struct error *err);
void ledger_deinit(struct ledger *ledger);

// The condition of a pass over the nodes, which ends early if the work is cancelled. The sums are
// then wrong, so whoever makes a ledger calls cancel_check() before using what came of it.
static inline bool ledger_reaches(const struct ledger *ledger, uint32_t node)
{
    return node < ledger->scope->tree.count && cancel_allows_step(node);
}

// Sets `is_counted` for each call of the methods and all that it calls.
MUST_CHECK bool ledger_mark_methods(struct ledger *ledger, const char *const *patterns,
                                    bool is_counted, struct error *err);

// Counts all time but that in which the thread waits for a message.
void ledger_count_all_work(struct ledger *ledger);

// Fills `totals_ns`, once `is_counted` is final.
void ledger_add_up(struct ledger *ledger);

static inline struct account *ledger_account(const struct ledger *ledger, uint32_t node)
{
    return &ledger->accounts[ledger->scope->tree.nodes[node].frame];
}

static inline uint64_t ledger_self_ns(const struct ledger *ledger, uint32_t node)
{
    const struct scope *scope = ledger->scope;
    return ledger->is_counted[node]
               ? times_on_clock(scope->selection.clock, scope->tree.nodes[node].self)
               : 0;
}

// Adds the states of the node's self time to `sum`, if they are known.
void ledger_add_states(const struct ledger *ledger, uint32_t node, struct state_times *sum);

// The states in which a thread is at work outside any section. To sleep there is to be idle. All
// zeros unless the stacks are sections.
struct state_times ledger_untraced_states(const struct ledger *ledger);

// The wall and CPU time of the known states.
static inline struct times times_of_states(struct state_times states)
{
    const uint64_t *ns = states.ns;
    return (struct times){ns[STATE_RUNNING] + ns[STATE_RUNNABLE] + ns[STATE_SLEEPING] +
                              ns[STATE_IO],
                          ns[STATE_RUNNING]};
}

void account_add(struct account *account, uint32_t node, uint64_t time_ns);

// Adds the node's total to its frame's account, unless an outer call of that frame was added. Nodes
// must come in the tree's order.
void ledger_add_total(struct ledger *ledger, uint32_t node);
void ledger_clear_accounts(struct ledger *ledger);

// Empties the largest account, and returns what it held. That is all zeros if none is left.
struct account ledger_take_largest(struct ledger *ledger);

// The account above `floor_ns` whose node lies deepest, or all zeros.
struct account ledger_deepest_above(const struct ledger *ledger, uint64_t floor_ns);
