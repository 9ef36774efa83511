#include "server/http/core/merge_job.h"

#include "parser/base/clock.h"
#include "server/http/core/bulk_reader.h"

// How soon a trace whose stored file was missing or damaged is tried again.
#define RETRY_NS (10 * NS_PER_SECOND)

// A key is three hashes: of the selection, the choice and the members. These are where they end.
enum {
    SELECTION_KEY_BYTES = sizeof(struct cache_key) - 1,
    CHOICE_KEY_BYTES = 2 * SELECTION_KEY_BYTES,
    SET_KEY_BYTES = 3 * SELECTION_KEY_BYTES,
};

enum { REVISION_DIGITS = 16 };

struct wanted_trace {
    const char *id;
    const struct listed_member *listed; // NULL if it was deleted.
    struct cache_key version;
};

struct merge_job {
    struct merge_order order;
    struct merger *merger;
    ARRAY(struct wanted_trace) traces; // Still to be read. Those with one mapping come in a row.
    char key[SET_KEY_BYTES + MAX_NUMBER_BYTES + 2];

    // While the set is being made.
    struct merged_set *set;
    struct running_merge progress;
    const struct wanted_trace *reading;
};

static void merge_job_deinit(struct merge_job *merge)
{
    free(merge->traces.items);
}

static const char *mapping_of(const struct wanted_trace *trace)
{
    return trace->listed ? trace->listed->mapping.text : "";
}

static struct member_name name_of(const struct wanted_trace *trace)
{
    return (struct member_name){trace->id, trace->version.text};
}

static bool add_to_set(struct job *job, const struct index *index, const struct query *query,
                       struct error *err)
{
    const struct merge_job *merge = job->context;
    return merged_set_add(merge->set, name_of(merge->reading), index, query, err);
}

static struct stored_file file_of(const struct wanted_trace *trace)
{
    const struct listed_member *listed = trace->listed;
    return listed ? (struct stored_file){.id = listed->id,
                                         .kind = &trace_kind,
                                         .app = listed->app,
                                         .mapping = listed->mapping}
                  : (struct stored_file){0};
}

static bool add_traces(struct merge_job *merge, struct error *err)
{
    CLEANUP(bulk_reader_deinit) struct bulk_reader reader = {0};
    const struct job job = {merge->order.request, .query = merge->order.query, .context = merge,
                            .read_trace = add_to_set};
    const struct wanted_trace *traces = merge->traces.items;
    for (size_t i = 0; i < merge->traces.count; i++) {
        const struct listed_member *next =
            i + 1 < merge->traces.count ? traces[i + 1].listed : NULL;
        merge->reading = &traces[i];
        if (!bulk_read_trace(&reader, job, file_of(&traces[i]), next ? &next->mapping : NULL,
                             err) &&
            !merged_set_leave_out(merge->set, name_of(&traces[i]), err))
            return false;
        merge->progress.done_count++;
    }
    return true;
}

// The newest set of the same choice is likely to have most of the traces. Failing that, another
// choice may have some. NULL if there is neither.
static struct cached_result *find_earlier(const struct merge_job *merge)
{
    struct result_cache *sets = &merge->merger->sets;
    struct cached_result *earlier =
        result_cache_acquire_newest(sets, (struct span){merge->key, CHOICE_KEY_BYTES});
    return earlier
               ? earlier
               : result_cache_acquire_newest(sets, (struct span){merge->key, SELECTION_KEY_BYTES});
}

// Whether its choice now has other members, so that it would only push useful sets out of the
// cache.
static bool is_outdated(const struct merge_job *merge, const struct cached_result *earlier)
{
    return strncmp(earlier->key, merge->key, CHOICE_KEY_BYTES) == 0 &&
           strncmp(earlier->key, merge->key, SET_KEY_BYTES) != 0;
}

// Leaves in the job's traces only those that the earlier set could not give.
static bool take_over(struct merge_job *merge, const struct cached_result *earlier,
                      struct error *err)
{
    const size_t count = merge->traces.count;
    CLEANUP(free_pointer) struct member_name *names = allocate(count, sizeof *names, err);
    CLEANUP(free_pointer) bool *is_taken = allocate(count, sizeof *is_taken, err);
    if (!names || !is_taken)
        return false;
    for (size_t i = 0; i < count; i++)
        names[i] = name_of(&merge->traces.items[i]);
    if (!merged_set_take_over(merge->set, earlier->value, names, count, is_taken, err))
        return false;
    merge->traces.count = 0;
    for (size_t i = 0; i < count; i++)
        if (!is_taken[i])
            merge->traces.items[merge->traces.count++] = merge->traces.items[i];
    merge->progress.done_count = count - merge->traces.count;
    return true;
}

static bool fill_set(void *context, struct error *err)
{
    struct merge_job *merge = context;
    CLEANUP(cached_result_release) struct cached_result *earlier = find_earlier(merge);
    if (!merged_set_init(merge->set, merge->order.content,
                         merge->order.request->settings->max_merge_bytes, err) ||
        (earlier && !take_over(merge, earlier, err)) || !add_traces(merge, err) ||
        !merged_set_finish(merge->set, err))
        return false;
    if (earlier && is_outdated(merge, earlier))
        cached_result_discard(earlier);
    return true;
}

