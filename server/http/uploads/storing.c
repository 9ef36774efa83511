#include "server/http/uploads/storing.h"

#include "parser/base/clock.h"
#include "parser/index/system.h"
#include "server/http/core/job.h"
#include "server/http/core/summaries.h"
#include "server/http/resources/traces.h"
#include "server/http/uploads/build_description.h"
#include "server/http/uploads/top_findings.h"

void upload_result_deinit(struct upload_result *result)
{
    json_decref(result->description);
    *result = (struct upload_result){0};
}

static bool put_file(struct request *request, struct received_file *received, json_t *fields,
                     const struct file_source *source, struct stored_file *file_out,
                     bool *is_new_out, struct error *err)
{
    struct file_changes changes = {fields, request->settings->max_labels, .source = source};
    return store_put(request->server->store, received, &changes, &request->hold, file_out,
                     is_new_out, err);
}

// A missing or damaged mapping would otherwise fail the upload after its file has been stored.
static bool check_named_mapping(struct request *request, const char *id, struct error *err)
{
    struct store *store = request->server->store;
    CLEANUP(stored_file_deinit) struct stored_file mapping = {0};
    if (!request_find_file_by_id(request, &mapping_kind, id, &mapping, err) ||
        !store_hold(store, &request->hold, &mapping.id, err))
        return false;
    CLEANUP(close_descriptor) int fd = store_open_mapping(store, &mapping.id, err);
    return fd >= 0;
}

bool upload_store_mapping(struct request *request, struct uploaded *uploaded, struct error *err)
{
    const char *id = json_string_value(json_object_get(uploaded->fields, "mapping"));
    if (!id || uploaded->is_mapping_stored)
        return true;
    uploaded->is_mapping_stored = true;
    if (!uploaded->mapping)
        return check_named_mapping(request, id, err);
    json_auto_t *fields = json_pack("{s:s*}", "file_name", uploaded->mapping_name);
    CLEANUP(stored_file_deinit) struct stored_file mapping = {0};
    bool is_new = false;
    return put_file(request, uploaded->mapping, fields, NULL, &mapping, &is_new, err);
}

// A trace's details depend on its app and its mapping, which may be those of an earlier upload.
static json_t *describe_upload(struct request *request, const struct stored_file *file,
                               const struct received_file *received, struct error *err)
{
    bool is_trace = file->kind == &trace_kind;
    json_auto_t *details = is_trace && (file->app || file->mapping.text[0])
                               ? trace_info(request, file, NULL, err)
                               : json_incref(received->details);
    if (!details)
        return NULL;
    json_t *description = request_describe_file(request, file, details);
    if (!description)
        error_no_memory(err);
    else if (is_trace)
        top_findings_add(request, file, description);
    return description;
}

// An app that a system trace lacks would otherwise be stored with it, and fail each of its queries.
static bool check_named_app(const struct uploaded *uploaded, struct error *err)
{
    const char *app = json_string_value(json_object_get(uploaded->fields, "app"));
    if (!app || !json_object_get(uploaded->file->details, "other_apps"))
        return true;
    struct index *index = index_open(uploaded->file->index_file.fd, err);
    bool is_known = index && index_find_app(index, app, &(struct other_app){0}, err);
    index_close(index);
    return is_known;
}

// A trace that gives no numbers is stored all the same, and the reply says why.
static bool measure_trace(struct request *request, const struct stored_file *trace,
                          const struct file_source *source, struct upload_result *result,
                          struct error *err)
{
    struct error refusal;
    if (!store_measure_trace(request->server->store, trace, source, &refusal, err))
        return false;
    return refusal.kind == ERROR_NONE ||
           json_object_set_new(
               result->description, "not_measured",
               json_pack("{s:s, s:s}", "code", refusal.code, "message", refusal.message)) == 0 ||
           error_no_memory(err);
}

bool upload_store_file(struct request *request, const struct uploaded *uploaded,
                       struct file_source source, struct upload_result *result_out,
                       struct error *err)
{
    if (uploaded->file->kind == &results_kind) {
        json_object_del(uploaded->fields, "app");
        json_object_del(uploaded->fields, "mapping");
    }
    source.sent_labels = json_object_get(uploaded->fields, "labels");
    CLEANUP(stored_file_deinit) struct stored_file file = {0};
    if (!check_named_app(uploaded, err) || !put_file(request, uploaded->file, uploaded->fields,
                                                     &source, &file, &result_out->is_new, err))
        return false;
    server_refresh_summaries(request->server, &file);
    result_out->kind = file.kind;
    result_out->id = file.id;
    result_out->description = describe_upload(request, &file, uploaded->file, err);
    if (!result_out->description || (stored_file_is_measured_trace(&file) &&
                                     !measure_trace(request, &file, &source, result_out, err)))
        return false;
    if (result_out->is_new)
        return true;
    // Results that another build has too are still new to this one.
    result_out->is_new = file.kind == &results_kind && source.upload->change.sources;
    // A mapping takes the labels of every upload.
    if (file.kind == &mapping_kind)
        json_object_del(uploaded->fields, "labels");
    return json_object_set_new(result_out->description, "differences",
                               stored_file_differences(&file, uploaded->fields)) == 0 ||
           error_no_memory(err);
}

struct results_reading {
    struct received_file *received;
    struct results results;
};

static void results_reading_deinit(struct results_reading *reading)
{
    results_deinit(&reading->results);
}

static bool read_results(struct job *job, struct error *err)
{
    struct results_reading *reading = job->context;
    return results_init(&reading->results, input_from_descriptor(&reading->received->original.fd),
                        err);
}

static bool store_plain_file(struct request *request, struct uploaded *uploaded,
                             struct build_upload *build, struct upload_result *result_out,
                             struct error *err)
{
    CLEANUP(results_reading_deinit) struct results_reading reading = {.received = uploaded->file};
    bool is_results = uploaded->file->kind == &results_kind;
    struct file_source source = {build, .results = is_results ? &reading.results : NULL};
    struct job job = {request, JOB_QUERY, .context = &reading, .start = read_results};
    return (!is_results || job_run(&job, err)) && upload_store_mapping(request, uploaded, err) &&
           upload_store_file(request, uploaded, source, result_out, err);
}

bool upload_store(struct request *request, struct uploaded *uploaded,
                  struct upload_result *result_out, struct error *err)
{
    CLEANUP(build_upload_deinit)
    struct build_upload build = {uploaded->file->id, calendar_now_ms(),
                                 .change.is_quiet = uploaded->is_quiet};
    const char *date = json_string_value(json_object_get(uploaded->fields, "recorded_at"));
    if ((date && !parse_timestamp("recorded_at", date, &build.recorded_at_ms, err)) ||
        !(uploaded->file->kind ? store_plain_file : upload_store_zip)(request, uploaded, &build,
                                                                      result_out, err))
        return false;
    // A step may await its message, and a new mapping may have traces to be measured with.
    if (build.change.sources || uploaded->mapping || result_out->kind == &mapping_kind)
        background_wake(&request->server->background);
    if (!build.build_name)
        return true;
    json_t *described =
        describe_build(request, &build, json_object_get(uploaded->fields, "labels"), err);
    return described && (json_object_set_new(result_out->description, "build", described) == 0 ||
                         error_no_memory(err));
}
