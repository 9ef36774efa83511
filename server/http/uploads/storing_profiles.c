// Stores a compilation profile, or the app that holds one.
#include "server/http/uploads/storing.h"

#include "server/http/resources/artifacts.h"
#include "server/http/resources/profiles.h"

#include <stdio.h>

// What the catalog keeps. The entries, of which there can be 65,535, are read anew when asked for.
static json_t *read_summary(struct profile_file *file, int fd, struct error *err)
{
    CLEANUP(app_deinit) struct app app = {0};
    if (!profile_file_init(file, fd, err) || (file->has_code && !app_add(&app, fd, err)))
        return NULL;
    json_t *summary = summarise_profile(file, &app, err);
    json_object_del(summary, "dex");
    return summary;
}

// The given field, else the earlier one, else null.
static bool keep_field(json_t *summary, const char *name, const json_t *given,
                       const json_t *earlier)
{
    json_t *value = json_object_get(given, name);
    value = value ? value : json_object_get(earlier, name);
    return json_object_set(summary, name, value ? value : json_null()) == 0;
}

// As for a trace that is uploaded again: labels merge, and other given fields replace the old ones.
static bool add_fields(struct request *request, const struct uploaded *uploaded, json_t *summary,
                       struct error *err)
{
    CLEANUP(artifact_deinit) struct artifact earlier = {0};
    if (!catalog_get_artifact(request->server->store->catalog, ARTIFACT_PROFILE,
                              &uploaded->file->id, &earlier, err) &&
        err->kind != ERROR_NOT_FOUND)
        return false;
    json_auto_t *labels = json_object();
    (void)json_object_update(labels, json_object_get(earlier.summary, "labels"));
    (void)json_object_update(labels, json_object_get(uploaded->fields, "labels"));
    if (!keep_field(summary, "title", uploaded->fields, earlier.summary) ||
        json_object_set(summary, "labels", labels) != 0 ||
        !keep_field(summary, "mapping", uploaded->fields, earlier.summary))
        return error_no_memory(err);
    return check_label_count(json_object_size(labels), request->settings->max_labels, err);
}

static bool store_or_find_mapping(struct request *request, struct uploaded *uploaded,
                                  struct error *err)
{
    const char *id = json_string_value(json_object_get(uploaded->fields, "mapping"));
    CLEANUP(artifact_deinit) struct artifact mapping = {0};
    return store_mapping_beside(request, uploaded, err) &&
           (!id || find_given_artifact(request, ARTIFACT_MAPPING, id, &mapping, err));
}

bool store_profile(struct request *request, struct uploaded *uploaded, struct stored *stored_out,
                   struct error *err)
{
    struct store *store = request->server->store;
    CLEANUP(profile_file_deinit) struct profile_file file = {0};
    if (!slots_take(&store->ingests, err))
        return false;
    json_auto_t *summary = read_summary(&file, uploaded->file->original.fd, err);
    slots_release(&store->ingests);
    const char *file_name = json_string_value(json_object_get(uploaded->fields, "file_name"));
    CLEANUP(artifact_deinit) struct artifact profile = {0};
    if (!summary || !add_fields(request, uploaded, summary, err) ||
        !store_or_find_mapping(request, uploaded, err) ||
        !store_put_artifact(store, ARTIFACT_PROFILE, uploaded->file, summary, file_name, &profile,
                            &stored_out->is_new, err))
        return false;
    const char *id = profile.id.text;
    (void)snprintf(stored_out->api_path, sizeof stored_out->api_path, "/api/v1/profiles/%s", id);
    (void)snprintf(stored_out->page_path, sizeof stored_out->page_path, "/p/%s", id);
    stored_out->description = describe_profile(request, &profile, &file, err);
    return stored_out->description != NULL;
}
