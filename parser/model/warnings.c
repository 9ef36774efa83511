#include "parser/model/warnings.h"

#include "parser/base/units.h"

#include <stdio.h>

static const struct {
    const char *code;
    const char *one;  // The message for a count of 1.
    const char *many; // What follows a larger count; NULL if the warning is not counted.
} texts[WARNING_COUNT] = {
    [WARNING_OVERFLOW] =
        {"overflow",
         "The trace buffer filled up, so the end of the recording is missing, and "
         "whole threads may be. Record again with a larger buffer or with streaming.",
         NULL},
    [WARNING_TRUNCATED] = {"truncated",
                           "The file is cut off; each thread is shown up to its last record. Stop "
                           "the recording before the app ends, and wait before pulling the file.",
                           NULL},
    [WARNING_THREAD_BUFFER_FULL] =
        {"thread_buffer_full",
         "A thread has about as many records as Android 16 keeps before it "
         "silently stops recording. Record again with streaming.",
         "threads have about as many records as Android 16 keeps before it "
         "silently stops recording. Record again with streaming."},
    [WARNING_LOST_SAMPLES] = {"lost_samples",
                              "1 sample was lost on the device. Sample less often to avoid that.",
                              "samples were lost on the device. Sample less often to avoid that."},
    [WARNING_WEIGHTED_BY_TIME] =
        {"weighted_by_time",
         "The recorded event does not count time, so each sample is weighted by the time "
         "between samples. Record cpu-clock for true CPU time.",
         NULL},
    [WARNING_OTHER_EVENT] = {"other_event", "1 sample of a second event was left out.",
                             "samples of other events were left out."},
    [WARNING_GZIP_CUT] = {"gzip_cut", "The gzip data ends early; what could be unpacked was read.",
                          NULL},
    [WARNING_UNKNOWN_PACKET] =
        {"unknown_packet",
         "Reading stopped at a packet of an unknown kind; all before it was kept.", NULL},
    [WARNING_PARTIAL_RECORD] = {"partial_record",
                                "The file ends inside a record, which was ignored.", NULL},
    [WARNING_TRAILING_BYTES] = {"trailing_bytes", "Bytes after the end of the trace were ignored.",
                                NULL},
    [WARNING_CRLF_UNDONE] =
        {"crlf_undone",
         "Every LF in the file follows a CR, as after an old 'adb shell'; that was "
         "undone. Use 'adb pull' or 'adb exec-out' to copy traces.",
         NULL},
    [WARNING_UNKNOWN_METHOD] =
        {"unknown_method", "1 method id is missing from the trace's table and is shown by number.",
         "method ids are missing from the trace's table and are shown by number."},
    [WARNING_UNNAMED_THREAD] = {"unnamed_thread", "1 thread has no name and is shown by number.",
                                "threads have no name and are shown by number."},
    [WARNING_BAD_TABLE_LINE] = {"bad_table_line",
                                "1 line of the trace's tables is malformed and was skipped.",
                                "lines of the trace's tables are malformed and were skipped."},
    [WARNING_BAD_TEXT] = {"bad_text", "1 byte of a name is not valid text and was replaced.",
                          "bytes of names are not valid text and were replaced."},
    [WARNING_MISSING_EXIT] = {"missing_exit", "1 call has no exit and was ended with its caller.",
                              "calls have no exit and were ended with their callers."},
    [WARNING_STRAY_EXIT] = {"stray_exit", "1 exit matches no open call and was skipped.",
                            "exits match no open call and were skipped."},
    [WARNING_MISSING_ENTER] =
        {"missing_enter",
         "1 call began before the recording and counts from its thread's first record.",
         "calls began before the recording and count from their thread's first record."},
    [WARNING_TIME_STEPPED_BACK] =
        {"time_stepped_back",
         "1 record is earlier than the one before it and was given that one's time.",
         "records are earlier than the one before them and were given that one's time."},
    [WARNING_CLOCK_WRAPPED] =
        {"clock_wrapped",
         "A 32-bit clock wrapped, as it does after 71.6 minutes; times were continued.",
         "wraps of a 32-bit clock, which lasts 71.6 minutes, were undone."},
    [WARNING_UNUSED_ACTION] = {"unused_action",
                               "1 record is neither an enter nor an exit and was skipped.",
                               "records are neither an enter nor an exit and were skipped."},
};

const char *warning_code(enum warning warning)
{
    return texts[warning].code;
}

struct described_warning describe_warning(enum warning warning, uint64_t count)
{
    struct described_warning described = {.code = texts[warning].code, .count = count};
    if (count == 1 || !texts[warning].many)
        (void)snprintf(described.message, sizeof described.message, "%s", texts[warning].one);
    else
        (void)snprintf(described.message, sizeof described.message, "%s %s",
                       format_count(count).text, texts[warning].many);
    return described;
}
