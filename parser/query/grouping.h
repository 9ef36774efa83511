// The step that a flame graph repeats: from the tree nodes that one of its boxes stands for, find
// their children (or, bottom-up, their callers) and group those by frame.
#pragma once
#include "parser/query/flame.h"

// A tree node in a group. Bottom-up, its weight is that of `leaf`, where the walk up began.
struct member {
    uint32_t node;
    uint32_t flags : 5;
    uint32_t leaf : 27;
    uint64_t calls;
    struct times weight;
};

struct group {
    struct flame_node box;
    uint64_t value_ns;         // Its total on the chosen clock.
    uint64_t row_ns;           // If it is foldable, the value of the first frame in its row.
    const struct frame *frame; // NULL unless it is a method.
    size_t first_member;
    size_t member_count;
    bool is_wanted; // Set by the caller, to keep its members.
};

struct grouping {
    const struct tree *tree;
    bool is_bottom_up;
    ARRAY(struct member) members; // A stack with those of all waiting groups, the next on top.
    ARRAY(struct member) found;   // What the last step found, unless it found the leaves.
    // The members of the first bottom-up row are the leaves. They are nearly the whole tree, and
    // few are wanted, so they are found twice rather than listed.
    bool found_leaves;
    bool *is_leaf_frame;        // By frame, for `callers_of`; NULL if all are.
    ARRAY(struct group) groups; // What the last step found, the heaviest first.
    uint32_t *group_of_frame;   // An index into `groups` plus one; all 0 between steps.
    uint64_t min_sorted_ns; // The caller may set it: lighter groups then come last, in any order.
    uint64_t steps_left;
    uint64_t end_row; // The caller sets it: the first row that it does not show.
    uint32_t *depths; // By tree node, once a forecast has needed them.
    struct surplus_notes surpluses;
};

// Call grouping_deinit() even if this fails.
MUST_CHECK bool grouping_init(struct grouping *grouping, const struct tree *tree,
                              const struct query *query, bool bottom_up, struct error *err);
void grouping_deinit(struct grouping *grouping);

// Finds the groups of the first row, and their total.
MUST_CHECK bool grouping_find_first(struct grouping *grouping, bool has_thread_rows,
                                    uint64_t *total_ns_out, struct error *err);

// Finds the groups below `parent`, whose members must be on top of the stack, and pops those.
MUST_CHECK bool grouping_find_below(struct grouping *grouping, const struct group *parent,
                                    struct error *err);

// Pushes the members of the wanted groups, so that the heaviest group's are on top.
MUST_CHECK bool grouping_keep_wanted(struct grouping *grouping, struct error *err);
