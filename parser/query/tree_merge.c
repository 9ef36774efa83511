#include "parser/query/tree_merge.h"

#include "parser/base/cancel.h"
#include "parser/model/limits.h"
#include "parser/query/stable_names.h"

enum { MAX_PATHS = 1 << 21 };

#define THREAD_SIGNATURE "thread"

static bool add_path(struct tree_merge *merge, struct merged_path path, struct error *err)
{
    if (!limit_check_count(merge->paths.count, MAX_PATHS, "call paths to merge", err) ||
        !array_push(&merge->paths, err, path))
        return false;
    for (size_t column = 0; column < merge->column_count; column++)
        if (!array_push(&merge->sums, err, (struct merged_sums){0}))
            return false;
    return true;
}

bool tree_merge_init(struct tree_merge *merge, size_t column_count, struct error *err)
{
    *merge = (struct tree_merge){.column_count = column_count};
    const struct frame top = {.name = "", .signature = "", .category = CATEGORY_OTHER};
    return tree_merge_add_frame(merge, &top, err) == MERGE_TOP &&
           add_path(merge, (struct merged_path){.parent = NO_INDEX, .frame = MERGE_TOP}, err);
}

void tree_merge_deinit(struct tree_merge *merge)
{
    string_set_deinit(&merge->names);
    string_set_deinit(&merge->source_files);
    free(merge->frames.items);
    free(merge->paths.items);
    free(merge->sums.items);
    id_map_deinit(&merge->path_numbers);
    *merge = (struct tree_merge){0};
}

// `key` holds the stable name, and gains a NUL and the stable signature.
static uint32_t intern_frame(struct tree_merge *merge, struct text_buffer *key,
                             const char *signature, struct merged_frame if_new, struct error *err)
{
    struct span text;
    if (!array_push(&key->bytes, err, '\0'))
        return NO_INDEX;
    stable_name_append(key, signature);
    const uint32_t frame =
        text_result(key, &text, err) ? string_set_add(&merge->names, text, err) : NO_INDEX;
    if (frame == NO_INDEX ||
        (frame == merge->frames.count && !array_push(&merge->frames, err, if_new)))
        return NO_INDEX;
    // The app's packages are guessed for each trace, and one trace that found them is enough.
    if (if_new.category == CATEGORY_APP)
        merge->frames.items[frame].category = CATEGORY_APP;
    else
        merge->frames.items[frame].plain_category = if_new.category;
    return frame;
}

uint32_t tree_merge_add_frame(struct tree_merge *merge, const struct frame *frame,
                              struct error *err)
{
    CLEANUP(text_buffer_deinit) struct text_buffer key = {0};
    stable_name_append(&key, frame->name);
    const uint32_t number =
        intern_frame(merge, &key, frame->signature,
                     (struct merged_frame){frame->category, CATEGORY_OTHER, NO_INDEX, false}, err);
    if (number == NO_INDEX || !frame->source_file)
        return number;
    // The first trace that knows a method's file names it.
    uint32_t *file = &merge->frames.items[number].source_file;
    if (*file == NO_INDEX)
        *file = string_set_add(&merge->source_files, span_of(frame->source_file), err);
    return *file == NO_INDEX ? NO_INDEX : number;
}

uint32_t tree_merge_add_thread(struct tree_merge *merge, struct tree_thread thread,
                               struct error *err)
{
    CLEANUP(text_buffer_deinit) struct text_buffer key = {0};
    stable_name_append_thread(&key, thread.is_main ? "main" : thread.name);
    return intern_frame(merge, &key, THREAD_SIGNATURE,
                        (struct merged_frame){CATEGORY_OTHER, CATEGORY_OTHER, NO_INDEX, true}, err);
}

