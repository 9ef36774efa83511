#include "server/http/resources/profiles.h"

#include "server/http/resources/artifacts.h"

#include <stdio.h>

enum { MAX_SEARCHED_APPS = 500, MAX_REPLY_BYTES = 256 << 20 };

bool begin_profile_reply(const struct request *request, struct writer *out, struct error *err)
{
    uint64_t max_bytes = min_u64(request->settings->max_export_bytes, MAX_REPLY_BYTES);
    return writer_init(out, (struct writer_options){.fd = -1, .max_bytes = max_bytes}, err);
}

json_t *summarise_profile(const struct profile_file *file, const struct app *app, struct error *err)
{
    CLEANUP(writer_deinit) struct writer out = {0};
    if (!writer_init(&out, (struct writer_options){.fd = -1}, err))
        return NULL;
    write_summary_json(file, app, &out);
    if (!writer_finish(&out, err))
        return NULL;
    json_t *summary = json_loadb(out.memory.items, out.memory.count, 0, NULL);
    if (!summary)
        error_no_memory(err);
    return summary;
}

json_t *describe_profile(struct request *request, const struct artifact *artifact,
                         const struct profile_file *file, struct error *err)
{
    json_auto_t *summary = summarise_profile(file, &(struct app){0}, err);
    if (!summary)
        return NULL;
    json_auto_t *description = describe_artifact(artifact, artifact->summary);
    if (description && json_object_set(description, "dex", json_object_get(summary, "dex")) == 0 &&
        json_object_set_new(description, "url",
                            json_sprintf("%s/p/%s", request->public_url, artifact->id.text)) == 0)
        return json_incref(description);
    error_no_memory(err);
    return NULL;
}

bool load_profile(struct request *request, struct loaded_profile *loaded, struct error *err)
{
    if (!request_hold_export_turn(request, err))
        return false;
    CLEANUP(close_descriptor)
    int fd = store_open_original(request->server->store, &loaded->artifact.id, err);
    return fd >= 0 && profile_file_init(&loaded->file, fd, err);
}

static bool has_checksum(const struct artifact *artifact, uint32_t checksum)
{
    char wanted[16];
    (void)snprintf(wanted, sizeof wanted, "0x%08x", checksum);
    json_t *code = json_object_get(artifact->summary, "code");
    for (size_t i = 0; i < json_array_size(code); i++) {
        const char *text = json_string_value(json_object_get(json_array_get(code, i), "checksum"));
        if (text && strcmp(text, wanted) == 0)
            return true;
    }
    return false;
}

static bool is_chosen(const struct loaded_profile *loaded, const struct content_id *id)
{
    for (size_t i = 0; i < loaded->app_ids.count; i++)
        if (content_id_equals(&loaded->app_ids.items[i], id))
            return true;
    return false;
}

// One that is chosen already, or else the newest. NULL if none has the checksum.
static const struct content_id *find_app(const struct loaded_profile *loaded,
                                         const struct artifact_page *page, uint32_t checksum)
{
    const struct content_id *newest = NULL;
    for (size_t i = 0; i < page->artifacts.count; i++) {
        const struct artifact *app = &page->artifacts.items[i];
        if (!has_checksum(app, checksum))
            continue;
        if (is_chosen(loaded, &app->id))
            return &app->id;
        newest = newest ? newest : &app->id;
    }
    return newest;
}

// All that the profile needs, or none.
static bool choose_stored_apps(struct catalog *catalog, struct loaded_profile *loaded,
                               struct error *err)
{
    const struct profile *profile = &loaded->file.binary;
    CLEANUP(artifact_page_deinit) struct artifact_page page = {0};
    if (!catalog_list_artifacts(catalog, ARTIFACT_PROFILE, 0, MAX_SEARCHED_APPS, &page, err))
        return false;
    for (size_t i = 0; i < profile->entries.count; i++) {
        const struct content_id *id = find_app(loaded, &page, profile->entries.items[i].checksum);
        if (!id) {
            loaded->app_ids.count = 0;
            break;
        }
        if (!is_chosen(loaded, id) && !array_push(&loaded->app_ids, err, *id))
            return false;
    }
    return true;
}

bool choose_apps(struct request *request, struct loaded_profile *loaded, struct error *err)
{
    for (size_t i = 0; i < request->parameters.count; i++) {
        struct parameter parameter = request->parameters.items[i];
        CLEANUP(artifact_deinit) struct artifact given = {0};
        if (strcmp(parameter.name, "apk") == 0 &&
            (!find_given_artifact(request, ARTIFACT_PROFILE, parameter.value, &given, err) ||
             !array_push(&loaded->app_ids, err, given.id)))
            return false;
    }
    if (loaded->app_ids.count || loaded->file.is_text)
        return true;
    return loaded->file.has_code ? array_push(&loaded->app_ids, err, loaded->artifact.id)
                                 : choose_stored_apps(request->server->store->catalog, loaded, err);
}

bool load_app(struct request *request, struct loaded_profile *loaded, struct error *err)
{
    if (loaded->app.dexes.count)
        return true;
    for (size_t i = 0; i < loaded->app_ids.count; i++) {
        CLEANUP(close_descriptor)
        int fd = store_open_original(request->server->store, &loaded->app_ids.items[i], err);
        if (fd < 0 || !app_add(&loaded->app, fd, err))
            return false;
    }
    return true;
}

void loaded_profile_deinit(struct loaded_profile *loaded)
{
    artifact_deinit(&loaded->artifact);
    profile_file_deinit(&loaded->file);
    free(loaded->app_ids.items);
    app_deinit(&loaded->app);
}
