#include "server/http/resources/profiles.h"

#include <stdio.h>

enum { MAX_SEARCHED_APPS = 500 };

bool loaded_profile_read(struct request *request, struct loaded_profile *loaded, struct error *err)
{
    CLEANUP(close_descriptor)
    int fd = store_open_original(request->server->store, &profile_kind, &loaded->stored.id, err);
    return fd >= 0 && profile_file_init(&loaded->file, fd, err);
}

static bool has_checksum(const struct stored_file *app, uint32_t checksum)
{
    char wanted[16];
    (void)snprintf(wanted, sizeof wanted, "0x%08x", checksum);
    json_t *code = json_object_get(app->summary, "code");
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

// Finds an app that has a DEX file with this checksum: one that is already chosen, or else the
// newest. NULL if there is none.
static const struct content_id *find_app(const struct loaded_profile *loaded,
                                         const struct file_list *page, uint32_t checksum)
{
    const struct content_id *newest = NULL;
    for (size_t i = 0; i < page->files.count; i++) {
        const struct stored_file *app = &page->files.items[i];
        if (!has_checksum(app, checksum))
            continue;
        if (is_chosen(loaded, &app->id))
            return &app->id;
        newest = newest ? newest : &app->id;
    }
    return newest;
}

// Chooses stored apps only if together they have all of the profile's DEX files.
static bool choose_stored_apps(struct database *catalog, struct loaded_profile *loaded,
                               struct error *err)
{
    const struct profile *profile = &loaded->file.binary;
    CLEANUP(file_list_deinit) struct file_list page = {0};
    if (!catalog_list(catalog, &profile_kind, &(struct file_filter){0}, 0, MAX_SEARCHED_APPS, &page,
                      err))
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

bool loaded_profile_choose_apps(struct request *request, struct loaded_profile *loaded,
                                struct error *err)
{
    for (size_t i = 0; i < request->parameters.count; i++) {
        struct argument parameter = request->parameters.items[i];
        CLEANUP(stored_file_deinit) struct stored_file app = {0};
        if (strcmp(parameter.name, "apk") == 0 &&
            (!request_find_file_by_id(request, &profile_kind, parameter.value, &app, err) ||
             !array_push(&loaded->app_ids, err, app.id)))
            return false;
    }
    if (loaded->app_ids.count || loaded->file.is_text)
        return true;
    return loaded->file.has_code ? array_push(&loaded->app_ids, err, loaded->stored.id)
                                 : choose_stored_apps(request->server->store->catalog, loaded, err);
}

static bool load_app(struct request *request, struct loaded_profile *loaded, struct error *err)
{
    if (loaded->app.dexes.count)
        return true;
    for (size_t i = 0; i < loaded->app_ids.count; i++) {
        CLEANUP(close_descriptor)
        int fd = store_open_original(request->server->store, &profile_kind,
                                     &loaded->app_ids.items[i], err);
        if (fd < 0 || !app_add(&loaded->app, fd, err))
            return false;
    }
    return true;
}

bool loaded_profile_open_mapping(struct request *request, struct loaded_profile *loaded,
                                 const char *id, int *fd, struct input *mapping_out,
                                 struct error *err)
{
    if (!load_app(request, loaded, err))
        return false;
    if (!*id) {
        *mapping_out = loaded->app.bundle ? app_mapping(&loaded->app) : (struct input){0};
        return true;
    }
    CLEANUP(stored_file_deinit) struct stored_file mapping = {0};
    if (!request_find_file_by_id(request, &mapping_kind, id, &mapping, err))
        return false;
    *fd = store_open_mapping(request->server->store, &mapping.id, err);
    *mapping_out = input_from_descriptor(fd);
    return *fd >= 0;
}

void loaded_profile_deinit(struct loaded_profile *loaded)
{
    stored_file_deinit(&loaded->stored);
    profile_file_deinit(&loaded->file);
    free(loaded->app_ids.items);
    app_deinit(&loaded->app);
    *loaded = (struct loaded_profile){0};
}
