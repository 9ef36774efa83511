// The viewer requests coverage again for each selection. To keep that fast, the method names read
// from a profile's app are cached for the last few profiles.
#pragma once
#include "server/http/resources/profiles.h"

struct result_cache known_apps_create(void);

// For a profile whose apps have been chosen. The result's value is a `struct known_names`.
MUST_CHECK struct cached_result *
known_apps_acquire(struct request *request, struct loaded_profile *loaded, struct error *err);
