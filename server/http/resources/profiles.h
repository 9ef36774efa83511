// What the routes about compilation profiles share: describing one, and loading it with its app.
#pragma once
#include "parser/write/profile_reports.h"
#include "server/http/request.h"

// What `profile show --json` gives. The caller owns it.
MUST_CHECK json_t *summarise_profile(const struct profile_file *file, const struct app *app,
                                     struct error *err);

// Its catalog fields, then what `profile show --json` gives. The caller owns it.
MUST_CHECK json_t *describe_profile(struct request *request, const struct artifact *artifact,
                                    const struct profile_file *file, struct error *err);

struct loaded_profile {
    struct artifact artifact;
    struct profile_file file;
    ARRAY(struct content_id) app_ids;
    struct app app;
};

// Reads the profile of `loaded->artifact` into the rest, which starts as zeros. This takes a turn
// among the exports, which lasts until the reply is sent.
MUST_CHECK bool load_profile(struct request *request, struct loaded_profile *loaded,
                             struct error *err);

// Then finds its code: that of each `apk` parameter, or else its own, or else that of the stored
// apps which have its checksums, if there are such.
MUST_CHECK bool choose_apps(struct request *request, struct loaded_profile *loaded,
                            struct error *err);

// Then reads that code, unless it has been read.
MUST_CHECK bool load_app(struct request *request, struct loaded_profile *loaded, struct error *err);
void loaded_profile_deinit(struct loaded_profile *loaded);

// A writer to memory, for a reply about a profile.
MUST_CHECK bool begin_profile_reply(const struct request *request, struct writer *out,
                                    struct error *err);

#define RULES_TYPE "text/plain; charset=utf-8"
