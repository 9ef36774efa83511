// Every repair made while reading a trace is counted under one of these, and shown to the user.
#pragma once
#include <stddef.h>
#include <stdint.h>

// Most serious first. The index stores counts in this order.
enum warning {
    WARNING_NO_TIMES,
    WARNING_OVERFLOW,
    WARNING_BARE_HEADER,
    WARNING_TRUNCATED,
    WARNING_THREAD_BUFFER_FULL,
    WARNING_NO_WALL_CLOCK,
    WARNING_INFERRED_TICK_RATE,
    WARNING_GUESSED_TIME_UNIT,
    WARNING_DAMAGED_DATA,
    WARNING_LOST_EVENTS,
    WARNING_LOST_SAMPLES,
    WARNING_PARTIAL_STACKS,
    WARNING_ROOTLESS_STACKS, // Its share is its count over the trace's record count.
    WARNING_WEIGHTED_BY_TIME,
    WARNING_OTHER_EVENT,
    WARNING_GZIP_CUT,
    WARNING_UNKNOWN_PACKET,
    WARNING_PARTIAL_RECORD,
    WARNING_TRAILING_BYTES,
    WARNING_CRLF_UNDONE,
    WARNING_UNKNOWN_METHOD,
    WARNING_UNNAMED_THREAD,
    WARNING_SHARED_THREAD_ID,
    WARNING_BAD_TABLE_LINE,
    WARNING_BAD_TEXT,
    WARNING_MISSING_EXIT,
    WARNING_STRAY_EXIT,
    WARNING_MISSING_ENTER,
    WARNING_UNFINISHED_SECTION,
    WARNING_STRAY_END,
    WARNING_TIME_STEPPED_BACK,
    WARNING_CLOCK_WRAPPED,
    WARNING_UNUSED_ACTION,
    WARNING_COUNT,
};

// A warning about a trace, a mapping or a profile, as the user sees it.
struct described_warning {
    const char *code; // Static, in snake case. Public: programs match on it.
    uint64_t count;
    char message[256];
};

// Big enough for those about a trace or a profile together with those about its mapping.
struct warning_list {
    struct described_warning items[WARNING_COUNT + 4];
    size_t count;
};

void warning_list_add(struct warning_list *list, const char *code, uint64_t count,
                      const char *format, ...) __attribute__((format(printf, 4, 5)));

// The public name, in snake case.
const char *warning_code(enum warning warning);

// Adds what happened `count` times in a trace of `record_count` records, and how it was repaired.
void warning_list_add_repair(struct warning_list *list, enum warning warning, uint64_t count,
                             uint64_t record_count);
