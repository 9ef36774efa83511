#include "parser/merge/merged_set.h"

#include "parser/base/cancel.h"
#include "parser/base/units.h"
#include "parser/findings/findings.h"
#include "parser/merge/common_files.h"
#include "parser/merge/findings_tree.h"
#include "parser/query/selection_tree.h"
#include "parser/query/thread_pools.h"

bool merged_set_init(struct merged_set *set, enum set_content content, uint64_t max_bytes,
                     struct error *err)
{
    *set = (struct merged_set){.content = content, .max_bytes = max_bytes};
    return tree_merge_init(&set->merge, 0, err);
}

void merged_set_deinit(struct merged_set *set)
{
    for (size_t i = 0; i < set->entries.count; i++)
        set_member_release(&set->entries.items[i].member);
    free(set->entries.items);
    free(set->sums.items);
    tree_merge_deinit(&set->merge);
    *set = (struct merged_set){0};
}

size_t merged_set_bytes(const struct merged_set *set)
{
    return set->member_bytes + array_bytes(&set->entries) + tree_merge_bytes(&set->merge) +
           set->merge.paths.count * sizeof(struct path_sums);
}

// Adds the member's numbers with a `factor` of 1, and takes them out with -1.
static void add_to_sums(struct merged_set *set, const struct set_member *member, int factor)
{
    for (struct member_reader reader = set_member_read(member); set_member_next_node(&reader);) {
        struct path_sums *sums = &set->sums.items[reader.node.path];
        sums->calls += (uint64_t)factor * reader.node.calls;
        sums->self.wall_ns += (uint64_t)factor * reader.node.self.wall_ns;
        sums->self.cpu_ns += (uint64_t)factor * reader.node.self.cpu_ns;
        sums->uses += (uint32_t)factor;
        sums->app_uses += (uint32_t)factor * reader.node.is_app;
    }
}

static bool add_entry(struct merged_set *set, struct set_entry entry, struct error *err)
{
    if (!array_push(&set->entries, err, entry))
        return false;
    entry.member->references++;
    set->member_bytes += set_member_bytes(entry.member);
    return merged_set_bytes(set) <= set->max_bytes ||
           error_set(err, ERROR_TOO_LARGE, SET_TOO_LARGE,
                     "The first %s traces of the set take more than %s of memory. Merge fewer "
                     "traces, fewer threads or a shorter range.",
                     format_count(set->entries.count).text, format_size(set->max_bytes).text);
}

static int compare_id_to_entry(const void *id, const void *entry)
{
    return strcmp(id, ((const struct set_entry *)entry)->member->id);
}

// Unlike a trace's other faults, this one can pass. A trace without a version was known to be gone.
static bool has_unreadable_file(const struct set_member *member)
{
    const struct error *failure = member->failure;
    return failure && *member->version &&
           (failure->kind == ERROR_NOT_FOUND || strcmp(failure->code, "original_damaged") == 0);
}

bool merged_set_has_unreadable_files(const struct merged_set *set)
{
    for (size_t i = 0; i < set->entries.count; i++)
        if (has_unreadable_file(set->entries.items[i].member))
            return true;
    return false;
}

bool merged_set_take_over(struct merged_set *set, const struct merged_set *earlier,
                          const struct member_name *names, size_t count, bool *is_taken,
                          struct error *err)
{
    const struct set_entry *entries = earlier->entries.items;
    CLEANUP(free_pointer) bool *is_kept = allocate(earlier->entries.count, sizeof *is_kept, err);
    if (!is_kept)
        return false;
    size_t kept_count = 0;
    for (size_t i = 0; i < count; i++) {
        const struct set_entry *entry = bsearch(names[i].id, entries, earlier->entries.count,
                                                sizeof *entries, compare_id_to_entry);
        is_taken[i] = entry && strcmp(entry->member->version, names[i].version) == 0 &&
                      !has_unreadable_file(entry->member);
        if (is_taken[i])
            is_kept[entry - entries] = true;
        kept_count += is_taken[i];
    }
    const size_t dropped_count = earlier->dropped_count + earlier->entries.count - kept_count;
    if (dropped_count > kept_count) {
        memset(is_taken, false, count);
        return true;
    }
    set->dropped_count = dropped_count;
    if (!tree_merge_copy_paths(&set->merge, &earlier->merge, err) ||
        !array_reserve(&set->sums, earlier->sums.count, err))
        return false;
    set->sums.count = earlier->sums.count;
    memcpy(set->sums.items, earlier->sums.items, set->sums.count * sizeof *set->sums.items);
    for (size_t i = 0; i < earlier->entries.count; i++) {
        if (is_kept[i] && !add_entry(set, entries[i], err))
            return false;
        if (!is_kept[i] && entries[i].is_summed)
            add_to_sums(set, entries[i].member, -1);
    }
    return true;
}

// `member` gets the trace's threads and its app's packages as merged frames.
static bool add_names(struct merged_set *set, struct set_member *member,
                      const struct selection *selection, struct error *err)
{
    const struct index *index = selection->index;
    for (uint32_t i = 0; i < index->counts[SECTION_THREADS]; i++) {
        const struct index_thread *thread = &index->threads[i];
        const struct tree_thread named = {index->text + thread->name, thread->is_main};
        const struct member_thread merged = {
            tree_merge_add_thread(&set->merge, named, err),
            thread->record_count,
            {selection_thread_wall_ns(selection, thread), thread_cpu_ns(index, thread)}};
        if (merged.frame == NO_INDEX || !array_push(&member->threads, err, merged))
            return false;
    }
    for (size_t i = 0; i < selection->frames.app_packages.count; i++) {
        const struct span package = selection->frames.app_packages.items[i];
        CLEANUP(free_pointer) char *name = strndup(package.start, package.length);
        if (!name)
            return error_no_memory(err);
        const struct frame frame = {.name = name, .signature = "package"};
        const uint32_t number = tree_merge_add_frame(&set->merge, &frame, err);
        if (number == NO_INDEX || !array_push(&member->app_packages, err, number))
            return false;
    }
    return true;
}

