// The viewer asks for coverage anew with each selection, so what an app says about its names is
// kept in memory for the last few profiles.
#pragma once
#include "server/http/resources/profiles.h"

struct known_app {
    struct known_names names;
    bool has_mapping; // It is an AAB that holds one.
};

struct memo known_apps_memo(void);

// For a profile whose apps have been chosen. The item's value is a `struct known_app`.
MUST_CHECK struct memo_item *acquire_known_app(struct request *request,
                                               struct loaded_profile *loaded, struct error *err);