// Each node's merged frame, for the caller to free.
static uint32_t *match_frames(struct tree_merge *merge, const struct tree *tree, bool keeps_threads,
                              struct error *err)
{
    // By the tree's frame. MERGE_TOP means that it was not looked up yet.
    CLEANUP(free_pointer) uint32_t *known = allocate(tree->frames->count, sizeof *known, err);
    uint32_t *frames = known ? allocate(tree->count, sizeof *frames, err) : NULL;
    for (uint32_t i = 0; frames && i < tree->count; i++) {
        const struct tree_node *node = &tree->nodes[i];
        if (node->parent != NO_INDEX && known[node->frame] == MERGE_TOP)
            known[node->frame] =
                tree_merge_add_frame(merge, &tree->frames->items[node->frame], err);
        frames[i] = node->parent != NO_INDEX ? known[node->frame]
                    : keeps_threads ? tree_merge_add_thread(merge, tree->threads[node->origin], err)
                                    : MERGE_TOP;
        if (frames[i] == NO_INDEX || !cancel_check_step(i, err)) {
            free(frames);
            return NULL;
        }
    }
    return frames;
}

// NO_INDEX on failure.
static uint32_t intern_path(struct tree_merge *merge, struct merged_path path, struct error *err)
{
    const uint32_t next = (uint32_t)merge->paths.count;
    const uint32_t *number =
        id_map_at(&merge->path_numbers, (uint64_t)path.parent << 32 | path.frame, next, err);
    return number && (*number != next || add_path(merge, path, err)) ? *number : NO_INDEX;
}

uint32_t *tree_merge_add_paths(struct tree_merge *merge, const struct tree *tree, struct error *err)
{
    // Each node's frame gives way to its path.
    uint32_t *numbers = match_frames(merge, tree, true, err);
    for (uint32_t i = 0; numbers && i < tree->count; i++) {
        const uint32_t parent = tree->nodes[i].parent;
        const struct merged_path path = {.parent = parent == NO_INDEX ? MERGE_TOP : numbers[parent],
                                         .frame = numbers[i]};
        if ((numbers[i] = intern_path(merge, path, err)) == NO_INDEX ||
            !cancel_check_step(i, err)) {
            free(numbers);
            return NULL;
        }
    }
    return numbers;
}

bool tree_merge_copy_paths(struct tree_merge *merge, const struct tree_merge *other,
                           struct error *err)
{
    for (uint32_t i = MERGE_TOP + 1; i < other->frames.count; i++)
        if (string_set_add(&merge->names, string_set_at(&other->names, i), err) == NO_INDEX ||
            !array_push(&merge->frames, err, other->frames.items[i]))
            return false;
    for (uint32_t i = 0; i < other->source_files.starts.count; i++)
        if (string_set_add(&merge->source_files, string_set_at(&other->source_files, i), err) ==
            NO_INDEX)
            return false;
    for (uint32_t i = MERGE_TOP + 1; i < other->paths.count; i++)
        if (intern_path(merge, other->paths.items[i], err) == NO_INDEX)
            return false;
    return true;
}

size_t tree_merge_bytes(const struct tree_merge *merge)
{
    const size_t slot_count = (size_t)merge->names.table.mask + merge->path_numbers.table.mask;
    return array_bytes(&merge->names.bytes) + array_bytes(&merge->names.starts) +
           array_bytes(&merge->source_files.bytes) + array_bytes(&merge->frames) +
           array_bytes(&merge->paths) + array_bytes(&merge->sums) +
           array_bytes(&merge->path_numbers.entries) + slot_count * sizeof(struct table_slot);
}

static struct merged_sums *sums_of(struct tree_merge *merge, uint32_t path, size_t column)
{
    return &merge->sums.items[path * merge->column_count + column];
}

static void add_to_sums(struct merged_sums *sums, const struct tree_node *node, bool adds_total)
{
    sums->calls += node->calls;
    times_add(&sums->self, node->self);
    if (adds_total)
        times_add(&sums->total, node->total);
}

