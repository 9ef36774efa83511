// What the routes about compilation profiles share: loading one with its app and its mapping.
#pragma once
#include "parser/write/profile_reports.h"
#include "server/http/resources/files.h"

struct loaded_profile {
    struct stored_file stored;
    struct profile_file file;
    ARRAY(struct content_id) app_ids;
    struct app app;
};

// Reads the profile of `loaded->stored` into the rest, which starts as zeros. Call it in a job.
MUST_CHECK bool loaded_profile_read(struct request *request, struct loaded_profile *loaded,
                                    struct error *err);

// Chooses the apps whose DEX files name the profile's methods: those of the `apk` parameters, or
// else the profile's own container, or else any stored apps that match its checksums.
MUST_CHECK bool loaded_profile_choose_apps(struct request *request, struct loaded_profile *loaded,
                                           struct error *err);

void loaded_profile_deinit(struct loaded_profile *loaded);

// Opens the stored mapping `id` into `*fd`, which starts as -1. If `id` is empty, it gives the
// mapping inside the app instead, or an input whose `read_at` is NULL. This also reads the app.
MUST_CHECK bool loaded_profile_open_mapping(struct request *request, struct loaded_profile *loaded,
                                            const char *id, int *fd, struct input *mapping_out,
                                            struct error *err);

#define RULES_TYPE "text/plain; charset=utf-8"
