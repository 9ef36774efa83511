// Every repair made while reading a trace is counted under one of these, and shown to the user.
#pragma once
#include <stdint.h>

// Most serious first. The index stores counts in this order.
enum warning {
    WARNING_OVERFLOW,
    WARNING_TRUNCATED,
    WARNING_THREAD_BUFFER_FULL,
    WARNING_LOST_SAMPLES,
    WARNING_WEIGHTED_BY_TIME,
    WARNING_OTHER_EVENT,
    WARNING_GZIP_CUT,
    WARNING_UNKNOWN_PACKET,
    WARNING_PARTIAL_RECORD,
    WARNING_TRAILING_BYTES,
    WARNING_CRLF_UNDONE,
    WARNING_UNKNOWN_METHOD,
    WARNING_UNNAMED_THREAD,
    WARNING_BAD_TABLE_LINE,
    WARNING_BAD_TEXT,
    WARNING_MISSING_EXIT,
    WARNING_STRAY_EXIT,
    WARNING_MISSING_ENTER,
    WARNING_TIME_STEPPED_BACK,
    WARNING_CLOCK_WRAPPED,
    WARNING_UNUSED_ACTION,
    WARNING_COUNT,
};

// A warning as the user sees it, whether of a trace, a mapping or a profile.
struct described_warning {
    const char *code; // Static, in snake case. Public: programs match on it.
    uint64_t count;
    char message[256];
};

// The public name, in snake case.
const char *warning_code(enum warning warning);

// What happened `count` times, and what was done about it.
struct described_warning describe_warning(enum warning warning, uint64_t count);
