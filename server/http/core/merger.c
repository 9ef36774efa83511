#include "server/http/core/merger.h"

#include "parser/merge/merged_set.h"
#include "server/store/base/threads.h"

// The least weight bounds the number of sets in the cache.
enum { MIN_SET_WEIGHT = 1 << 20 };

static size_t weigh_set(const void *set)
{
    return max_u64(merged_set_bytes(set), MIN_SET_WEIGHT);
}

static void destroy_set(void *set)
{
    merged_set_deinit(set);
    free(set);
}

static size_t weigh_comparison(const void *value)
{
    const struct runs *runs = &((const struct compared_sets *)value)->runs;
    return max_u64(runs_bytes(runs) + runs->methods.count * sizeof(struct method_changes),
                   MIN_SET_WEIGHT);
}

static void destroy_comparison(void *value)
{
    struct compared_sets *sets = value;
    comparison_deinit(&sets->comparison);
    runs_deinit(&sets->runs);
    free(sets);
}

void merger_init(struct merger *merger, const struct settings *settings)
{
    *merger = (struct merger){.mutex = PTHREAD_MUTEX_INITIALIZER};
    slots_init(&merger->slots, "merges", settings->max_merges, settings->store.max_wait_ns);
    merger->sets = RESULT_CACHE_INITIALIZER(max_u64(settings->max_merge_bytes, MIN_SET_WEIGHT),
                                            weigh_set, destroy_set);
    merger->comparisons =
        RESULT_CACHE_INITIALIZER(merger->sets.max_weight, weigh_comparison, destroy_comparison);
}

void merger_deinit(struct merger *merger)
{
    result_cache_deinit(&merger->sets);
    result_cache_deinit(&merger->comparisons);
}

bool merger_run(struct merger *merger, struct running_merge *merge,
                bool (*work)(void *context, struct error *err), void *context, struct error *err)
{
    pthread_mutex_lock(&merger->mutex);
    LIST_INSERT_HEAD(&merger->running, merge, link);
    pthread_mutex_unlock(&merger->mutex);
    const bool has_slot = slots_take(&merger->slots, err);
    const bool is_done = has_slot && run_at_low_priority(work, context, err);
    if (has_slot)
        slots_release(&merger->slots);
    pthread_mutex_lock(&merger->mutex);
    LIST_REMOVE(merge, link);
    pthread_mutex_unlock(&merger->mutex);
    return is_done;
}

struct merge_progress merger_progress(struct merger *merger, const char *choice)
{
    struct merge_progress progress = {0};
    pthread_mutex_lock(&merger->mutex);
    for (const struct running_merge *merge = LIST_FIRST(&merger->running); merge;
         merge = LIST_NEXT(merge, link)) {
        if (strcmp(merge->choice, choice) != 0)
            continue;
        progress.merge_count++;
        progress.done_count += merge->done_count;
        progress.total_count += merge->total_count;
    }
    pthread_mutex_unlock(&merger->mutex);
    return progress;
}
