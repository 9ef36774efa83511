// The findings of many traces, summed, each with its spread over the traces.
#pragma once
#include "parser/findings/blame.h"
#include "parser/findings/rules.h"
#include "parser/merge/spreads.h"

// A method's part of a finding, over the traces in which it is among the largest.
struct merged_share {
    const struct frame *frame;
    uint64_t time_ns;
    struct spread spread;
};

struct merged_shares {
    struct merged_share items[MAX_SHARES]; // The largest for a typical trace first.
    size_t count;
};

// A finding, a phase or the launch. `rule` is NULL for one that no trace has.
struct merged_finding {
    const char *rule;
    const char *title;
    const char *advice; // The one that most traces have.
    bool is_in_background;
    struct times time;
    uint64_t time_ns; // On the tree's clock.
    uint64_t calls;   // For a phase or the launch, the traces that recorded only a part of it.
    struct spread spread;
    struct merged_shares blame;
    struct merged_shares inside;
};

// Borrows from the tree.
struct merged_findings {
    struct merged_finding busy;
    struct merged_finding launch;
    struct merged_finding phases[PHASE_COUNT];
    // In the query's order. By default that is by P50 times traces, but with rare findings after
    // the others, and background costs and unexplained time last.
    ARRAY(struct merged_finding) list;
};

// The tree must be a view of SET_FINDINGS. Call merged_findings_deinit() even if this fails.
MUST_CHECK bool merged_findings_init(struct merged_findings *findings,
                                     const struct merged_tree *merged, struct error *err);
void merged_findings_deinit(struct merged_findings *findings);
