// The options that name the stores of replicas, for `serve` and `copy`.
#pragma once
#include "server/cli/options.h"
#include "server/store/store.h"

extern const struct parameter_spec shared_store_options[];

// Fills `settings`, which starts as zeros and borrows from `arguments` and the environment. Without
// any of the options, its `database_url` stays NULL. No message quotes a URL, which may hold a
// password.
MUST_CHECK bool shared_settings_read(const struct arguments *arguments,
                                     struct shared_settings *settings, struct error *err);

struct span without_trailing_slashes(const char *text);
