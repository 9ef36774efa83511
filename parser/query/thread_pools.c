#include "parser/query/thread_pools.h"

#include "parser/base/cancel.h"
#include "parser/query/stable_names.h"

// Whether `wanted` is an id, "all" or "main", and so not the name of a pool.
static bool names_no_pool(const struct index *index, const char *wanted)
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
    stable_name_append_thread(&wanted_text, *wanted);
    if (!text_result(&wanted_text, &stable_wanted, err))
        return false;
    for (uint32_t i = 0; i < index->counts[SECTION_THREADS]; i++) {
        const char *name = index->text + index->threads[i].name;
        struct span stable;
        text_clear(&text);
        stable_name_append_thread(&text, name);
        if (!text_result(&text, &stable, err))
            return false;
        if (span_equals(stable, stable_wanted.start)) {
            is_pooled[i] = true;
            *wanted = name;
        }
    }
    return true;
}

// Whether selection_init() would find a thread.
static bool has_thread(const struct index *index, const char *wanted)
{
    uint64_t id = UINT64_MAX;
    span_to_u64(span_of(wanted), 10, &id);
    for (uint32_t i = 0; i < index->counts[SECTION_THREADS]; i++) {
        const struct index_thread *thread = &index->threads[i];
        if (thread->id == id || strcmp(index->text + thread->name, wanted) == 0 ||
            (thread->is_main && strcmp(wanted, "main") == 0))
            return true;
    }
    return strcmp(wanted, "all") == 0;
}

// Gives one name for each pool, since a selection looks up each name among all threads.
static bool name_pools(const struct index *index, const text_list *asked, bool needs_only_one,
                       bool *is_pooled, text_list *names, struct error *err)
{
    for (size_t i = 0; i < asked->count; i++) {
        const char *wanted = asked->items[i];
        if (!cancel_check(err) ||
            (!names_no_pool(index, wanted) && !mark_pool(index, &wanted, is_pooled, err)))
            return false;
        const bool is_last_chance = i + 1 == asked->count && !names->count;
        if ((!needs_only_one || is_last_chance || has_thread(index, wanted)) &&
            !array_push(names, err, wanted))
            return false;
    }
    return true;
}

bool selection_init_pools(struct selection *selection, const struct index *index,
                          const struct query *query, struct pool_options options, struct error *err)
{
    CLEANUP(free_pointer)
    bool *is_pooled = allocate(index->counts[SECTION_THREADS], sizeof *is_pooled, err);
    struct query named = *query;
    named.threads = (text_list){0};
    const bool is_selected = is_pooled &&
                             name_pools(index, &query->threads, options.needs_only_one, is_pooled,
                                        &named.threads, err) &&
                             selection_init(selection, index, &named, options.fallback, err);
    free(named.threads.items);
    selection->query = query;
    if (!is_selected)
        return false;
    for (size_t i = 0; i < selection->threads.count; i++)
        is_pooled[selection->threads.items[i]] = false;
    for (uint32_t i = 0; i < index->counts[SECTION_THREADS]; i++)
        if (is_pooled[i] && !array_push(&selection->threads, err, i))
            return false;
    return true;
}
