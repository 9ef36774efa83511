#include "server/http/routes/compare_results.h"

#include "parser/base/cancel.h"
#include "parser/results/benchmark_output.h"
#include "parser/write/results_reports.h"
#include "server/http/routes/side_filter.h"
#include "server/http/routes/stored_runs.h"

#include <stdio.h>

// The traces of one benchmark and one result file that are looked at.
enum { MAX_LISTED_TRACES = 1000 };

static bool list_has(const struct file_list *list, const struct content_id *id)
{
    for (size_t i = 0; i < list->files.count; i++)
        if (strcmp(list->files.items[i].id.text, id->text) == 0)
            return true;
    return false;
}

static bool have_same_label(const struct stored_file *a, const struct stored_file *b,
                            const char *key)
{
    return strcmp(json_string_value(json_object_get(a->labels, key)) ?: "",
                  json_string_value(json_object_get(b->labels, key)) ?: "") == 0;
}

// Each project and branch has its own builds, whose names may recur in another.
static void keep_branch_of(const struct stored_file *chosen, struct file_list *list)
{
    size_t kept = 0;
    for (size_t i = 0; i < list->files.count; i++) {
        struct stored_file *file = &list->files.items[i];
        if (have_same_label(file, chosen, "project") && have_same_label(file, chosen, "branch"))
            list->files.items[kept++] = *file;
        else
            stored_file_deinit(file);
    }
    list->total = list->files.count = kept;
}

// A build is what has one label `build`, or else what came in one upload. The base's labels may
// match the head too, as branch=main does, so the base is the newest other build.
static bool find_by_label(struct compared_files *results, enum side side, struct error *err)
{
    struct database *catalog = results->request->server->store->catalog;
    const struct file_list *head = &results->sides[SIDE_HEAD];
    struct file_filter filter;
    CLEANUP(file_list_deinit) struct file_list newest = {0};
    // Only traces have snapshots.
    if (request_side_parameter(results->request, side, "snapshot"))
        return true;
    if (!request_side_filter(results->request, side, &filter, err) ||
        !catalog_list(catalog, &results_kind, &filter, 0, head->files.count + 1, &newest, err))
        return false;
    if (!newest.files.count)
        return true;
    const struct stored_file *file = newest.files.items;
    while (file + 1 < newest.files.items + newest.files.count && list_has(head, &file->id))
        file++;
    const char *build = json_string_value(json_object_get(file->labels, "build"));
    json_auto_t *label = json_pack("s+", "build=", build ? build : "");
    if (!label)
        return error_no_memory(err);
    if (build && filter.label_count < MAX_FILTER_TERMS)
        filter.labels[filter.label_count++] = json_string_value(label);
    else
        filter.recorded = (struct calendar_range){file->recorded_at_ms, file->recorded_at_ms + 1};
    if (!catalog_list(catalog, &results_kind, &filter, 0, MAX_RESULT_FILES, &results->sides[side],
                      err))
        return false;
    if (results->sides[side].total > MAX_RESULT_FILES)
        return error_set(err, ERROR_TOO_LARGE, "results_too_large",
                         "The %s's build has %s result files, and a side can have at most %s. "
                         "Narrow it with more labels.",
                         side_names[side], format_count(results->sides[side].total).text,
                         format_count(MAX_RESULT_FILES).text);
    keep_branch_of(file, &results->sides[side]);
    return true;
}

// The first id says whether a side is of results.
static bool find_by_id(struct compared_files *results, enum side side, struct error *err)
{
    struct file_list *list = &results->sides[side];
    if (compared_files_find_by_id(results, &results_kind, side, err))
        return true;
    if (err->kind != ERROR_NOT_FOUND || list->files.count > 1)
        return false;
    file_list_deinit(list);
    *list = (struct file_list){0};
    return true;
}

// Whether a side that has results cannot be compared by its traces instead.
static bool has_only_results(const struct request *request, enum side side)
{
    struct error reason;
    CLEANUP(file_list_deinit) struct file_list traces = {0};
    return request_side_ids(request, side) ||
           (!side_filter_find_traces(request, side, &traces, &reason) &&
            reason.kind == ERROR_NOT_FOUND);
}

