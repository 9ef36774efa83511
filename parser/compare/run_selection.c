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

// Marks the threads whose names differ from `*wanted` only in numbers, and turns it into the name
// of one of them, if there is any.
static bool mark_pool(const struct index *index, const char **wanted, bool *is_pooled,
                      struct error *err)
{
    CLEANUP(text_buffer_deinit) struct text_buffer wanted_text = {0};
    CLEANUP(text_buffer_deinit) struct text_buffer text = {0};
    struct span stable_wanted;
    append_stable_thread_name(&wanted_text, *wanted);
    if (!text_result(&wanted_text, &stable_wanted, err))
        return false;
    for (uint32_t i = 0; i < index->counts[SECTION_THREADS]; i++) {
        const char *name = index->text + index->threads[i].name;
        struct span stable;
        text_clear(&text);
        append_stable_thread_name(&text, name);
        if (!text_result(&text, &stable, err))
            return false;
        if (span_equals(stable, stable_wanted.start)) {
            is_pooled[i] = true;
            *wanted = name;
        }
    }
    return true;
}

// Selects whole pools in place of the `asked` threads. `own` gets a list of threads of its own,
// with one name for each pool, since a selection looks up each name among all threads.
static bool select_pools(struct selection *selection, const struct index *index,
                         const struct query *asked, struct query *own, struct error *err)
{
    CLEANUP(free_pointer)
    bool *is_pooled = allocate(index->counts[SECTION_THREADS], sizeof *is_pooled, err);
    if (!is_pooled)
        return false;
    for (size_t i = 0; i < asked->threads.count; i++) {
        const char *wanted = asked->threads.items[i];
        if ((!means_itself(index, wanted) && !mark_pool(index, &wanted, is_pooled, err)) ||
            !array_push(&own->threads, err, wanted))
            return false;
    }
    if (!selection_init(selection, index, own, DEFAULT_MAIN_THREAD, err))
        return false;
    for (size_t i = 0; i < selection->threads.count; i++)
        is_pooled[selection->threads.items[i]] = false;
    for (uint32_t i = 0; i < index->counts[SECTION_THREADS]; i++)
        if (is_pooled[i] && !array_push(&selection->threads, err, i))
            return false;
    return true;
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
    CLEANUP(selection_deinit) struct selection selection = {0};
    CLEANUP(tree_deinit) struct tree tree = {0};
    if (!select_pools(&selection, index, query, &own, err) || !tree_init(&tree, &selection, err))
        return false;
    selection.query = query; // The threads as they were asked for decide on the rows.
    return runs_add_tree(runs, side, name, &selection, &tree, err);
}
