// Which part of a trace becomes a run.
#include "parser/compare/runs.h"
#include "parser/compare/stable_names.h"

// An id goes before a name, as in any selection.
static bool means_itself(const struct index *index, const char *wanted)
{
    uint64_t id = UINT64_MAX;
    span_to_u64(span_of(wanted), 10, &id);
    for (uint32_t i = 0; i < index->counts[SECTION_THREADS]; i++)
        if (index->threads[i].id == id)
            return true;
    return id != UINT64_MAX || strcmp(wanted, "all") == 0 || strcmp(wanted, "main") == 0;
}

// Adds the names of the threads that `wanted` means in this trace; itself if there is none.
static bool add_threads(struct query *query, const struct index *index, const char *wanted,
                        struct error *err)
{
    CLEANUP(text_buffer_deinit) struct text_buffer wanted_text = {0};
    CLEANUP(text_buffer_deinit) struct text_buffer text = {0};
    struct span stable_wanted;
    append_stable_thread_name(&wanted_text, wanted);
    if (!text_result(&wanted_text, &stable_wanted, err))
        return false;
    size_t count_before = query->threads.count;
    uint32_t thread_count = means_itself(index, wanted) ? 0 : index->counts[SECTION_THREADS];
    for (uint32_t i = 0; i < thread_count; i++) {
        const char *name = index->text + index->threads[i].name;
        struct span stable;
        text_clear(&text);
        append_stable_thread_name(&text, name);
        if (!text_result(&text, &stable, err) ||
            (span_equals(stable, stable_wanted.start) && !query_set(query, "thread", name, err)))
            return false;
    }
    return query->threads.count > count_before || array_push(&query->threads, err, wanted);
}

static void free_thread_list(struct query *query)
{
    free(query->threads.items);
}

bool runs_add_trace(struct runs *runs, enum side side, struct run_name name,
                    const struct index *index, const struct query *query, struct error *err)
{
    if (query->search)
        return error_set(err, ERROR_USAGE, "bad_parameter",
                         "A comparison takes no search. To look at one method's calls, use "
                         "transform=focus:METHOD.");
    CLEANUP(free_thread_list) struct query own = *query;
    memset(&own.threads, 0, sizeof own.threads);
    own.hide_idle = own.hide_assumed = true;
    for (size_t i = 0; i < query->threads.count; i++)
        if (!add_threads(&own, index, query->threads.items[i], err))
            return false;

    CLEANUP(selection_deinit) struct selection selection = {0};
    CLEANUP(tree_deinit) struct tree tree = {0};
    if (!selection_init(&selection, index, &own, DEFAULT_MAIN_THREAD, err) ||
        !tree_init(&tree, &selection, err))
        return false;
    selection.query = query; // The threads as they were asked for decide on the rows.
    return runs_add_tree(runs, side, name, &selection, &tree, err);
}
