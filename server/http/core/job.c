#include "server/http/core/job.h"

#include "parser/base/clock.h"
#include "parser/base/numbers.h"
#include "parser/merge/merged_set.h"
#include "parser/query/selection.h"
#include "server/http/core/cache_key.h"
#include "server/http/core/job_output.h"
#include "server/http/core/reply.h"
#include "server/http/core/route.h"
#include "server/store/base/threads.h"

enum { MAX_CACHED_REPLY_BYTES = 64 << 20 };

void scheduler_init(struct scheduler *scheduler, const struct settings *settings)
{
    uint64_t wait_ns = settings->store.max_wait_ns;
    slots_init(&scheduler->queries, "queries", settings->max_queries, wait_ns);
    slots_init(&scheduler->long_queries, "comparisons", max_u64(settings->max_queries / 2, 1),
               wait_ns);
    slots_init(&scheduler->exports, "exports", settings->max_exports, wait_ns);
    scheduler->replies =
        RESULT_CACHE_INITIALIZER(MAX_CACHED_REPLY_BYTES, job_output_weigh, job_output_destroy);
    merger_init(&scheduler->merger, settings);
}

void scheduler_deinit(struct scheduler *scheduler)
{
    result_cache_deinit(&scheduler->replies);
    merger_deinit(&scheduler->merger);
}

// The key of a shared job is a hash of everything that its reply may depend on. Stored bytes never
// change, and the rest has just been read from the catalog, so no change has to clear the cache,
// not even one on another replica. Access is not part of it: the request has passed its own checks
// before it gets here.

static void hash_request(struct sha256_ctx *hash, const struct request *request)
{
    key_add_text(hash, request->route->pattern);
    key_add_text(hash, request->public_url);
    key_add_number(hash, reply_may_gzip(request));
    key_add_number(hash, request->parameters.count);
    for (size_t i = 0; i < request->parameters.count; i++) {
        key_add_text(hash, request->parameters.items[i].name);
        key_add_text(hash, request->parameters.items[i].value);
    }
}

static void hash_trace(struct sha256_ctx *hash, const struct stored_file *trace)
{
    const char *const texts[] = {trace->id.text, trace->mapping.text, trace->app, trace->title,
                                 trace->file_name};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        key_add_text(hash, texts[i]);
    key_add_number(hash, trace->uploaded_at_ms);
    key_add_number(hash, trace->recorded_at_ms);
    key_add_number(hash, json_object_size(trace->labels));
    const char *key;
    json_t *value;
    json_object_foreach (trace->labels, key, value) {
        key_add_text(hash, key);
        key_add_text(hash, json_string_value(value));
    }
}

static bool hash_index(const struct cached_index *cached, const struct renaming *renaming,
                       void *context, struct error *err)
{
    (void)renaming, (void)err;
    key_add_number(context, cached->file_version);
    return true;
}

// The query's app comes before the stored one.
static bool read_index(const struct job *job, size_t position, index_reader *read, void *context,
                       struct error *err)
{
    struct stored_file trace = job->traces[position];
    CLEANUP(free_pointer) char *app = NULL;
    if (job->query && job->query->apps.count) {
        app = query_join_apps(job->query, err);
        if (!app)
            return false;
        trace.app = app;
    }
    return store_read_index(job->request->server->store, &trace, read, context, err);
}

// For a trace that failed with `err`. Returns whether the job goes on without it.
static bool leave_out(const struct job *job, const struct error *err)
{
    if (!job->last_left_out || !error_is_fault_of_trace(err))
        return false;
    *job->last_left_out = *err;
    return true;
}

// Downloading a file, rebuilding an index and reading a mapping have slots of their own. They are
// done here, so that the job's slot does not wait for them.
static bool prepare(const struct job *job, struct cache_key *key_out, struct error *err)
{
    struct store *store = job->request->server->store;
    if (job->other_file && !store_prefetch(store, job->other_file, err))
        return false;
    struct sha256_ctx hash;
    sha256_init(&hash);
    hash_request(&hash, job->request);
    key_add_text(&hash, job->variant);
    for (size_t i = 0; i < job->trace_count; i++) {
        hash_trace(&hash, &job->traces[i]);
        if (!read_index(job, i, hash_index, &hash, err) && !leave_out(job, err))
            return false;
    }
    *key_out = job->is_shared ? key_finish(&hash) : (struct cache_key){""};
    return true;
}

