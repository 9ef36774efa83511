// The table of the parameters that fill a `struct query`, for the commands and the HTTP API alike.
#pragma once
#include "parser/base/parameter.h"
#include "parser/query/query.h"

// The reports, as bits of a row's `used_by`. The server numbers its other routes from
// FIRST_ROUTE_BIT.
enum {
    FOR_INFO = 1 << 0,
    FOR_METHODS = 1 << 1,
    FOR_METHOD = 1 << 2,
    FOR_FLAME = 1 << 3,
    FOR_TIMELINE = 1 << 4,
    FOR_FINDINGS = 1 << 5,
    FOR_COMPARE = 1 << 6,
    FOR_COVERAGE = 1 << 7,
    FOR_EXPORT = 1 << 8,
    FOR_TITLED_EXPORT = 1 << 9, // An export whose format has a place for a title.
    FOR_SVG = 1 << 10,
    FOR_HTML = 1 << 11,
    FOR_COMPARE_FLAME = 1 << 12, // Not a report, but the flame graph that a comparison can include.
    FIRST_ROUTE_BIT = 1 << 13,

    FOR_ANY_EXPORT = FOR_EXPORT | FOR_TITLED_EXPORT | FOR_SVG | FOR_HTML,
    FOR_ANY_REPORT = FOR_COMPARE_FLAME - 1,
};

extern const struct parameter_spec query_parameters[];
