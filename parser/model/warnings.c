#include "parser/model/warnings.h"

#include "parser/base/units.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>

static const struct {
    const char *code;
    const char *one;  // The message for a count of 1.
    const char *many; // What follows a larger count; NULL if the warning is not counted.
} texts[WARNING_COUNT] = {
    [WARNING_NO_TIMES] =
        {"no_times",
         "This development build of ART did not write how long a tick of its clock is, and the "
         "file does not tell. Its threads, stacks and calls are shown, but every time is zero. "
         "Record it again with both clocks, or on a released Android version.",
         NULL},
    [WARNING_OVERFLOW] =
        {"overflow",
         "The trace buffer filled up, so the end of the recording is missing, and "
         "whole threads may be. Record again with a larger buffer or with streaming.",
         NULL},
    [WARNING_TRUNCATED] = {"truncated",
                           "The file is cut off; each thread is shown up to its last record. Stop "
                           "the recording before the app ends, and wait before pulling the file.",
                           NULL},
    [WARNING_BARE_HEADER] =
        {"bare_header",
         "The file has a header but no records: it was probably pulled before it was written. "
         "'am profile stop' returns seconds before the file is complete. Wait, and pull it again.",
         NULL},
    [WARNING_THREAD_BUFFER_FULL] =
        {"thread_buffer_full",
         "The records end where one thread's buffer filled up. Android 15 and 16 then stop "
         "recording without saying so, so calls are closed at each thread's last record. Record "
         "again with streaming.",
         NULL},
    [WARNING_NO_WALL_CLOCK] =
        {"no_wall_clock",
         "This development build of ART did not write how long a tick of its wall clock is, and "
         "the file does not tell. Only CPU time is shown.",
         NULL},
    [WARNING_INFERRED_TICK_RATE] =
        {"inferred_tick_rate",
         "This development build of ART did not write how long a tick of its wall clock is. That "
         "was inferred from the file's other times, so wall times may be off by up to 2%.",
         NULL},
    [WARNING_GUESSED_TIME_UNIT] =
        {"guessed_time_unit",
         "The file lacks the summary that names its unit of time. Its records are too close "
         "together for nanoseconds, so they are read as microseconds, which some development "
         "builds of ART wrote.",
         NULL},
    [WARNING_ROOTLESS_STACKS] =
        {"rootless_stacks",
         "1 stack lacks its outermost frames, so its callers get too little time. simpleperf "
         "could not unwind it, often because the stack was too deep.",
         "stacks lack their outermost frames, so their callers get too little time. simpleperf "
         "could not unwind them, often because the stacks were too deep."},
    [WARNING_SHARED_THREAD_ID] =
        {"shared_thread_id",
         "1 thread's id has the same low 16 bits as another's. The records hold only those bits, "
         "so the two are shown as one thread.",
         "threads' ids have the same low 16 bits as another's. The records hold only those bits, "
         "so such threads are shown as one."},
    [WARNING_DAMAGED_DATA] =
        {"damaged_data",
         "Part of the file is malformed and was left out, so sections may be missing or nested "
         "wrongly. Copy it from the device again with 'adb pull'.",
         NULL},
    [WARNING_LOST_EVENTS] =
        {"lost_events",
         "The device lost events while it recorded, so sections may be missing or nested wrongly. "
         "Record again with a larger buffer or with fewer categories.",
         NULL},
    [WARNING_PARTIAL_STACKS] =
        {"partial_stacks",
         "1 stack could not be unwound to its root, so its callers get too little time.",
         "stacks could not be unwound to their roots, so their callers get too little time."},
    [WARNING_UNFINISHED_SECTION] =
        {"unfinished_section",
         "1 section has no end and counts until the end of its thread or of the trace.",
         "sections have no end and count until the end of their threads or of the trace."},
    [WARNING_STRAY_END] = {"stray_end", "1 section began before the recording and is left out.",
                           "sections began before the recording and are left out."},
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

void warning_list_add(struct warning_list *list, const char *code, uint64_t count,
                      const char *format, ...)
{
    assert(list->count < sizeof list->items / sizeof *list->items);
    struct described_warning *warning = &list->items[list->count++];
    *warning = (struct described_warning){.code = code, .count = count};
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(warning->message, sizeof warning->message, format, arguments);
    va_end(arguments);
}

void warning_list_add_repair(struct warning_list *list, enum warning warning, uint64_t count,
                             uint64_t record_count)
{
    char share[64] = "";
    if (warning == WARNING_ROOTLESS_STACKS)
        (void)snprintf(share, sizeof share, " That is %.1f%% of all stacks.",
                       100.0 * (double)count / (double)record_count);
    if (count == 1 || !texts[warning].many)
        warning_list_add(list, texts[warning].code, count, "%s%s", texts[warning].one, share);
    else
        warning_list_add(list, texts[warning].code, count, "%s %s%s", format_count(count).text,
                         texts[warning].many, share);
}
