#include "server/http/resources/known_apps.h"

#include <stdio.h>

// Each takes about as much memory as the names in its app.
enum { MAX_KNOWN_APPS = 2 };

struct app_reading {
    struct request *request;
    struct loaded_profile *loaded;
};

static size_t count_as_one(const void *value)
{
    (void)value;
    return 1;
}

static void destroy_known_app(void *value)
{
    known_names_deinit(value);
    free(value);
}

struct result_cache known_apps_create(void)
{
    return RESULT_CACHE_INITIALIZER(MAX_KNOWN_APPS, count_as_one, destroy_known_app);
}

static void *read_app_names(void *context, struct error *err)
{
    const struct app_reading *job = context;
    struct loaded_profile *loaded = job->loaded;
    CLEANUP(close_descriptor) int fd = -1;
    struct input mapping;
    if (!loaded_profile_open_mapping(job->request, loaded, loaded->stored.mapping.text, &fd,
                                     &mapping, err))
        return NULL;
    struct known_names *known = allocate(1, sizeof *known, err);
    if (!known || known_names_init(known, &loaded->file, &loaded->app,
                                   mapping.read_at ? &mapping : NULL, err))
        return known;
    destroy_known_app(known);
    return NULL;
}

struct cached_result *known_apps_acquire(struct request *request, struct loaded_profile *loaded,
                                         struct error *err)
{
    CLEANUP(free_pointer)
    char *key = allocate(loaded->app_ids.count + 2, sizeof(struct content_id), err);
    if (!key)
        return NULL;
    char *end = key + sprintf(key, "%s%s:", loaded->stored.id.text, loaded->stored.mapping.text);
    for (size_t i = 0; i < loaded->app_ids.count; i++)
        end = stpcpy(end, loaded->app_ids.items[i].text);
    return result_cache_acquire(&request->server->known_apps, key, read_app_names,
                                &(struct app_reading){request, loaded}, err);
}