static void *make_set(void *context, struct error *err)
{
    struct merge_job *merge = context;
    if (!(merge->set = allocate(1, sizeof *merge->set, err)))
        return NULL;
    merge->progress =
        (struct running_merge){merge->order.choice->url_query, .total_count = merge->traces.count};
    if (merger_run(merge->merger, &merge->progress, fill_set, merge, err))
        return merge->set;
    merge->merger->sets.destroy(merge->set);
    return NULL;
}

// A trace's bytes never change, so its numbers change only with its mapping or its app.
static struct cache_key version_of(const struct listed_member *listed)
{
    struct sha256_ctx hash;
    sha256_init(&hash);
    key_add_text(&hash, listed->mapping.text);
    key_add_text(&hash, listed->app);
    key_add_number(&hash, listed->recorded_at_ms); // So that an upload that repairs it counts.
    return key_finish(&hash);
}

static int compare_traces(const void *left, const void *right)
{
    const struct wanted_trace *a = left;
    const struct wanted_trace *b = right;
    const int order = strcmp(mapping_of(a), mapping_of(b));
    return order ? order : strcmp(a->id, b->id);
}

static bool list_traces(struct merge_job *merge, struct error *err)
{
    const struct member_list *list = merge->order.list;
    const content_id_list *ids = &merge->order.choice->ids;
    for (size_t i = 0; i < list->members.count; i++) {
        const struct listed_member *listed = &list->members.items[i];
        if (!array_push(&merge->traces, err,
                        (struct wanted_trace){listed->id.text, listed, version_of(listed)}))
            return false;
    }
    for (size_t i = 0; i < ids->count; i++)
        if (!member_list_find(list, ids->items[i].text) &&
            !array_push(&merge->traces, err, (struct wanted_trace){.id = ids->items[i].text}))
            return false;
    if (merge->traces.count)
        qsort(merge->traces.items, merge->traces.count, sizeof *merge->traces.items,
              compare_traces);
    return true;
}

static void key_add_texts(struct sha256_ctx *hash, const text_list *texts)
{
    key_add_number(hash, texts->count);
    for (size_t i = 0; i < texts->count; i++)
        key_add_text(hash, texts->items[i]);
}

// Everything in a query that merged_set_add() heeds.
static void key_add_selection(struct sha256_ctx *hash, const struct query *query,
                              enum set_content content)
{
    const bool is_findings = content == SET_FINDINGS;
    const text_list *threads = &query->threads;
    if (threads->count || content != SET_ALL_THREADS)
        key_add_texts(hash, threads);
    else
        key_add_texts(hash, &(text_list){(const char *[]){"all"}, .count = 1});
    key_add_texts(hash, &query->apps);
    const uint64_t numbers[] = {is_findings,        is_findings ? query->clock : CLOCK_DEFAULT,
                                query->source,      query->range,
                                query->from_ns,     query->to_ns,
                                query->mode,        query->interval_ns,
                                query->hide_assumed};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        key_add_number(hash, numbers[i]);
}

static void make_key(struct merge_job *merge)
{
    struct sha256_ctx hash;
    sha256_init(&hash);
    key_add_selection(&hash, merge->order.query, merge->order.content);
    key_add_text(&hash, request_parameter(merge->order.request, "mapping"));
    text_join(merge->key, "", "%s", key_finish(&hash).text);
    key_add_text(&hash, merge->order.choice->url_query);
    text_join(merge->key, "", "%s", key_finish(&hash).text);
    for (size_t i = 0; i < merge->traces.count; i++) {
        key_add_text(&hash, merge->traces.items[i].id);
        key_add_text(&hash, merge->traces.items[i].version.text);
    }
    text_join(merge->key, "", "%s", key_finish(&hash).text);
}

struct cache_key merge_revision(const struct cached_result *set)
{
    struct cache_key revision = {""};
    memcpy(revision.text, set->key + CHOICE_KEY_BYTES, REVISION_DIGITS);
    return revision;
}

struct cached_result *merge_job_run(struct merge_order order, struct error *err)
{
    CLEANUP(merge_job_deinit)
    struct merge_job merge = {order, .merger = &order.request->server->scheduler.merger};
    if (!list_traces(&merge, err))
        return NULL;
    make_key(&merge);
    struct result_cache *sets = &merge.merger->sets;
    struct cached_result *result = result_cache_acquire(sets, merge.key, make_set, &merge, err);
    // The key cannot tell when a stored file comes back, as from a backup.
    const bool was_made_here = merge.set != NULL;
    if (!result || was_made_here || !merged_set_has_unreadable_files(result->value))
        return result;
    text_join(merge.key, " ", "%llu", (unsigned long long)(steady_now_ns() / RETRY_NS));
    struct cached_result *retried = result_cache_acquire(sets, merge.key, make_set, &merge, err);
    cached_result_release(&result);
    return retried;
}