// For a side without results, when the other has nothing else.
static bool refuse_side(struct request *request, enum side side, struct error *err)
{
    if (!request_side_ids(request, side))
        return error_set(err, ERROR_NOT_FOUND, results_kind.not_found_code,
                         "No result file has the labels of %s_label.", side_names[side]);
    CLEANUP(compared_files_deinit) struct compared_files traces = {.request = request};
    return compared_files_find_by_id(&traces, &trace_kind, side, err) &&
           error_results_on_one_side(side == SIDE_BASE ? SIDE_HEAD : SIDE_BASE, err);
}

bool find_compared_results(struct compared_files *results, bool *has_results_out, struct error *err)
{
    struct request *request = results->request;
    static const enum side order[] = {SIDE_HEAD, SIDE_BASE};
    for (size_t i = 0; i < COUNT_OF(order); i++)
        if (!(request_side_ids(request, order[i]) ? find_by_id : find_by_label)(results, order[i],
                                                                                err))
            return false;
    *has_results_out =
        results->sides[SIDE_BASE].files.count && results->sides[SIDE_HEAD].files.count;
    for (size_t i = 0; !*has_results_out && i < COUNT_OF(order); i++)
        if (results->sides[order[i]].files.count && has_only_results(request, order[i]))
            return refuse_side(request, order[!i], err);
    return true;
}

// The result files of all builds have the same name, so the build leads.
static bool add_results(struct results_comparison *comparison, enum side side,
                        const struct stored_file *file, const struct results *results,
                        struct error *err)
{
    const char *build = json_string_value(json_object_get(file->labels, "build"));
    struct short_text short_id;
    char title[256] = "";
    if (build)
        text_join(title, "", "build %s", build);
    text_join(title, ": ", "%s", stored_file_title(file, &short_id));
    return results_comparison_add(comparison, side, (struct run_name){title, file->id.text},
                                  results, err);
}

static bool add_side(const struct compared_files *results, enum side side, struct error *err)
{
    uint64_t total_bytes = 0;
    for (size_t i = 0; i < results->sides[side].files.count; i++) {
        const struct stored_file *file = &results->sides[side].files.items[i];
        CLEANUP(close_descriptor)
        int fd =
            store_open_original(results->request->server->store, &results_kind, &file->id, err);
        CLEANUP(results_deinit) struct results read = {0};
        if (fd < 0 || !cancel_check(err) || !results_init(&read, input_from_descriptor(&fd), err))
            return false;
        total_bytes += read.size_bytes;
        if (total_bytes > MAX_OUTPUT_RESULTS_BYTES)
            return error_set(err, ERROR_TOO_LARGE, "results_too_large",
                             "The results of the %s are past the limit of %s. Choose fewer.",
                             side_names[side], format_size(MAX_OUTPUT_RESULTS_BYTES).text);
        if (!add_results(results->context, side, file, &read, err))
            return false;
    }
    return true;
}

static bool judge(struct job *job, struct error *err)
{
    const struct compared_files *results = job->context;
    const struct request *request = job->request;
    return add_side(results, SIDE_HEAD, err) && add_side(results, SIDE_BASE, err) &&
           results_comparison_judge(results->context, &request->query,
                                    request_parameter(request, "min_time") ||
                                        request_parameter(request, "min_time_ns"),
                                    err);
}

// A system trace without an iteration was recorded under a profiler, or is a Microbenchmark's.
static bool can_explain(const struct explanation *explanation, const struct stored_file *trace)
{
    const char *layout = json_string_value(json_object_get(trace->summary, "layout"));
    const bool is_system_trace =
        layout && (strcmp(layout, "perfetto") == 0 || strcmp(layout, "atrace") == 0);
    return explanation->is_profiled
               ? !is_system_trace
               : is_system_trace && json_object_get(trace->labels, "iteration");
}

