#include "server/http/resources/known_apps.h"

// Each takes about as much memory as the names in its app.
enum { MAX_KNOWN_APPS = 2 };

struct learning {
    struct request *request;
    struct loaded_profile *loaded;
};

static void destroy_known_app(void *value)
{
    known_names_deinit(&((struct known_app *)value)->names);
    free(value);
}

struct memo known_apps_memo(void)
{
    return MEMO_INITIALIZER(MAX_KNOWN_APPS, destroy_known_app);
}

static void *learn_app(void *context, struct error *err)
{
    const struct learning *job = context;
    struct known_app *known =
        load_app(job->request, job->loaded, err) ? allocate(1, sizeof *known, err) : NULL;
    if (!known)
        return NULL;
    const struct app *app = &job->loaded->app;
    known->has_mapping = app->bundle != NULL;
    struct input mapping = app->bundle ? app_mapping(app) : (struct input){0};
    if (known_names_init(&known->names, &job->loaded->file, app, app->bundle ? &mapping : NULL,
                         err))
        return known;
    destroy_known_app(known);
    return NULL;
}

struct memo_item *acquire_known_app(struct request *request, struct loaded_profile *loaded,
                                    struct error *err)
{
    CLEANUP(free_pointer)
    char *key = allocate(loaded->app_ids.count + 1, sizeof(struct content_id), err);
    if (!key)
        return NULL;
    char *end = stpcpy(key, loaded->artifact.id.text);
    for (size_t i = 0; i < loaded->app_ids.count; i++)
        end = stpcpy(end, loaded->app_ids.items[i].text);
    return memo_acquire(&request->server->known_apps, key, learn_app,
                        &(struct learning){request, loaded}, err);
}
