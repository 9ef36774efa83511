// How much of what a stored trace ran is in a stored profile.
#include "server/http/routes/handlers.h"

#include "parser/findings/startup_range.h"
#include "server/http/reply.h"
#include "server/http/resources/artifacts.h"
#include "server/http/resources/known_apps.h"
#include "server/http/resources/traces.h"

enum coverage_format { COVERAGE_JSON, COVERAGE_RULES, COVERAGE_FRAMES };

struct coverage_job {
    struct request *request;
    enum coverage_format format;
    bool is_startup;
    struct query query;
    struct loaded_profile profile;
    const struct known_app *known;
};

static void coverage_job_deinit(struct coverage_job *job)
{
    query_deinit(&job->query);
    loaded_profile_deinit(&job->profile);
}

static bool read_choices(struct coverage_job *job, struct error *err)
{
    static const char *const formats[] = {"json", "rules", "frames", NULL};
    if (!request_choice(job->request, "format", formats, &job->format, err) ||
        !request_flag(job->request, "startup", &job->is_startup, err))
        return false;
    return request_parameter(job->request, "profile") ||
           error_set(err, ERROR_USAGE, "bad_parameter",
                     "Name a stored compilation profile with profile=ID.");
}

static bool reply_coverage(const struct coverage_job *job, const struct coverage *coverage,
                           struct error *err)
{
    CLEANUP(writer_deinit) struct writer out = {0};
    if (!begin_profile_reply(job->request, &out, err))
        return false;
    if (job->format != COVERAGE_RULES) {
        (job->format == COVERAGE_JSON ? write_coverage_json : write_coverage_frames)(coverage,
                                                                                     &out);
        return reply_written(job->request, MHD_HTTP_OK, JSON_TYPE, &out, err);
    }
    if (!write_missing_rules(coverage, &out, err) ||
        !reply_written(job->request, MHD_HTTP_OK, RULES_TYPE, &out, err))
        return false;
    reply_file_name(job->request, "attachment", span_of("missing-rules"), "txt");
    return true;
}

static bool answer_named(const struct coverage_job *job, const struct index *index,
                         const struct renaming *renaming, struct error *err)
{
    struct query query = job->query;
    query.renaming = renaming;
    CLEANUP(selection_deinit) struct selection selection = {0};
    CLEANUP(coverage_deinit) struct coverage coverage = {0};
    return (!job->is_startup || narrow_to_startup(index, &query, err)) &&
           selection_init(&selection, index, &query, DEFAULT_MAIN_THREAD, err) &&
           coverage_init(&coverage, &selection, &job->profile.file, &job->known->names, err) &&
           reply_coverage(job, &coverage, err);
}

// A trace without a mapping takes the AAB's, except for the viewer, which must recognise the names.
static bool answer(const struct index *index, const struct renaming *renaming, void *context,
                   struct error *err)
{
    struct coverage_job *job = context;
    if (renaming || !job->known->has_mapping || job->format == COVERAGE_FRAMES)
        return answer_named(job, index, renaming, err);
    if (!load_app(job->request, &job->profile, err))
        return false;
    struct renaming *from_app =
        rename_methods(index, app_mapping(&job->profile.app), MAX_APP_UNPACKED_BYTES, err);
    bool was_answered = from_app && answer_named(job, index, from_app, err);
    renaming_destroy(from_app);
    return was_answered;
}

bool handle_coverage(struct request *request, struct error *err)
{
    CLEANUP(entry_deinit) struct entry entry = {0};
    CLEANUP(coverage_job_deinit) struct coverage_job job = {.request = request};
    query_init(&job.query);
    if (!find_trace(request, &entry, err) || !read_choices(&job, err) ||
        !read_query_except(request, "profile, apk, startup", &entry, &job.query, err) ||
        !find_given_artifact(request, ARTIFACT_PROFILE, request_parameter(request, "profile"),
                             &job.profile.artifact, err) ||
        !load_profile(request, &job.profile, err) || !choose_apps(request, &job.profile, err))
        return false;
    CLEANUP(memo_release) struct memo_item *known = acquire_known_app(request, &job.profile, err);
    if (!known)
        return false;
    job.known = known->value;
    return store_read_index(request->server->store, &entry, answer, &job, err);
}
