// One trace's findings in the shape of a call tree, so that a merged set sums and spreads them as
// it does any other. Only the leaves have time:
//
//     the thread
//         each topic: a finding, a phase, the launch or the busy time
//             ROLE_TIME, with its time and calls
//             ROLE_ADVICE, and below it the advice as a name
//             ROLE_BLAME and ROLE_INSIDE, and below each its methods
//
// A topic's frame has the rule's name, and its kind and its title as the signature.
#pragma once
#include "parser/query/selection.h"

#define TOPIC_FINDING "finding:"
#define TOPIC_BACKGROUND "background:"
#define TOPIC_PHASE "phase:"
#define TOPIC_LAUNCH "launch:"
#define TOPIC_BUSY "busy:"

#define ROLE_TIME "time" // The calls of a phase or a launch count the partly recorded ones.
#define ROLE_ADVICE "advice"
#define ROLE_BLAME "blame"
#define ROLE_INSIDE "inside"

// It borrows from the selection, and points into itself, so it must not be moved.
struct findings_tree {
    struct tree tree; // Not summed up.
    struct frames frames;
    ARRAY(struct tree_node) nodes;
    ARRAY(struct frame) frame_list;
    ARRAY(char *) signatures;
    struct tree_thread thread;
};

// The selection must have a thread. Call findings_tree_deinit() even if this fails.
MUST_CHECK bool findings_tree_init(struct findings_tree *tree, const struct selection *selection,
                                   struct error *err);
void findings_tree_deinit(struct findings_tree *tree);
