// The options of `artflame serve` that are numbers, and their defaults.
#pragma once
#include "server/cli/options.h"
#include "server/http/settings.h"

extern const struct option_spec request_limit_options[];
extern const struct option_spec trace_limit_options[];

// Also reads those for retention, the cache and stopping.
MUST_CHECK bool read_limits(const struct arguments *arguments, struct settings *settings,
                            struct error *err);
