// What is particular to benchmark results: a file's numbers, and deleting a build.
#include "server/http/routes/handlers.h"

#include "parser/write/measurements.h"
#include "parser/write/report.h"
#include "server/http/core/job.h"
#include "server/http/core/reply.h"
#include "server/http/resources/files.h"

static bool write_metrics(struct job *job, struct error *err)
{
    const struct stored_file *file = job->other_file;
    CLEANUP(close_descriptor)
    int fd = store_open_original(job->request->server->store, file->kind, &file->id, err);
    CLEANUP(results_deinit) struct results results = {0};
    CLEANUP(measurements_deinit) struct measurements list = {0};
    if (fd < 0 || !results_init(&results, input_from_descriptor(&fd), err) ||
        !results_append_to(&results, &list, err))
        return false;
    bool as_csv = request_parameter_is(job->request, "format", "csv");
    const struct report *report = as_csv ? &metrics_csv_report : &metrics_report;
    measurements_writer *write_list = as_csv ? write_measurements_csv : write_measurements_json;
    struct writer *out =
        job_begin_reply(job, (struct job_reply){.content_type = report->content_type}, err);
    return out && write_list(&list, out, err);
}

bool handle_results_metrics(struct request *request, struct error *err)
{
    CLEANUP(stored_file_deinit) struct stored_file file = {0};
    struct job job = {request,
                      JOB_EXPORT,
                      .is_shared = true,
                      .variant = file.id.text,
                      .other_file = &file,
                      .start = write_metrics};
    return request_find_file(request, &file, err) && job_run(&job, err);
}

bool handle_delete_build(struct request *request, struct error *err)
{
    struct store *store = request->server->store;
    struct build_name name = {request_parameter(request, "project"),
                              request_parameter(request, "branch"),
                              request_parameter(request, "build")};
    CLEANUP(removed_build_deinit) struct removed_build build = {0};
    if (!catalog_remove_build(store->catalog, name, &build, err))
        return false;
    background_wake(&request->server->background);
    for (size_t i = 0; i < build.files.files.count; i++) {
        const struct stored_file *file = &build.files.files.items[i];
        if (!store_remove(store, file->kind, &file->id, err) && err->kind != ERROR_NOT_FOUND)
            return false;
    }
    json_t *outcome = json_pack("{s:s, s:I, s:I}", "build", name.build, "deleted_file_count",
                                (json_int_t)build.files.files.count, "kept_file_count",
                                (json_int_t)build.kept_count);
    return reply_json(request, MHD_HTTP_OK, outcome, err);
}
