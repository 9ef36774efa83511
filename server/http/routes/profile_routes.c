#include "server/http/routes/handlers.h"

#include "server/http/core/job.h"
#include "server/http/core/pages.h"
#include "server/http/core/reply.h"
#include "server/http/resources/profiles.h"

bool handle_profile_page(struct request *request, struct error *err)
{
    CLEANUP(stored_file_deinit) struct stored_file profile = {0};
    if (!request_find_file(request, &profile, err))
        return false;
    const char *title = profile.title ? profile.title : profile.file_name;
    return reply_page(
        request, MHD_HTTP_OK,
        &(struct page){.name = "profile", .title = title ? title : "Compilation profile"}, err);
}

// The catalog's summary lacks the DEX entries, so the file is read again.
static bool describe_profile(struct job *job, struct error *err)
{
    const struct stored_file *profile = job->context;
    CLEANUP(close_descriptor)
    int fd = store_open_original(job->request->server->store, &profile_kind, &profile->id, err);
    json_auto_t *details = fd >= 0 ? profile_kind.describe(fd, NULL, err) : NULL;
    return details && reply_json(job->request, MHD_HTTP_OK,
                                 request_describe_file(job->request, profile, details), err);
}

bool handle_profile_info(struct request *request, struct error *err)
{
    CLEANUP(stored_file_deinit) struct stored_file profile = {0};
    struct job job = {request, JOB_EXPORT, .context = &profile, .other_file = &profile,
                      .start = describe_profile};
    return request_find_file(request, &profile, err) && job_run(&job, err);
}

enum listing_form { LISTING_DEX_RULES, LISTING_ORIGINAL_RULES, LISTING_JSON };

struct listing_job {
    enum listing_form form;
    struct loaded_profile profile;
};

static bool write_listing(struct job *job, struct error *err)
{
    struct listing_job *task = job->context;
    struct loaded_profile *loaded = &task->profile;
    struct request *request = job->request;
    const char *id = request_parameter(request, "mapping");
    CLEANUP(close_descriptor) int fd = -1;
    CLEANUP(listing_deinit) struct listing listing = {0};
    struct input mapping;
    if (!loaded_profile_read(request, loaded, err) ||
        !loaded_profile_choose_apps(request, loaded, err) ||
        !loaded_profile_open_mapping(request, loaded, id ? id : loaded->stored.mapping.text, &fd,
                                     &mapping, err) ||
        !listing_init(&listing, &loaded->file, &loaded->app, mapping.read_at ? &mapping : NULL,
                      err))
        return false;
    struct job_reply reply = {.content_type = task->form == LISTING_JSON ? JSON_TYPE : RULES_TYPE};
    struct writer *out = job_begin_reply(job, reply, err);
    if (out && task->form != LISTING_JSON)
        return write_listing_rules(&listing, task->form == LISTING_ORIGINAL_RULES, out, err);
    if (out)
        write_listing_json(&listing, out);
    return out != NULL;
}

static void unload_profile(struct job *job)
{
    struct listing_job *task = job->context;
    loaded_profile_deinit(&task->profile);
}

static bool reply_listing(struct request *request, enum listing_form form, struct error *err)
{
    struct listing_job task = {.form = form};
    struct job job = {request,
                      JOB_EXPORT,
                      .context = &task,
                      .other_file = &task.profile.stored,
                      .start = write_listing,
                      .clean_up = unload_profile};
    bool is_done = request_find_file(request, &task.profile.stored, err) && job_run(&job, err);
    loaded_profile_deinit(&task.profile);
    return is_done;
}

bool handle_profile_contents(struct request *request, struct error *err)
{
    return reply_listing(request, LISTING_JSON, err);
}

bool handle_profile_rules(struct request *request, struct error *err)
{
    bool has_original_names = request_parameter(request, "names")
                                  ? request_parameter_is(request, "names", "original")
                                  : request_parameter(request, "mapping") != NULL;
    if (!reply_listing(request, has_original_names ? LISTING_ORIGINAL_RULES : LISTING_DEX_RULES,
                       err))
        return false;
    reply_file_name(request, "attachment", span_of("baseline-prof"), "txt");
    return true;
}
