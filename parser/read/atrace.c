// atrace's text: plain, compressed as 'atrace -z' and Android Studio save it, or in a systrace
// page.
#include "parser/read/atrace_lines.h"
#include "parser/read/embedded.h"

#include <strings.h>

#define DUMP_START "TRACE:\n"
#define PACKED_DUMP_START DUMP_START "x" // zlib's first byte follows.
#define BLOCK_START "<script class=\"trace-data\""
#define BLOCK_END "</script>"
#define STRING_START "var linuxPerfData = \"\\"

// A longer line is read in parts. Only the scripts of a page have such lines.
enum { MAX_LINE_BYTES = 64 << 10, MAX_PREAMBLE_BYTES = 256 };

enum wrapping { WRAPPING_NONE, WRAPPING_PLAIN, WRAPPING_PACKED, WRAPPING_PAGE };

// In a page, the data is in script blocks, or in the oldest ones in a JavaScript string. The
// viewer's own script quotes such lines too.
enum page_place { IN_MARKUP, IN_BLOCK, IN_STRING };

static const char *find(struct span text, const char *part)
{
    return memmem(text.start, text.length, part, strlen(part));
}

static bool starts_with_any_case(struct span text, const char *prefix)
{
    return text.length >= strlen(prefix) && strncasecmp(text.start, prefix, strlen(prefix)) == 0;
}

static enum wrapping wrapping_of(struct span start)
{
    struct span preamble = {start.start, min_u64(start.length, MAX_PREAMBLE_BYTES)};
    struct span text = span_skip_space(start);
    if (span_starts_with(text, "capturing trace")) {
        const char *dump = find(preamble, "TRACE:");
        text = dump ? span_after(start, (size_t)(dump - start.start)) : text;
    }
    if (span_starts_with(text, "TRACE:") || span_starts_with(text, "# tracer"))
        return find(preamble, PACKED_DUMP_START) ? WRAPPING_PACKED : WRAPPING_PLAIN;
    bool is_page =
        starts_with_any_case(text, "<!DOCTYPE html") || starts_with_any_case(text, "<html");
    return is_page && (find(text, "<title>Android System Trace") || find(text, BLOCK_START) ||
                       find(text, STRING_START))
               ? WRAPPING_PAGE
               : WRAPPING_NONE;
}

// Gives a line whose start is NULL at the end. It is valid until the stream is filled again.
static bool next_line(struct stream *stream, struct span *line_out, struct error *err)
{
    struct span rest = cursor_peek(&stream->window);
    const char *end = rest.length ? memchr(rest.start, '\n', rest.length) : NULL;
    if (!end) {
        if (!stream_fill(stream, MAX_LINE_BYTES, err))
            return false;
        rest = cursor_peek(&stream->window);
        end = memchr(rest.start, '\n', rest.length);
    }
    struct span line = {rest.start, end ? (size_t)(end - rest.start) : rest.length};
    cursor_take_up_to(&stream->window, line.length + 1);
    while (line.length && line.start[line.length - 1] == '\r')
        line.length--;
    *line_out = rest.length ? line : (struct span){0};
    return true;
}

// The part of a page's line that is data.
static struct span data_of(struct span line, enum page_place *place)
{
    if (*place == IN_STRING) {
        *place = span_ends_with(line, "\\") ? IN_STRING : IN_MARKUP;
        const char *end = *place == IN_STRING ? find(line, "\\n\\") : find(line, "\\n\";");
        end = end ? end : memrchr(line.start, '"', line.length);
        return (struct span){line.start, end ? (size_t)(end - line.start) : 0};
    }
    const char *start = *place == IN_MARKUP ? find(line, BLOCK_START) : NULL;
    if (start) {
        line = span_after(line, (size_t)(start - line.start));
        span_split(&line, '>');
        *place = IN_BLOCK;
    } else if (*place == IN_MARKUP) {
        *place = span_ends_with(line, STRING_START) ? IN_STRING : IN_MARKUP;
        return span_of("");
    }
    const char *end = find(line, BLOCK_END);
    *place = end ? IN_MARKUP : IN_BLOCK;
    return (struct span){line.start, end ? (size_t)(end - line.start) : line.length};
}

static bool read_lines(struct system_reader *system, struct stream *stream, bool is_page,
                       struct error *err)
{
    struct atrace_lines lines = {.system = system};
    enum page_place place = IN_MARKUP;
    for (struct span line; next_line(stream, &line, err);) {
        if (!line.start) {
            system->reader->recording->warnings[WARNING_TRUNCATED] |= place != IN_MARKUP;
            return true;
        }
        if (!atrace_read_line(&lines, is_page ? data_of(line, &place) : line, err))
            return false;
    }
    return false;
}

// Android Studio joins several dumps in one file, and other bytes may lie between them.
static bool read_packed_dumps(struct system_reader *system, struct error *err)
{
    struct stream *file = &system->reader->stream;
    struct recording *recording = system->reader->recording;
    CLEANUP(embedded_deinit) struct embedded dump = {0};
    while (stream_fill(file, 2 * strlen(PACKED_DUMP_START), err)) {
        struct span rest = cursor_peek(&file->window);
        const char *start = find(rest, PACKED_DUMP_START);
        if (!start && file->exhausted) {
            cursor_take_up_to(&file->window, rest.length);
            return true;
        }
        cursor_take_up_to(&file->window, start ? (size_t)(start - rest.start) + strlen(DUMP_START)
                                               : rest.length - strlen(DUMP_START));
        if (start && (!embedded_start(&dump, file, PACKED_ZLIB, 0,
                                      recording->limits.max_unpacked_bytes, err) ||
                      !read_lines(system, &dump.stream, false, err)))
            return false;
        recording->warnings[WARNING_TRUNCATED] |= dump.was_cut;
        recording->warnings[WARNING_DAMAGED_DATA] |= dump.was_damaged;
    }
    return false;
}

static bool read_pass(struct system_reader *system, void *context, struct error *err)
{
    const enum wrapping *wrapping = context;
    return *wrapping == WRAPPING_PACKED
               ? read_packed_dumps(system, err)
               : read_lines(system, &system->reader->stream, *wrapping == WRAPPING_PAGE, err);
}

static bool read_atrace(struct reader *reader, struct error *err)
{
    enum wrapping wrapping = wrapping_of(cursor_peek(&reader->stream.window));
    return read_system_trace(reader, read_pass, &wrapping, err);
}

static bool detect_atrace(struct span start)
{
    return wrapping_of(start) != WRAPPING_NONE;
}

const struct trace_format atrace_format = {
    .name = "atrace",
    .detect = detect_atrace,
    .read = read_atrace,
    .traits = TRAIT_SYSTEM | TRAIT_LINUX_THREADS,
};
