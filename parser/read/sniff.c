#include "parser/read/sniff.h"

#include "parser/base/memory.h"
#include "parser/base/numbers.h"

#define SYSTEM_TRACE_ADVICE                                                                        \
    "not a method trace. Open it in Perfetto (ui.perfetto.dev), or record Java/Kotlin methods "    \
    "instead."
#define UTF16_MESSAGE                                                                              \
    "This file was re-saved as UTF-16 text, as PowerShell's > does, which destroys a trace. "      \
    "Copy it from the device again with 'adb pull'."
#define HTML_MESSAGE                                                                               \
    "This is an HTML page, not a trace: perhaps a sign-in page saved in place of a download. "     \
    "Download the file itself, or copy it from the device with 'adb pull'."
#define PROFILE_MESSAGE                                                                            \
    "This is an ART compilation profile, not a method trace: it holds no calls or times. "         \
    "Use 'artflame profile show'."

static const struct {
    struct span magic;
    const char *message;
} other_formats[] = {
    {SPAN_LITERAL("PERFILE2"),
     "This is raw simpleperf output. Convert it first with 'simpleperf "
     "report-sample --protobuf --show-callchain -i perf.data -o perf.trace'."},
    {SPAN_LITERAL("PK"), "This is a zip inside another zip or gzip. Unpack the outer one first."},
    {SPAN_LITERAL("pro\0"), PROFILE_MESSAGE},
    {SPAN_LITERAL("prm\0"), PROFILE_MESSAGE},
    {SPAN_LITERAL("TRACE:"), "This is a system trace (atrace), " SYSTEM_TRACE_ADVICE},
    {SPAN_LITERAL("# tracer"), "This is a system trace (ftrace), " SYSTEM_TRACE_ADVICE},
    {SPAN_LITERAL("JAVA PROFILE"),
     "This is a heap dump, not a method trace. Open it in Android Studio's "
     "memory profiler."},
    {SPAN_LITERAL("\xff\xfe"), UTF16_MESSAGE},
    {SPAN_LITERAL("\xfe\xff"), UTF16_MESSAGE},
    {SPAN_LITERAL(BYTE_ORDER_MARK "*version"),
     "This trace was re-saved as UTF-8 text, which destroys its binary "
     "part. Copy it from the device again with 'adb pull'."},
    {SPAN_LITERAL("<"), HTML_MESSAGE},
};

// A magic number may hold a NUL.
static bool has_magic(struct span start, struct span magic)
{
    return start.length >= magic.length && memcmp(start.start, magic.start, magic.length) == 0;
}

// A Perfetto trace is a run of protobuf fields with the tag 0x0a, each with its length.
static bool is_perfetto(struct span start)
{
    const uint8_t *bytes = (const uint8_t *)start.start;
    if (bytes[0] != 0x0a)
        return false;
    size_t length = 0;
    for (size_t at = 1; at < min_u64(start.length, 5); at++) {
        length |= (size_t)(bytes[at] & 0x7f) << 7 * (at - 1);
        size_t next = at + 1 + length;
        if (bytes[at] < 0x80)
            return next < start.length ? bytes[next] == 0x0a
                                       : next == start.length || start.length >= SNIFF_BYTES;
    }
    return false;
}

static struct span without_leading_space(struct span text)
{
    if (span_starts_with(text, BYTE_ORDER_MARK))
        text = span_after(text, strlen(BYTE_ORDER_MARK));
    while (text.length && *text.start && strchr(" \t\r\n", *text.start))
        text = span_after(text, 1);
    return text;
}

static const char *describe_by_magic(struct span start)
{
    for (size_t i = 0; i < COUNT_OF(other_formats); i++)
        if (has_magic(start, other_formats[i].magic))
            return other_formats[i].message;
    return NULL;
}

// Perfetto's first byte is a line feed, so it is ruled out before any space is skipped.
static const char *describe_other_format(struct span start)
{
    if (is_perfetto(start))
        return "This is a Perfetto system trace, " SYSTEM_TRACE_ADVICE;
    const char *message = describe_by_magic(start);
    message = message ? message : describe_by_magic(without_leading_space(start));
    return message ? message
                   : "This is not a format that artflame reads. It reads Dalvik and ART method "
                     "traces and simpleperf callstack samples, plain, gzipped or in a zip.";
}

static bool sniff_version(unsigned version, enum layout *layout_out, struct error *err)
{
    if (version == 0xf2 || version == 0xf3)
        *layout_out = LAYOUT_STREAMING;
    else if (version == 4 || version == 5 || version == 0xf4 || version == 0xf5)
        *layout_out = LAYOUT_PACKETS;
    else if (version >= 1 && version <= 3)
        return error_set(err, ERROR_UNSUPPORTED, "unsupported_version",
                         "This is only the binary part of a version %u trace. Put its text part "
                         "(the .key file) before it: cat x.key x.data > x.trace",
                         version);
    else
        return error_set(err, ERROR_UNSUPPORTED, "unsupported_version",
                         "This is a method trace of version %u (0x%x), which artflame does not "
                         "read; it reads versions 1 to 5. A newer artflame may.",
                         version & ~0xf0U, version);
    return true;
}

bool sniff_layout(struct span start, enum layout *layout_out, struct error *err)
{
    if (!start.length)
        return error_set(err, ERROR_UNSUPPORTED, "empty_file",
                         "The file is empty: the recording was probably never stopped. Stop it "
                         "('adb shell am profile stop PACKAGE'), then pull the file again.");
    if (span_starts_with(start, "*version")) {
        *layout_out = LAYOUT_REGULAR;
        return true;
    }
    if (span_starts_with(start, "SIMPLEPERF")) {
        *layout_out = LAYOUT_SIMPLEPERF;
        return true;
    }
    if (span_starts_with(start, "SLOW") && start.length >= 6)
        return sniff_version(load_u16((const uint8_t *)start.start + 4), layout_out, err);
    if (span_starts_with(start, "SLOW"))
        return error_set(err, ERROR_DAMAGED, "cut_off",
                         "The file is cut off inside its header. Pull it again.");
    return error_set(err, ERROR_UNSUPPORTED, "not_a_method_trace", "%s",
                     describe_other_format(start));
}
