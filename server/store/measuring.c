// The part of the store that takes the measurements of traces.
#include "server/store/store.h"

#include "parser/base/clock.h"
#include "parser/findings/metrics.h"
#include "parser/query/selection.h"
#include "server/store/base/threads.h"

struct measuring {
    struct store *store;
    const struct stored_file *trace;
    struct measurements list;
    const char *profiler;
    bool has_only_sections;
};

static void measuring_deinit(struct measuring *job)
{
    measurements_deinit(&job->list);
}

const char *profiler_of_trace(const struct index *index)
{
    return index_has_trait(index, TRAIT_SYSTEM) ? NULL : mode_names[index->metadata.mode];
}

static bool measure_index(const struct cached_index *cached, const struct renaming *renaming,
                          void *context, struct error *err)
{
    struct measuring *job = context;
    measurements_deinit(&job->list);
    job->list = (struct measurements){0};
    job->profiler = profiler_of_trace(cached->index);
    CLEANUP(query_deinit) struct query query;
    query_init(&query);
    query.renaming = renaming;
    if (job->trace->app && !query_set(&query, "app", job->trace->app, err))
        return false;
    const struct index *index = index_for_query(cached->index, &query, err);
    if (!index || !slots_take_patiently(&job->store->ingests, steady_now_ns(), err))
        return false;
    job->has_only_sections = index->source == SOURCE_SECTIONS;
    bool is_measured = metrics_measure(index, &query, "", &job->list, err);
    slots_release(&job->store->ingests);
    return is_measured;
}

static bool measure(void *context, struct error *err)
{
    struct measuring *job = context;
    return store_read_index(job->store, job->trace, measure_index, job, err);
}

bool store_measure_trace(struct store *store, const struct stored_file *trace,
                         const struct file_source *source, struct error *refusal_out,
                         struct error *err)
{
    CLEANUP(measuring_deinit) struct measuring job = {.store = store, .trace = trace};
    *refusal_out = (struct error){0};
    bool is_measured = run_at_low_priority(measure, &job, err);
    if (!is_measured && store_failure_may_pass(err))
        return false;
    if (!is_measured)
        *refusal_out = *err;
    struct file_source measured = *source;
    measured.profiler = job.profiler;
    measured.has_only_sections = job.has_only_sections;
    return catalog_put_measurements(store->catalog, trace, &measured,
                                    is_measured ? &job.list : NULL, err);
}
