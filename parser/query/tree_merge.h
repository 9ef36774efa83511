// Adds up the call trees of many traces. Trees are added one at a time and need not stay open, so
// memory grows only with the number of distinct frames and call paths.
//
// Frames and threads match by their stable names (stable_names.h). Each tree is added to one of
// several columns, such as the base and the head of a comparison, which share their call paths.
#pragma once
#include "parser/base/id_map.h"
#include "parser/base/string_set.h"
#include "parser/query/tree.h"

// The path that all others start from, and its nameless frame.
enum { MERGE_TOP = 0 };

// Parents come before their children.
struct merged_path {
    uint32_t parent;
    uint32_t frame;
    bool is_outermost; // Its frame is not among its callers. Only tree_merge_add() sets it.
};

struct merged_frame {
    enum category category;
    enum category plain_category; // In the trees that do not count it among the app's.
    uint32_t source_file;         // A number in `source_files`, or NO_INDEX.
    bool is_thread; // It stands for all threads of one name, and has the signature "thread".
};

struct merged_sums {
    uint64_t calls;
    struct times self;
    struct times total;
};

struct tree_merge {
    size_t column_count;
    struct string_set names; // By frame: its stable name, a NUL and its stable signature.
    struct string_set source_files;
    ARRAY(struct merged_frame) frames;
    ARRAY(struct merged_path) paths;
    ARRAY(struct merged_sums) sums; // By path, then by column.
    struct id_map path_numbers;     // By parent and frame.
};

// A zeroed one may be passed to tree_merge_deinit() too.
MUST_CHECK bool tree_merge_init(struct tree_merge *merge, size_t column_count, struct error *err);
void tree_merge_deinit(struct tree_merge *merge);

// The frame's number, which is new unless one with the same stable names was added before. NO_INDEX
// on failure.
MUST_CHECK uint32_t tree_merge_add_frame(struct tree_merge *merge, const struct frame *frame,
                                         struct error *err);

// The same for the frame of a thread.
MUST_CHECK uint32_t tree_merge_add_thread(struct tree_merge *merge, struct tree_thread thread,
                                          struct error *err);

// Adds the tree's paths below their threads, but not its numbers. Returns each node's path, for the
// caller to free.
MUST_CHECK uint32_t *tree_merge_add_paths(struct tree_merge *merge, const struct tree *tree,
                                          struct error *err);

// Gives a new merge the frames and paths of another, under the same numbers.
MUST_CHECK bool tree_merge_copy_paths(struct tree_merge *merge, const struct tree_merge *other,
                                      struct error *err);

// The memory that it takes.
size_t tree_merge_bytes(const struct tree_merge *merge);

struct merge_options {
    size_t column;
    bool keeps_threads; // Puts each thread's paths below a frame with the thread's name.
    uint64_t min_ns;    // A lighter path counts as its caller's self time. 0 keeps every path.
};

// One tree's numbers for one merged frame, over all of its paths, however light.
struct frame_tally {
    struct merged_sums sums; // The total counts a recursive call once.
    uint32_t counted_until;  // The end of the last subtree in that total; 0 if the tree lacks it.
};

// Returns a tally for each frame that the merge now has, for the caller to free. After a failure,
// the merge is good only for tree_merge_deinit().
MUST_CHECK struct frame_tally *tree_merge_add(struct tree_merge *merge, const struct tree *tree,
                                              struct merge_options options, struct error *err);

// The texts are borrowed until the next frame is added.
struct frame tree_merge_frame(const struct tree_merge *merge, uint32_t frame);

// The same for all frames. Call frames_deinit() even if this fails.
MUST_CHECK bool tree_merge_list_frames(const struct tree_merge *merge, struct frames *frames_out,
                                       struct error *err);

static inline const struct merged_sums *tree_merge_sums(const struct tree_merge *merge,
                                                        uint32_t path, size_t column)
{
    return &merge->sums.items[path * merge->column_count + column];
}

// Fills `tree` with one column, below one root. The caller has set its `frames`, from
// tree_merge_list_frames(), and its `timing`. All numbers are divided by `divisor`, so 1 gives sums
// and the number of trees gives means. A node's `origin` is its path. Call tree_deinit() even if
// this fails.
MUST_CHECK bool tree_merge_fill_tree(const struct tree_merge *merge, size_t column,
                                     uint64_t divisor, struct tree *tree, struct error *err);
