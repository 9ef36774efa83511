#include "server/http/routes/stored_runs.h"

#include "parser/base/clock.h"
#include "parser/compare/run_selection.h"
#include "parser/compare/run_sets.h"
#include "server/http/core/bulk_reader.h"

// How soon a comparison that has left out a lost or damaged file is made again.
#define RETRY_NS (300 * NS_PER_SECOND)

struct reading {
    const struct compared_files *traces;
    const struct query *query;
    atomic_size_t *done_count;
    struct runs *runs;
    enum side side;
    struct bulk_reader reader;
};

static void reading_deinit(struct reading *reading)
{
    bulk_reader_deinit(&reading->reader);
}

static bool add_run(struct job *job, const struct index *index, const struct query *query,
                    struct error *err)
{
    const struct reading *reading = job->context;
    struct short_text short_id;
    const struct run_name name = {stored_file_title(job->traces, &short_id), job->traces->id.text};
    return runs_add_trace(reading->runs, reading->side, name, index, query, err);
}

// Those with one mapping come in a row, and otherwise keep their order.
static int compare_places(const void *left, const void *right, void *context)
{
    const struct stored_file *traces = context;
    const size_t a = *(const size_t *)left;
    const size_t b = *(const size_t *)right;
    const int order = strcmp(traces[a].mapping.text, traces[b].mapping.text);
    return order ? order : compare_u64(a, b);
}

static bool add_side(struct reading *reading, struct error *err)
{
    struct stored_file *traces = reading->traces->sides[reading->side].files.items;
    const size_t count = reading->traces->sides[reading->side].files.count;
    size_t places[MAX_RUNS_PER_SIDE];
    for (size_t i = 0; i < count; i++)
        places[i] = i;
    qsort_r(places, count, sizeof *places, compare_places, traces);
    const struct job job = {reading->traces->request, .query = reading->query, .context = reading,
                            .read_trace = add_run};
    for (size_t i = 0; i < count; i++) {
        const struct stored_file *trace = &traces[places[i]];
        const struct content_id *next = i + 1 < count ? &traces[places[i + 1]].mapping : NULL;
        struct short_text short_id;
        const struct run_name name = {stored_file_title(trace, &short_id), trace->id.text};
        if (!bulk_read_trace(&reading->reader, job, *trace, next, err) &&
            !runs_leave_out(reading->runs, reading->side, name, err))
            return false;
        if (reading->done_count)
            ++*reading->done_count;
    }
    return true;
}

// Duplicates count for the head, so it is read first.
static bool add_traces(void *context, struct runs *runs, struct error *err)
{
    struct reading *reading = context;
    reading->runs = runs;
    if (reading->done_count)
        *reading->done_count = 0;
    for (reading->side = SIDE_COUNT; reading->side--;)
        if (!add_side(reading, err))
            return false;
    return true;
}

bool stored_runs_read(const struct compared_files *traces, const struct query *query,
                      struct runs *runs, atomic_size_t *done_count, struct error *err)
{
    CLEANUP(reading_deinit) struct reading reading = {traces, query, .done_count = done_count};
    struct run_sets sets = {.max_bytes = traces->request->settings->max_merge_bytes,
                            .add_traces = add_traces,
                            .context = &reading};
    for (enum side side = 0; side < SIDE_COUNT; side++)
        sets.choices[side].count = traces->sides[side].files.count;
    return runs_init_sets(runs, &sets, err);
}

static void key_add_parameters(struct sha256_ctx *hash, const struct request *request,
                               bool adds_choice_of_runs)
{
    for (size_t i = 0; i < request->parameters.count; i++) {
        const struct argument parameter = request->parameters.items[i];
        const bool chooses_runs =
            text_starts_with(parameter.name, "base") || text_starts_with(parameter.name, "head");
        if (parameter_shapes_comparison(parameter.name) || (adds_choice_of_runs && chooses_runs)) {
            key_add_text(hash, parameter.name);
            key_add_text(hash, parameter.value);
        }
    }
}

struct cache_key request_comparison_key(const struct request *request)
{
    struct sha256_ctx hash;
    sha256_init(&hash);
    key_add_parameters(&hash, request, true);
    return key_finish(&hash);
}

struct comparing {
    const struct compared_files *traces;
    struct cache_key choice;
    struct running_merge progress;
    struct compared_sets *sets; // NULL unless this request makes them.
};

static bool read_and_judge(void *context, struct error *err)
{
    struct comparing *comparing = context;
    struct compared_sets *sets = comparing->sets;
    const struct query *query = &comparing->traces->request->query;
    const bool is_done = stored_runs_read(comparing->traces, query, &sets->runs,
                                          &comparing->progress.done_count, err) &&
                         comparison_init_unranked(&sets->comparison, &sets->runs, query, err);
    sets->comparison.query = NULL;
    return is_done;
}

static void *make_sets(void *context, struct error *err)
{
    struct comparing *comparing = context;
    const struct file_list *sides = comparing->traces->sides;
    struct merger *merger = &comparing->traces->request->server->scheduler.merger;
    if (!(comparing->sets = allocate(1, sizeof *comparing->sets, err)))
        return NULL;
    comparing->progress =
        (struct running_merge){comparing->choice.text, .total_count = sides[SIDE_BASE].files.count +
                                                                      sides[SIDE_HEAD].files.count};
    if (merger_run(merger, &comparing->progress, read_and_judge, comparing, err))
        return comparing->sets;
    merger->comparisons.destroy(comparing->sets);
    return NULL;
}

// A trace's bytes never change. Its date is here so that an upload that repairs it counts.
static struct cache_key make_key(const struct comparing *comparing, uint64_t attempt)
{
    struct sha256_ctx hash;
    sha256_init(&hash);
    key_add_parameters(&hash, comparing->traces->request, false);
    key_add_number(&hash, attempt);
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        const struct file_list *list = &comparing->traces->sides[side];
        key_add_number(&hash, list->files.count);
        for (size_t i = 0; i < list->files.count; i++) {
            const struct stored_file *trace = &list->files.items[i];
            const char *const texts[] = {trace->id.text, trace->mapping.text, trace->app,
                                         trace->title, trace->file_name};
            for (size_t k = 0; k < COUNT_OF(texts); k++)
                key_add_text(&hash, texts[k]);
            key_add_number(&hash, trace->uploaded_at_ms);
            key_add_number(&hash, trace->recorded_at_ms);
        }
    }
    return key_finish(&hash);
}

static bool has_unreadable_files(const struct compared_sets *sets)
{
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        for (size_t i = 0; i < sets->runs.left_out[side].count; i++) {
            const struct error *failure = sets->runs.left_out[side].items[i].failure;
            if (failure && text_starts_with(failure->code, "original_"))
                return true;
        }
    }
    return false;
}

struct cached_result *stored_runs_compare(const struct compared_files *traces, struct error *err)
{
    struct comparing comparing = {traces, .choice = request_comparison_key(traces->request)};
    struct result_cache *cache = &traces->request->server->scheduler.merger.comparisons;
    struct cached_result *result =
        result_cache_acquire(cache, make_key(&comparing, 0).text, make_sets, &comparing, err);
    // The key cannot tell when a stored file comes back, as from a backup.
    if (!result || comparing.sets || !has_unreadable_files(result->value))
        return result;
    cached_result_release(&result);
    return result_cache_acquire(cache, make_key(&comparing, 1 + steady_now_ns() / RETRY_NS).text,
                                make_sets, &comparing, err);
}
