#include "server/http/routes/handlers.h"

#include "server/http/pages.h"
#include "server/http/reply.h"
#include "server/http/resources/artifacts.h"
#include "server/http/resources/profiles.h"

bool handle_profile_page(struct request *request, struct error *err)
{
    CLEANUP(artifact_deinit) struct artifact profile = {0};
    if (!find_artifact(request, ARTIFACT_PROFILE, &profile, err))
        return false;
    const char *title = json_string_value(json_object_get(profile.summary, "title"));
    title = title && *title ? title : profile.file_name;
    return reply_page(
        request, MHD_HTTP_OK,
        &(struct page){.name = "profile", .title = title ? title : "Compilation profile"}, err);
}

bool handle_profile_list(struct request *request, struct error *err)
{
    return reply_artifact_list(request, ARTIFACT_PROFILE, err);
}

bool handle_profile_info(struct request *request, struct error *err)
{
    CLEANUP(loaded_profile_deinit) struct loaded_profile loaded = {0};
    if (!find_artifact(request, ARTIFACT_PROFILE, &loaded.artifact, err) ||
        !load_profile(request, &loaded, err))
        return false;
    json_t *description = describe_profile(request, &loaded.artifact, &loaded.file, err);
    return description && reply_json(request, MHD_HTTP_OK, description, err);
}

bool handle_profile_original(struct request *request, struct error *err)
{
    return reply_artifact_original(request, ARTIFACT_PROFILE, err);
}

bool handle_profile_delete(struct request *request, struct error *err)
{
    return reply_artifact_deleted(request, ARTIFACT_PROFILE, err);
}

// The mapping that the request names, or else the one that came with the upload. Leaves `*fd` at -1
// if there is neither.
static bool open_mapping(struct request *request, const struct artifact *profile, int *fd,
                         struct error *err)
{
    const char *given = request_parameter(request, "mapping");
    const char *id =
        given ? given : json_string_value(json_object_get(profile->summary, "mapping"));
    CLEANUP(artifact_deinit) struct artifact mapping = {0};
    if (!id || !*id)
        return true;
    if (!find_given_artifact(request, ARTIFACT_MAPPING, id, &mapping, err))
        return false;
    *fd = store_open_original(request->server->store, &mapping.id, err);
    return *fd >= 0;
}

static bool list_profile(struct request *request, struct loaded_profile *loaded,
                         struct listing *listing, struct error *err)
{
    CLEANUP(close_descriptor) int fd = -1;
    if (!find_artifact(request, ARTIFACT_PROFILE, &loaded->artifact, err) ||
        !load_profile(request, loaded, err) || !choose_apps(request, loaded, err) ||
        !load_app(request, loaded, err) || !open_mapping(request, &loaded->artifact, &fd, err))
        return false;
    bool uses_bundle = fd < 0 && loaded->app.bundle;
    struct input mapping = uses_bundle ? app_mapping(&loaded->app) : input_from_descriptor(&fd);
    return listing_init(listing, &loaded->file, &loaded->app,
                        uses_bundle || fd >= 0 ? &mapping : NULL, err);
}

bool handle_profile_contents(struct request *request, struct error *err)
{
    CLEANUP(loaded_profile_deinit) struct loaded_profile loaded = {0};
    CLEANUP(listing_deinit) struct listing listing = {0};
    CLEANUP(writer_deinit) struct writer out = {0};
    if (!request_check_names(request, "apk, mapping", err) ||
        !list_profile(request, &loaded, &listing, err) || !begin_profile_reply(request, &out, err))
        return false;
    write_listing_json(&listing, &out);
    return reply_written(request, MHD_HTTP_OK, JSON_TYPE, &out, err);
}

bool handle_profile_rules(struct request *request, struct error *err)
{
    enum { DEX_NAMES, ORIGINAL_NAMES };
    unsigned names = request_parameter(request, "mapping") ? ORIGINAL_NAMES : DEX_NAMES;
    if (!request_choice(request, "names", (const char *[]){"dex", "original", NULL}, &names, err))
        return false;
    CLEANUP(loaded_profile_deinit) struct loaded_profile loaded = {0};
    CLEANUP(listing_deinit) struct listing listing = {0};
    CLEANUP(writer_deinit) struct writer out = {0};
    if (!request_check_names(request, "apk, mapping, names", err) ||
        !list_profile(request, &loaded, &listing, err) ||
        !begin_profile_reply(request, &out, err) ||
        !write_listing_rules(&listing, names == ORIGINAL_NAMES, &out, err) ||
        !reply_written(request, MHD_HTTP_OK, RULES_TYPE, &out, err))
        return false;
    reply_file_name(request, "attachment", span_of("baseline-prof"), "txt");
    return true;
}
