// How replies and messages describe an exceeded budget.
#pragma once
#include "parser/trends/series.h"

#include <jansson.h>

// `series` is one that store/trends/exceeded_budgets.h gives, and `server_url` has no trailing
// slash. The caller owns the result, which is NULL if memory ran out.
json_t *describe_exceeded_budget(const struct trend_series *series, const char *server_url);

// The address of a series' chart with one build chosen, in the same way.
json_t *describe_chart_url(const char *server_url, const char *series_id, const char *build);
