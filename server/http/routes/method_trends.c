#include "server/http/routes/method_trends.h"

#include "parser/explain/method_trends.h"
#include "server/http/core/job.h"
#include "server/store/store.h"

// Each one's index is opened, and a replica may have to download it first.
enum { MAX_MEASURED_TRACES = 500 };

struct charting {
    method_time_list times;
    struct file_list traces; // Parallel to `times`.
};

static void charting_deinit(struct charting *charting)
{
    method_time_list_deinit(&charting->times);
    file_list_deinit(&charting->traces);
}

// Leaves out a trace that has just been removed.
static bool look_up_traces(struct charting *charting, struct database *catalog, struct error *err)
{
    method_time_list *times = &charting->times;
    struct file_list *traces = &charting->traces;
    if (!array_reserve(&traces->files, times->count, err))
        return false;
    for (size_t i = 0; i < times->count; i++) {
        struct content_id id = {0};
        content_id_parse(span_of(times->items[i].trace->id), &id);
        struct stored_file trace = {0};
        if (catalog_get(catalog, &trace_kind, &id, &trace, err)) {
            times->items[traces->files.count] = times->items[i];
            traces->files.items[traces->files.count++] = trace;
            continue;
        }
        stored_file_deinit(&trace);
        if (err->kind != ERROR_NOT_FOUND)
            return false;
    }
    times->count = traces->files.count;
    return true;
}

static bool measure_trace(struct job *job, const struct index *index, const struct query *query,
                          struct error *err)
{
    struct charting *charting = job->context;
    return method_time_measure(&charting->times.items[job->position], index, query, err);
}

static bool has_measured_any(const method_time_list *times)
{
    for (size_t i = 0; i < times->count; i++)
        if (times->items[i].is_measured)
            return true;
    return false;
}

bool request_chart_method(struct request *request, const char *method, struct trends *trends,
                          struct error *err)
{
    if (!trends->series.count)
        return true;
    CLEANUP(charting_deinit) struct charting charting = {0};
    if (!method_times_list(trends, MAX_MEASURED_TRACES, &charting.times, err) ||
        !look_up_traces(&charting, request->server->store->catalog, err))
        return false;
    struct query query;
    query_init(&query);
    query.method = method;
    struct error left_out = {0};
    struct job job = {.request = request,
                      .class = JOB_LONG_QUERY,
                      .traces = charting.traces.files.items,
                      .trace_count = charting.traces.files.count,
                      .query = &query,
                      .context = &charting,
                      .last_left_out = &left_out,
                      .read_trace = measure_trace};
    if (!job_run(&job, err) || !method_times_apply(&charting.times, method, trends, err))
        return false;
    if (trends->series.count)
        return true;
    if (has_measured_any(&charting.times) || left_out.kind == ERROR_NONE)
        return method_error_not_found(&charting.times, method, err);
    *err = left_out;
    return false;
}
