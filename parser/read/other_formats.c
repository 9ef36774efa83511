#include "parser/read/other_formats.h"

#include "parser/read/reader.h"
#include "parser/read/tables.h"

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
    {SPAN_LITERAL("PK"), "This is a zip inside another zip, a gzip file or a folder. Unpack that "
                         "first, or name the zip itself."},
    {SPAN_LITERAL("pro\0"), PROFILE_MESSAGE},
    {SPAN_LITERAL("prm\0"), PROFILE_MESSAGE},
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

// Unlike span_starts_with(), this allows a NUL in the magic number.
static bool has_magic(struct span start, struct span magic)
{
    return start.length >= magic.length && memcmp(start.start, magic.start, magic.length) == 0;
}

static const char *describe_by_magic(struct span start)
{
    for (size_t i = 0; i < COUNT_OF(other_formats); i++)
        if (has_magic(start, other_formats[i].magic))
            return other_formats[i].message;
    return NULL;
}

static const char *describe_other_format(struct span start)
{
    const char *message = describe_by_magic(start);
    message = message ? message : describe_by_magic(span_skip_space(start));
    if (span_starts_with(span_skip_space(start), "{") && span_contains(start, "\"benchmarks\"") &&
        span_contains(start, "\"className\""))
        return "These are benchmark results, not a trace: they hold no calls. Use 'artflame "
               "metrics', 'artflame compare' or 'artflame trends'.";
    return message ? message
                   : "This is not a format that artflame reads. It reads Dalvik and ART method "
                     "traces, simpleperf callstack samples, and Perfetto and atrace system traces, "
                     "plain, gzipped or in a zip.";
}

static bool refuse_version(unsigned version, struct error *err)
{
    if (version >= 1 && version <= 3)
        return error_set(err, ERROR_UNSUPPORTED, "unsupported_version",
                         "This is only the binary part of a version %u trace. Put its text part "
                         "(the .key file) before it: cat x.key x.data > x.trace",
                         version);
    return error_set(err, ERROR_UNSUPPORTED, "unsupported_version",
                     "This is a method trace of version %u (0x%x), which artflame does not "
                     "read; it reads versions 1 to 5. A newer artflame may.",
                     version & ~0xf0U, version);
}

bool refuse_other_format(struct span start, struct error *err)
{
    if (!start.length)
        return error_set(
            err, ERROR_UNSUPPORTED, "empty_file",
            "The file is empty: the recording was never stopped, or is not written yet. Stop it "
            "('adb shell am profile stop PACKAGE'), wait a few seconds, then pull the file again.");
    if (binary_header_version(start) != NO_INDEX)
        return refuse_version(binary_header_version(start), err);
    if (span_starts_with(start, "SLOW"))
        return error_set(err, ERROR_DAMAGED, "cut_off",
                         "The file is cut off inside its header. Pull it again.");
    return error_set(err, ERROR_UNSUPPORTED, "not_a_method_trace", "%s",
                     describe_other_format(start));
}