static bool add_tree(struct merged_set *set, struct member_name name,
                     const struct selection *selection, const struct tree *tree, struct error *err)
{
    CLEANUP(set_member_release) struct set_member *member = set_member_create(name, err);
    CLEANUP(free_pointer)
    uint32_t *paths = member ? tree_merge_add_paths(&set->merge, tree, err) : NULL;
    if (!paths && err->kind == ERROR_TOO_LARGE)
        err->code = SET_TOO_LARGE;
    return paths && set_member_describe(member, selection, tree, err) &&
           add_names(set, member, selection, err) &&
           common_files_note(&set->merge, member, tree, paths, err) &&
           set_member_pack_nodes(member, tree, paths, err) &&
           add_entry(set, (struct set_entry){member, false}, err);
}

static bool add_selection(struct merged_set *set, struct member_name name,
                          const struct selection *selection, struct error *err)
{
    if (!selection->threads.count)
        return error_set(err, ERROR_NO_MATCH, "no_records", "The trace has no records.");
    if (set->content == SET_FINDINGS) {
        CLEANUP(findings_tree_deinit) struct findings_tree findings = {0};
        return findings_tree_init(&findings, selection, err) &&
               add_tree(set, name, selection, &findings.tree, err);
    }
    CLEANUP(tree_deinit) struct tree tree = {0};
    return tree_init(&tree, selection, err) && add_tree(set, name, selection, &tree, err);
}

static bool add_trace(struct merged_set *set, struct member_name name, const struct index *index,
                      const struct query *query, struct error *err)
{
    struct query own = query_without_filters(query);
    own.hide_idle = false;
    if (set->content == SET_FINDINGS)
        index = findings_index(index, query);
    else
        own.clock = CLOCK_DEFAULT; // The set holds both.
    const struct pool_options options = {set->content == SET_ALL_THREADS ? DEFAULT_ALL_THREADS
                                                                         : DEFAULT_MAIN_THREAD,
                                         .needs_only_one = true};
    CLEANUP(selection_deinit) struct selection selection = {0};
    return launch_resolve_range(index, &own, err) &&
           selection_init_pools(&selection, index, &own, options, err) &&
           add_selection(set, name, &selection, err);
}

bool merged_set_add(struct merged_set *set, struct member_name name, const struct index *index,
                    const struct query *query, struct error *err)
{
    return add_trace(set, name, index, query, err) || merged_set_leave_out(set, name, err);
}

bool error_is_fault_of_trace(const struct error *err)
{
    if (err->kind == ERROR_TOO_LARGE)
        return strcmp(err->code, SET_TOO_LARGE) != 0;
    return err->kind == ERROR_NO_MATCH || err->kind == ERROR_NOT_FOUND ||
           err->kind == ERROR_UNSUPPORTED || err->kind == ERROR_DAMAGED ||
           strcmp(err->code, "original_damaged") == 0;
}

bool merged_set_leave_out(struct merged_set *set, struct member_name name, struct error *err)
{
    const struct error failure = *err;
    if (!error_is_fault_of_trace(&failure))
        return false;
    CLEANUP(set_member_release) struct set_member *member = set_member_create(name, err);
    if (!member || !(member->failure = allocate(1, sizeof failure, err)))
        return false;
    *member->failure = failure;
    return add_entry(set, (struct set_entry){member, false}, err);
}

static int compare_entries(const void *left, const void *right)
{
    return compare_id_to_entry(((const struct set_entry *)left)->member->id, right);
}

static void choose_setup(struct merged_set *set)
{
    size_t counts[SETUP_COUNT] = {0};
    set->trace_count = 0;
    for (size_t i = 0; i < set->entries.count; i++) {
        const struct set_member *member = set->entries.items[i].member;
        const unsigned number = setup_number(member->setup);
        if (member->failure || ++counts[number] < set->trace_count ||
            (counts[number] == set->trace_count && number > setup_number(set->setup)))
            continue;
        set->trace_count = counts[number];
        set->setup = member->setup;
    }
}

static bool error_none_merged(const struct merged_set *set, struct error *err)
{
    if (!set->entries.count)
        return error_set(err, ERROR_NOT_FOUND, "trace_not_found", "The set has no traces.");
    const struct set_member *first = set->entries.items[0].member;
    return error_set(err, first->failure->kind, first->failure->code,
                     "No trace of the set can be merged. %.80s: %.280s", first->id,
                     first->failure->message);
}

bool merged_set_finish(struct merged_set *set, struct error *err)
{
    choose_setup(set);
    if (set->entries.count)
        qsort(set->entries.items, set->entries.count, sizeof *set->entries.items, compare_entries);
    if (!set->trace_count)
        return error_none_merged(set, err);
    while (set->sums.count < set->merge.paths.count)
        if (!array_push(&set->sums, err, (struct path_sums){0}))
            return false;
    for (size_t i = 0; i < set->entries.count; i++) {
        struct set_entry *entry = &set->entries.items[i];
        const bool belongs = !entry->member->failure &&
                             setup_number(entry->member->setup) == setup_number(set->setup);
        if (!cancel_check(err))
            return false;
        if (belongs != entry->is_summed)
            add_to_sums(set, entry->member, belongs ? 1 : -1);
        entry->is_summed = belongs;
    }
    return true;
}
