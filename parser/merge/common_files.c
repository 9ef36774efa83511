#include "parser/merge/common_files.h"

bool common_files_note(struct tree_merge *merge, struct set_member *member, const struct tree *tree,
                       const uint32_t *paths, struct error *err)
{
    for (uint32_t i = 0; i < tree->count; i++) {
        const struct tree_node *node = &tree->nodes[i];
        const char *own =
            node->parent == NO_INDEX ? NULL : tree->frames->items[node->frame].source_file;
        const uint32_t frame = merge->paths.items[paths[i]].frame;
        const uint32_t first = merge->frames.items[frame].source_file;
        if (!own || span_equals(string_set_at(&merge->source_files, first), own))
            continue;
        const struct other_file other = {frame,
                                         string_set_add(&merge->source_files, span_of(own), err)};
        if (other.file == NO_INDEX || !array_push(&member->other_files, err, other))
            return false;
    }
    return true;
}

// The ids of `counts` are a frame above a file.
static bool count_other_files(const struct merged_set *set, struct id_map *counts,
                              struct error *err)
{
    for (size_t i = 0; i < set->entries.count; i++) {
        const struct set_entry *entry = &set->entries.items[i];
        for (size_t j = 0; entry->is_summed && j < entry->member->other_files.count; j++) {
            const struct other_file other = entry->member->other_files.items[j];
            uint32_t *count = id_map_at(counts, (uint64_t)other.frame << 32 | other.file, 0, err);
            if (!count)
                return false;
            ++*count;
        }
    }
    return true;
}

bool common_files_choose(struct frames *frames, const struct merged_set *set, struct error *err)
{
    CLEANUP(id_map_deinit) struct id_map counts = {0};
    if (!count_other_files(set, &counts, err))
        return false;
    if (!counts.entries.count)
        return true;
    // By frame: the nodes that have the file with which it is shown so far.
    CLEANUP(free_pointer) uint32_t *uses = allocate(frames->count, sizeof *uses, err);
    if (!uses)
        return false;
    for (size_t path = 0; path < set->sums.count; path++)
        uses[set->merge.paths.items[path].frame] += set->sums.items[path].uses;
    for (size_t i = 0; i < counts.entries.count; i++)
        uses[counts.entries.items[i].id >> 32] -= counts.entries.items[i].value;
    for (size_t i = 0; i < counts.entries.count; i++) {
        const struct id_entry other = counts.entries.items[i];
        const uint32_t frame = (uint32_t)(other.id >> 32);
        const char *file = string_set_at(&set->merge.source_files, (uint32_t)other.id).start;
        const int order = compare_u64(other.value, uses[frame]);
        if ((order ? order : strcmp(frames->items[frame].source_file, file)) > 0) {
            frames->items[frame].source_file = file;
            uses[frame] = other.value;
        }
    }
    return true;
}
