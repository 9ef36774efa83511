// The waiting time of a merged set is the sum of each trace's, which is never below zero. Samples
// can give some calls more CPU than wall time, and that surplus must not cancel the waiting of the
// other traces. So a box or a row has the difference of its sums, plus each trace's surplus in the
// nodes that it stands for. This finds those surpluses, from the tree's `waits`.
#pragma once
#include "parser/base/digits.h"
#include "parser/query/tree.h"

// The time on the tree's clock. `surplus_ns` is 0 unless the tree has `waits`.
static inline uint64_t tree_summed_ns(const struct tree *tree, struct times sums,
                                      uint64_t surplus_ns)
{
    return tree_ns(tree, (struct times){sums.wall_ns + surplus_ns, sums.cpu_ns});
}

enum { MAX_TRACE_WAIT_BYTES = 30 };

// Packs one trace's part of a node for the tree's `waits`, and returns the end of it.
char *trace_wait_pack(char *to, size_t trace, struct times self, struct times total);

enum node_time { NODE_SELF, NODE_TOTAL };

struct surplus_note {
    uint64_t *surplus_ns;
    uint32_t node;
    enum node_time time;
};

// All zeros but for `tree`, which is borrowed, is an empty one.
struct surplus_notes {
    const struct tree *tree;
    uint64_t read_bytes; // Of the tree's `waits`, as a measure of the work so far.

    // The rest is private.
    ARRAY(struct surplus_note) list;
    struct error failure;
    struct trace_balance *balances;
    uint64_t sum_count;
};

void surplus_notes_deinit(struct surplus_notes *notes);

// The slow half of surplus_notes_add().
void surplus_notes_push(struct surplus_notes *notes, struct surplus_note note);

// Notes that one time of the node is part of a sum. `surplus_ns` stands for that sum, and must stay
// where it is until the notes are settled.
static inline void surplus_notes_add(struct surplus_notes *notes, uint64_t *surplus_ns,
                                     uint32_t node, enum node_time time)
{
    if (UNLIKELY(notes->tree->waits.starts))
        surplus_notes_push(notes, (struct surplus_note){surplus_ns, node, time});
}

// Sets each noted surplus, and empties the list for further sums.
MUST_CHECK bool surplus_notes_settle(struct surplus_notes *notes, struct error *err);