static bool read_renamed(struct job *job, const struct cached_index *cached,
                         const struct renaming *renaming, struct error *err)
{
    struct query query;
    query_init(&query);
    if (job->query)
        query = *job->query;
    query.renaming = renaming;
    query.search_step_limit = job->request->settings->max_search_steps;
    query.source_links = (struct source_links){
        &job->request->settings->source_urls,
        json_string_value(json_object_get(job->traces[job->position].labels, "commit"))};
    const char *stored_app = job->traces[job->position].app;
    if (!query.apps.count && stored_app) {
        query.apps.items = &stored_app;
        query.apps.count = 1;
    }
    const struct index *index = index_for_query(cached->index, &query, err);
    return index && job->read_trace(job, index, &query, err);
}

static bool read_with_names(const struct cached_index *cached, const struct renaming *renaming,
                            void *context, struct error *err)
{
    struct job *job = context;
    if (renaming || (!job->fallback_mapping.read_at && !job->whole_mapping))
        return read_renamed(job, cached, renaming, err);
    const struct mapping_source source = {
        job->fallback_mapping, job->request->settings->store.trace_limits.max_unpacked_bytes,
        job->whole_mapping};
    struct renaming *fallback = index_rename_from(cached->index, source, err);
    bool is_done = fallback && read_renamed(job, cached, fallback, err);
    renaming_destroy(fallback);
    return is_done;
}

bool job_read_trace(struct job *job, struct error *err)
{
    return cancel_check(err) && read_index(job, job->position, read_with_names, job, err);
}

static bool run_steps(void *context, struct error *err)
{
    struct job *job = context;
    bool is_done = cancel_check(err) && (!job->start || job->start(job, err));
    for (size_t i = 0; is_done && i < job->trace_count; i++) {
        job->position = i;
        is_done = job_read_trace(job, err) || leave_out(job, err);
    }
    is_done = is_done && (!job->finish || job->finish(job, err));
    if (job->clean_up)
        job->clean_up(job);
    return is_done && job_output_finish(job->output, job->request, err);
}

// The slot has been taken.
static bool run_and_release(struct job *job, struct slots *slots, struct error *err)
{
    bool is_interactive = job->class == JOB_QUERY && !job->request->upload;
    bool is_done = is_interactive ? run_steps(job, err) : run_at_low_priority(run_steps, job, err);
    slots_release(slots);
    return is_done;
}

static bool run_in(struct job *job, struct slots *slots, uint64_t since_ns, struct error *err)
{
    return slots_take_since(slots, since_ns, err) && run_and_release(job, slots, err);
}

static bool run_in_slot(struct job *job, struct error *err)
{
    const struct request *request = job->request;
    struct scheduler *scheduler = &request->server->scheduler;
    // An upload is bulk work to its end, and is not refused after its file has been stored.
    struct slots *ingests = &request->server->store->ingests;
    if (request->upload)
        return slots_take_patiently(ingests, request->started_ns, err) &&
               run_and_release(job, ingests, err);
    if (job->class != JOB_LONG_QUERY)
        return run_in(job, job->class == JOB_EXPORT ? &scheduler->exports : &scheduler->queries,
                      job->ready_ns, err);
    if (!slots_take_since(&scheduler->long_queries, job->ready_ns, err))
        return false;
    // It queues anew, behind the short queries that have come in the meantime.
    bool is_done = run_in(job, &scheduler->queries, steady_now_ns(), err);
    slots_release(&scheduler->long_queries);
    return is_done;
}

static void *make_output(void *context, struct error *err)
{
    struct job *job = context;
    job->output = job_output_create(err);
    if (!job->output || run_in_slot(job, err))
        return job->output;
    job_output_destroy(job->output);
    return NULL;
}

bool job_run(struct job *job, struct error *err)
{
    struct cache_key key;
    if (!prepare(job, &key, err))
        return false;
    job->ready_ns = steady_now_ns();
    struct cached_result *result = result_cache_acquire(&job->request->server->scheduler.replies,
                                                        key.text, make_output, job, err);
    return result && job_output_send(result, job->request, err);
}
