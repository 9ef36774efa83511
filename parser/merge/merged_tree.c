#include "parser/merge/merged_tree.h"

#include "parser/merge/common_files.h"
#include "parser/merge/waiting.h"
#include "parser/query/search.h"
#include "parser/query/stable_names.h"
#include "parser/query/transforms.h"

void merged_tree_deinit(struct merged_tree *merged)
{
    tree_deinit(&merged->tree);
    frames_deinit(&merged->frames);
    for (size_t i = 0; i < merged->stable_names.count; i++)
        free(merged->stable_names.items[i]);
    free(merged->stable_names.items);
    free(merged->query.transforms.items);
}

// So a lambda's name from any one trace finds the merged method. `*method` may be NULL.
static bool make_stable(struct merged_tree *merged, const char **method, struct error *err)
{
    if (!*method || !**method)
        return true;
    CLEANUP(text_buffer_deinit) struct text_buffer buffer = {0};
    struct span name;
    stable_name_append(&buffer, *method);
    if (!text_result(&buffer, &name, err) ||
        !array_push(&merged->stable_names, err, buffer.bytes.items))
        return false;
    *method = name.start;
    buffer.bytes.items = NULL;
    return true;
}

static bool copy_query(struct merged_tree *merged, const struct query *query, struct error *err)
{
    merged->query = *query;
    merged->query.transforms = (transform_list){0};
    merged->query.hide_idle &= merged->set->content != SET_FINDINGS;
    merged->query.unfolded |= merged->set->setup.source == SOURCE_SECTIONS;
    for (size_t i = 0; i < query->transforms.count; i++) {
        struct transform transform = query->transforms.items[i];
        if (!make_stable(merged, &transform.method, err) ||
            !array_push(&merged->query.transforms, err, transform))
            return false;
    }
    return make_stable(merged, &merged->query.method, err) &&
           make_stable(merged, &merged->query.locate, err) &&
           make_stable(merged, &merged->query.callers_of, err);
}

// The app's packages are guessed for each trace, and one summed trace that found them is enough.
static bool list_frames(struct merged_tree *merged, struct error *err)
{
    const struct merged_set *set = merged->set;
    if (!tree_merge_list_frames(&set->merge, &merged->frames, err) ||
        !common_files_choose(&merged->frames, set, err))
        return false;
    for (uint32_t i = 0; i < merged->frames.count; i++)
        merged->frames.items[i].category = set->merge.frames.items[i].plain_category;
    for (size_t path = 0; path < set->sums.count; path++)
        if (set->sums.items[path].app_uses)
            merged->frames.items[set->merge.paths.items[path].frame].category = CATEGORY_APP;
    const struct query *query = &merged->query;
    return !query->search ||
           frames_mark_matches(&merged->frames, query->search, query->search_step_limit, err);
}

static bool sum_timing(struct merged_tree *merged, struct error *err)
{
    const struct merged_set *set = merged->set;
    struct tree *tree = &merged->tree;
    const struct setup setup = set->setup;
    const enum clock_kind own = setup.has_wall ? CLOCK_WALL : CLOCK_CPU;
    tree->timing = (struct tree_timing){
        .clock = merged->query.clock == CLOCK_DEFAULT ? own : merged->query.clock,
        .mode = setup.mode,
        .has_wall = setup.has_wall,
        .has_cpu = setup.has_cpu,
        .end_ns = merged->query.from_ns,
    };
    bool is_first = true;
    for (size_t i = 0; i < set->entries.count; i++) {
        const struct set_member *member = set->entries.items[i].member;
        if (!set->entries.items[i].is_summed)
            continue;
        const bool shares_interval = is_first || tree->timing.interval_ns == member->interval_ns;
        tree->timing.interval_ns = shares_interval ? member->interval_ns : 0;
        tree->timing.end_ns += member->duration_ns;
        times_add(&tree->assumed, member->assumed);
        tree->kept_assumed_ns += member->kept_assumed_ns;
        is_first = false;
    }
    return tree->timing.clock == own || (setup.has_wall && setup.has_cpu) ||
           error_set(err, ERROR_NO_MATCH, "no_such_clock",
                     "Most traces of the set have only the %s clock, so it cannot show %s time.",
                     clock_names[own], clock_names[tree->timing.clock]);
}