// Takes the oldest first, as the command line does.
static bool add_tied_traces(struct compared_files *traces, enum side side,
                            const struct content_id *results_id,
                            const struct explanation *explanation, struct error *err)
{
    char label[MAX_BENCHMARK_NAME_BYTES + 16];
    (void)snprintf(label, sizeof label, "benchmark=%s", explanation->key.benchmark);
    text_make_printable(label);
    const struct file_filter filter = {{label}, 1, .tied_to = results_id};
    CLEANUP(file_list_deinit) struct file_list tied = {0};
    if (!catalog_list(traces->request->server->store->catalog, &trace_kind, &filter, 0,
                      MAX_LISTED_TRACES, &tied, err))
        return false;
    struct file_list *chosen = &traces->sides[side];
    for (size_t i = tied.files.count; i-- && chosen->files.count < MAX_EXPLAINING_TRACES;) {
        if (!can_explain(explanation, &tied.files.items[i]))
            continue;
        if (!array_push(&chosen->files, err, tied.files.items[i]))
            return false;
        tied.files.items[i] = (struct stored_file){0};
    }
    return true;
}

static bool compare_explaining_traces(struct job *job, struct error *err)
{
    const struct compared_files *traces = job->context;
    struct explanation *explanation = traces->context;
    return explanation_finish(
        explanation, stored_runs_read(traces, &explanation->query, &explanation->runs, NULL, err),
        err);
}

static bool explain(const struct compared_files *results, struct explanation *explanation,
                    struct error *err)
{
    const struct results_comparison *comparison = results->context;
    CLEANUP(compared_files_deinit)
    struct compared_files traces = {results->request, .context = explanation};
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        for (size_t i = 0; i < comparison->files[side].count; i++) {
            const struct compared_file *file = &comparison->files[side].items[i];
            if (!file->duplicate && strcmp(file->device.text, explanation->key.device) == 0 &&
                !add_tied_traces(&traces, side, &results->sides[side].files.items[i].id,
                                 explanation, err))
                return false;
        }
        if (!traces.sides[side].files.count)
            return true;
    }
    explanation->page_query =
        compared_files_page_query(&traces, explanation->chose_all_threads, err);
    struct job job = {results->request, JOB_LONG_QUERY, .context = &traces,
                      .start = compare_explaining_traces};
    return explanation->page_query && compared_files_use_mappings(&traces, err) &&
           job_run(&job, err);
}

static bool write_reply(struct job *job, struct error *err)
{
    const struct compared_files *results = job->context;
    const struct results_comparison *comparison = results->context;
    struct writer *out = job_begin_comparison(job, comparison->verdict, err);
    if (!out)
        return false;
    if (request_wants_html(job->request))
        return write_results_comparison_html(comparison, out, err);
    if (!request_wants_markdown(job->request)) {
        write_results_comparison_json(comparison, out);
        return true;
    }
    const char *public_url = job->request->settings->public_url;
    write_results_comparison_markdown(comparison, *public_url ? public_url : NULL, out);
    return compared_files_write_link(results, out, err);
}

// Which traces are needed is known only from the verdict, so this takes several jobs.
bool compare_results(const struct compared_files *results, struct error *err)
{
    struct request *request = results->request;
    for (enum side side = 0; side < SIDE_COUNT; side++)
        for (size_t i = 0; i < results->sides[side].files.count; i++)
            if (!store_prefetch(request->server->store, &results->sides[side].files.items[i], err))
                return false;
    CLEANUP(results_comparison_deinit) struct results_comparison comparison = {0};
    struct compared_files files = *results;
    files.context = &comparison;
    if (!job_run(&(struct job){request, JOB_LONG_QUERY, .context = &files, .start = judge}, err))
        return false;
    for (size_t i = 0; i < comparison.explanation_count; i++)
        if (!explain(&files, &comparison.explanations[i], err))
            return false;
    return job_run(&(struct job){request, JOB_LONG_QUERY, .context = &files, .start = write_reply},
                   err);
}
