// The table of the API's parameters that are not part of a query, such as `label` and `format`.
#pragma once
#include "parser/query/parameters.h"

// The routes that are not reports, as further bits of a row's `used_by`.
enum {
    FOR_LIST = FIRST_ROUTE_BIT,
    FOR_TRACE = FIRST_ROUTE_BIT << 1, // Finds a trace, but does not query it.
    FOR_ORIGINAL = FIRST_ROUTE_BIT << 2,
    FOR_PROFILE_CONTENTS = FIRST_ROUTE_BIT << 3,
    FOR_PROFILE_RULES = FIRST_ROUTE_BIT << 4,
    FOR_METRICS = FIRST_ROUTE_BIT << 5, // Beside FOR_INFO, which gives it the selection.
    FOR_PAGING = FIRST_ROUTE_BIT << 6,  // A list without a filter.
    FOR_BUILD = FIRST_ROUTE_BIT << 7,   // Names one build.
    FOR_TRENDS = FIRST_ROUTE_BIT << 8,
    FOR_BUDGET = FIRST_ROUTE_BIT << 9, // Names one budget.
};

// Handlers read these with request_parameter() and request_number(), so the rows have no field.
extern const struct parameter_spec route_parameters[];