static bool add_nodes(struct tree_merge *merge, const struct tree *tree, const uint32_t *frames,
                      struct merge_options options, struct frame_tally *tallies, struct error *err)
{
    // By node; NO_INDEX for one that is too light.
    CLEANUP(free_pointer) uint32_t *paths = allocate(tree->count, sizeof *paths, err);
    for (uint32_t i = 0; paths && i < tree->count; i++) {
        if (!cancel_check_step(i, err))
            return false;
        const struct tree_node *node = &tree->nodes[i];
        if (frames[i] == MERGE_TOP)
            continue;
        struct frame_tally *tally = &tallies[frames[i]];
        const struct merged_path path = {node->parent == NO_INDEX ? MERGE_TOP : paths[node->parent],
                                         frames[i], i >= tally->counted_until};
        add_to_sums(&tally->sums, node, path.is_outermost);
        tally->counted_until = path.is_outermost ? node->end : tally->counted_until;

        paths[i] = NO_INDEX;
        if (path.parent == NO_INDEX)
            continue;
        if (tree_ns(tree, node->total) < options.min_ns) {
            times_add(&sums_of(merge, path.parent, options.column)->self, node->total);
            continue;
        }
        if ((paths[i] = intern_path(merge, path, err)) == NO_INDEX)
            return false;
        add_to_sums(sums_of(merge, paths[i], options.column), node, true);
    }
    return paths != NULL;
}

struct frame_tally *tree_merge_add(struct tree_merge *merge, const struct tree *tree,
                                   struct merge_options options, struct error *err)
{
    CLEANUP(free_pointer) uint32_t *frames = match_frames(merge, tree, options.keeps_threads, err);
    struct frame_tally *tallies =
        frames ? allocate(merge->frames.count, sizeof *tallies, err) : NULL;
    if (!tallies || !add_nodes(merge, tree, frames, options, tallies, err)) {
        free(tallies);
        return NULL;
    }
    times_add(&sums_of(merge, MERGE_TOP, options.column)->total, tree->total);
    return tallies;
}

struct frame tree_merge_frame(const struct tree_merge *merge, uint32_t frame)
{
    const char *name = string_set_at(&merge->names, frame).start;
    const uint32_t file = merge->frames.items[frame].source_file;
    return (struct frame){
        .name = name,
        .signature = name + strlen(name) + 1,
        .source_file = file == NO_INDEX ? NULL : string_set_at(&merge->source_files, file).start,
        .category = merge->frames.items[frame].category};
}

bool tree_merge_list_frames(const struct tree_merge *merge, struct frames *frames_out,
                            struct error *err)
{
    *frames_out = (struct frames){.count = (uint32_t)merge->frames.count};
    frames_out->items = allocate(frames_out->count, sizeof *frames_out->items, err);
    for (uint32_t i = 0; frames_out->items && i < frames_out->count; i++)
        frames_out->items[i] = tree_merge_frame(merge, i);
    return frames_out->items != NULL;
}

bool tree_merge_fill_tree(const struct tree_merge *merge, size_t column, uint64_t divisor,
                          struct tree *tree, struct error *err)
{
    // By path; NO_INDEX for one that the column lacks.
    CLEANUP(free_pointer) uint32_t *numbers = allocate(merge->paths.count, sizeof *numbers, err);
    if (!numbers || !(tree->nodes = allocate(merge->paths.count, sizeof *tree->nodes, err)) ||
        !(tree->threads = allocate(1, sizeof *tree->threads, err)))
        return false;
    tree->threads[tree->thread_count++] = (struct tree_thread){.name = "merged"};
    tree->nodes[tree->count++] = (struct tree_node){.parent = NO_INDEX, .frame = NO_INDEX};
    for (uint32_t i = 1; i < merge->paths.count; i++) {
        const struct merged_path *path = &merge->paths.items[i];
        const struct merged_sums *sums = tree_merge_sums(merge, i, column);
        const bool is_present = sums->calls || sums->total.wall_ns || sums->total.cpu_ns;
        numbers[i] = is_present && numbers[path->parent] != NO_INDEX ? tree->count : NO_INDEX;
        if (numbers[i] != NO_INDEX)
            tree->nodes[tree->count++] = (struct tree_node){
                .parent = numbers[path->parent],
                .frame = path->frame,
                .origin = i & MAX_TREE_NODES,
                .calls = sums->calls / divisor,
                .self = {sums->self.wall_ns / divisor, sums->self.cpu_ns / divisor}};
    }
    return tree_sum_up(tree, err) && tree_reorder(tree, err);
}
