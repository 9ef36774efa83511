// How much of what a stored trace ran is in a stored profile.
#include "server/http/routes/handlers.h"

#include "parser/findings/launch.h"
#include "server/http/core/job.h"
#include "server/http/core/reply.h"
#include "server/http/resources/known_apps.h"
#include "server/http/resources/traces.h"

struct coverage_job {
    struct loaded_profile profile;
    struct cached_result *known_app; // Its value is a struct known_names.
    int mapping_fd;
};

static void coverage_job_deinit(struct coverage_job *job)
{
    close_descriptor(&job->mapping_fd);
    job->mapping_fd = -1;
    cached_result_release(&job->known_app);
    loaded_profile_deinit(&job->profile);
}

static bool is_for_viewer(const struct job *job)
{
    return request_parameter_is(job->request, "format", "frames");
}

// A trace without a mapping takes the profile's, except for the viewer's colours, which must use
// the names that the viewer shows.
static bool load_names(struct job *job, struct error *err)
{
    struct coverage_job *task = job->context;
    if (!loaded_profile_read(job->request, &task->profile, err) ||
        !loaded_profile_choose_apps(job->request, &task->profile, err))
        return false;
    task->known_app = known_apps_acquire(job->request, &task->profile, err);
    if (!task->known_app)
        return false;
    const struct known_names *known = task->known_app->value;
    return job->traces[0].mapping.text[0] || !known->has_mapping || is_for_viewer(job) ||
           loaded_profile_open_mapping(job->request, &task->profile,
                                       task->profile.stored.mapping.text, &task->mapping_fd,
                                       &job->fallback_mapping, err);
}

static void unload_names(struct job *job)
{
    coverage_job_deinit(job->context);
}

static bool write_coverage(struct job *job, const struct index *index, const struct query *asked,
                           struct error *err)
{
    struct query query = *asked;
    const struct coverage_job *task = job->context;
    CLEANUP(selection_deinit) struct selection selection = {0};
    CLEANUP(coverage_deinit) struct coverage coverage = {0};
    if (!launch_resolve_range(index, &query, err) ||
        !selection_init(&selection, index, &query, DEFAULT_MAIN_THREAD, err) ||
        !coverage_init(&coverage, &selection, &task->profile.file, task->known_app->value, err))
        return false;
    bool as_rules = request_parameter_is(job->request, "format", "rules");
    struct job_reply reply = {.content_type = as_rules ? RULES_TYPE : JSON_TYPE};
    struct writer *out = job_begin_reply(job, reply, err);
    if (!out || as_rules)
        return out && write_missing_rules(&coverage, out, err);
    (is_for_viewer(job) ? write_coverage_frames : write_coverage_json)(&coverage, out);
    return true;
}

bool handle_coverage(struct request *request, struct error *err)
{
    CLEANUP(stored_file_deinit) struct stored_file trace = {0};
    CLEANUP(coverage_job_deinit) struct coverage_job task = {.mapping_fd = -1};
    if (!request_find_trace(request, &trace, err) ||
        !request_find_file_by_id(request, &profile_kind, request_parameter(request, "profile"),
                                 &task.profile.stored, err))
        return false;
    if (request_number(request, "startup"))
        request->query.range = RANGE_STARTUP;
    struct job job = {request,
                      JOB_EXPORT,
                      &trace,
                      1,
                      &request->query,
                      &task,
                      .other_file = &task.profile.stored,
                      .start = load_names,
                      .read_trace = write_coverage,
                      .clean_up = unload_names};
    if (!job_run(&job, err))
        return false;
    if (request_parameter_is(request, "format", "rules"))
        reply_file_name(request, "attachment", span_of("missing-rules"), "txt");
    return true;
}
