// The options of `artflame serve`.
#pragma once
#include "server/cli/options.h"
#include "server/http/core/settings.h"

extern const struct parameter_spec serve_basic_options[];
extern const struct parameter_spec serve_access_options[];
extern const struct parameter_spec request_limit_options[];
extern const struct parameter_spec trace_limit_options[];

// Fills `settings`, which starts as zeros and borrows from `arguments`. Call settings_deinit()
// even if this fails.
MUST_CHECK bool settings_read(const struct arguments *arguments, struct settings *settings,
                              struct error *err);
void settings_deinit(struct settings *settings);
