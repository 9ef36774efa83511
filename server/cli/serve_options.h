// The options of `artflame serve`.
#pragma once
#include "server/cli/options.h"
#include "server/http/settings.h"

extern const struct command_spec serve_spec;

// Fills `settings`, which starts as zeros and borrows from `arguments`. The caller deinitialises
// its tokens, after a failure too.
MUST_CHECK bool read_settings(const struct arguments *arguments, struct settings *settings,
                              struct error *err);
