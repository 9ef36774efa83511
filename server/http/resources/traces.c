#include "server/http/resources/traces.h"

#include "parser/write/report.h"
#include "server/http/core/job.h"

bool request_use_mapping(struct request *request, const char *mapping_id, struct stored_file *trace,
                         struct error *err)
{
    if (!mapping_id)
        return true;
    if (request->access == ACCESS_LINK)
        return refuse(request, MHD_HTTP_FORBIDDEN, err, "forbidden",
                      "A signed link cannot choose a mapping.");
    CLEANUP(stored_file_deinit) struct stored_file mapping = {0};
    if (*mapping_id && !request_find_file_by_id(request, &mapping_kind, mapping_id, &mapping, err))
        return false;
    trace->mapping = mapping.id;
    trace->has_mapping_by_labels = false;
    return true;
}

bool request_find_trace(struct request *request, struct stored_file *trace_out, struct error *err)
{
    return request_find_file(request, trace_out, err) &&
           request_use_mapping(request, request_parameter(request, "mapping"), trace_out, err);
}

static bool read_info(struct job *job, const struct index *index, const struct query *query,
                      struct error *err)
{
    job->context = report_info(index, query, err);
    return job->context != NULL;
}

json_t *trace_info(struct request *request, const struct stored_file *trace,
                   const struct query *query, struct error *err)
{
    struct job job = {request, JOB_QUERY, trace, 1, query, .read_trace = read_info};
    return job_run(&job, err) ? job.context : NULL;
}