struct root {
    struct tree_thread thread;
    uint32_t path;
};

static int compare_roots(const void *left, const void *right)
{
    const struct tree_thread *a = &((const struct root *)left)->thread;
    const struct tree_thread *b = &((const struct root *)right)->thread;
    return a->is_main != b->is_main ? b->is_main - a->is_main : strcmp(a->name, b->name);
}

// The threads come in an order that does not depend on that of the traces.
static bool add_roots(struct merged_tree *merged, struct error *err)
{
    const struct merged_set *set = merged->set;
    struct tree *tree = &merged->tree;
    CLEANUP(free_pointer) struct root *roots = allocate(merged->frames.count, sizeof *roots, err);
    if (!roots)
        return false;
    uint32_t count = 0;
    for (uint32_t path = 1; path < set->sums.count; path++) {
        const struct merged_path *step = &set->merge.paths.items[path];
        const char *name = merged->frames.items[step->frame].name;
        if (step->parent == MERGE_TOP && set->sums.items[path].uses)
            roots[count++] = (struct root){{name, strcmp(name, "main") == 0}, path};
    }
    qsort(roots, count, sizeof *roots, compare_roots);
    if (!(tree->threads = allocate(count, sizeof *tree->threads, err)))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        tree->threads[i] = roots[i].thread;
        tree->node_of[roots[i].path] = i;
        tree->nodes[i] =
            (struct tree_node){.parent = NO_INDEX, .frame = NO_INDEX, .origin = i & MAX_TREE_NODES};
    }
    tree->count = tree->thread_count = count;
    return true;
}

static bool add_nodes(struct merged_tree *merged, struct error *err)
{
    const struct merged_set *set = merged->set;
    struct tree *tree = &merged->tree;
    const uint32_t path_count = (uint32_t)set->sums.count;
    if (!(tree->nodes = allocate_unzeroed(path_count, sizeof *tree->nodes, err)) ||
        !(tree->node_of = allocate_unzeroed(path_count, sizeof *tree->node_of, err)))
        return false;
    tree->index_node_count = path_count;
    for (uint32_t path = 0; path < path_count; path++)
        tree->node_of[path] = NO_INDEX;
    if (!add_roots(merged, err))
        return false;
    for (uint32_t path = 1; path < path_count; path++) {
        const struct merged_path *step = &set->merge.paths.items[path];
        const struct path_sums *sums = &set->sums.items[path];
        if (step->parent == MERGE_TOP || !sums->uses)
            continue;
        tree->node_of[path] = tree->count;
        tree->nodes[tree->count++] = (struct tree_node){.parent = tree->node_of[step->parent],
                                                        .frame = step->frame,
                                                        .origin = path & MAX_TREE_NODES,
                                                        .calls = sums->calls,
                                                        .self = sums->self};
    }
    return tree_sum_up(tree, err) && tree_reorder(tree, err);
}

static bool transform(struct merged_tree *merged, struct error *err)
{
    const transform_list *transforms = &merged->query.transforms;
    CLEANUP(free_pointer) bool **named = allocate(transforms->count, sizeof(bool *), err);
    bool is_done = named != NULL;
    for (size_t i = 0; is_done && i < transforms->count; i++)
        is_done = (named[i] = frames_named(&merged->frames, transforms->items[i].method, err));
    for (uint32_t i = 0; i < merged->tree.count; i++)
        tree_node_clear_sums(&merged->tree.nodes[i]);
    is_done = is_done && (tree_sums_waiting(&merged->tree) ? waiting_transform : tree_transform)(
                             &merged->tree, &merged->query,
                             (struct transform_options){.named_frames = named}, err);
    for (size_t i = 0; named && i < transforms->count; i++)
        free(named[i]);
    return is_done;
}

bool merged_tree_init(struct merged_tree *merged, const struct merged_set *set,
                      const struct query *query, struct error *err)
{
    *merged =
        (struct merged_tree){.tree = {.frames = &merged->frames, .merged = merged}, .set = set};
    return copy_query(merged, query, err) && list_frames(merged, err) && sum_timing(merged, err) &&
           add_nodes(merged, err) && transform(merged, err);
}
