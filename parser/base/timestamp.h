// Dates and times as people write and read them. Numbers are milliseconds since 1970, in UTC.
#pragma once
#include "parser/base/error.h"

#include <stdint.h>

struct timestamp {
    char text[40];
};

// RFC 3339, in UTC.
struct timestamp format_timestamp(uint64_t calendar_ms);

// The functions below fail with ERROR_USAGE and the code "bad_parameter". The message calls the
// value `name`.

// Reads RFC 3339, or a date alone, which means its start in UTC. A space may stand for the T, and
// for a '+' that a URL has turned into one. A time without a zone is ambiguous, and is refused.
MUST_CHECK bool parse_timestamp(const char *name, const char *text, uint64_t *ms_out,
                                struct error *err);

// All zeros is all of time.
struct calendar_range {
    uint64_t since_ms; // The first one inside.
    uint64_t until_ms; // The first one outside, or 0 for no end.
};

// Each bound is NULL or empty for none, a text for parse_timestamp(), or a duration before `now_ms`
// such as "90d". Both are inclusive, so a date as `until` includes all of that day.
MUST_CHECK bool parse_calendar_range(const char *since, const char *until, uint64_t now_ms,
                                     struct calendar_range *range_out, struct error *err);
