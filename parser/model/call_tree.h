// One thread's call paths while its trace is being read. Methods are still the file's ids.
#pragma once
#include "parser/base/id_map.h"

enum { MAX_LISTED_CHILDREN = 8 };

struct call_node {
    uint64_t method_id;
    uint32_t parent; // NO_INDEX for the root, which stands for the empty stack.
    // Predictions of the next call: the child that this call entered first last time, and the
    // sibling that followed it. Programs repeat themselves, so these save most searches. A guess is
    // always verified, so its initial 0 needs no special case.
    uint32_t guess_after_enter;
    uint32_t guess_after_exit;
    // The first few children are in a list, since they lie near their parent in memory and a hash
    // table's slots do not. Further children go into the tree's hash table.
    uint32_t first_listed_child;
    uint32_t next_listed_sibling;
    uint8_t listed_count;
    bool is_counted_open; // It is in `counted_path`.
    uint64_t calls;
    uint64_t self_wall; // In ticks.
    uint64_t self_cpu;
};

// Nodes are numbered as they appear, so a parent comes before its children unless it was put above
// them by call_tree_add_root().
struct call_tree {
    ARRAY(struct call_node) nodes;
    struct table children; // Those not listed, by parent and method id.
    // The stack at the last call of call_tree_is_open(), and how often each method is in it.
    ARRAY(uint32_t) counted_path;
    struct id_map open_counts;
};

// Starts with a root, node 0. Call call_tree_deinit() even if this fails.
MUST_CHECK bool call_tree_init(struct call_tree *tree, struct error *err);
void call_tree_deinit(struct call_tree *tree);

// The child of `parent` for that method, or NO_INDEX.
uint32_t call_tree_find(const struct call_tree *tree, uint32_t parent, uint64_t method_id);

// Both append one node. call_tree_add_root() makes it the new root, and turns the old `root` into
// its child, a call of `method_id`.
MUST_CHECK bool call_tree_add_child(struct call_tree *tree, uint32_t parent, uint64_t method_id,
                                    struct error *err);
MUST_CHECK bool call_tree_add_root(struct call_tree *tree, uint32_t root, uint64_t method_id,
                                   struct error *err);

// Whether the method is on the path to `node`. Its cost is the distance from the node last asked
// about, not the depth, so that stray exits on a deep stack cannot make reading quadratic.
MUST_CHECK bool call_tree_is_open(struct call_tree *tree, uint32_t node, uint64_t method_id,
                                  bool *answer_out, struct error *err);

// Gives each node's position in a depth-first walk in which the nodes that once were the root come
// first.
MUST_CHECK bool call_tree_preorder(const struct call_tree *tree, uint32_t *positions_out,
                                   struct error *err);
