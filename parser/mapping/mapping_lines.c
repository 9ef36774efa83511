#include "parser/mapping/mapping_lines.h"

#include <inttypes.h>

#define ARROW " -> "

enum { MAX_LINE_BYTES = 1 << 20 };

bool mapping_lines_init(struct mapping_lines *lines, struct input input,
                        uint64_t max_unpacked_bytes, struct error *err)
{
    *lines = (struct mapping_lines){0};
    struct stream *stream = &lines->stream;
    if (!stream_init(stream, input, err) ||
        !gzip_layers_init(&lines->layers, stream, strlen(BYTE_ORDER_MARK), max_unpacked_bytes, err))
        return false;
    struct span start = cursor_peek(&stream->window);
    if (span_starts_with(start, "\xff\xfe") || span_starts_with(start, "\xfe\xff"))
        return error_set(err, ERROR_UNSUPPORTED, "not_a_mapping",
                         "Line 1: the mapping was re-saved as UTF-16, as PowerShell's > does. Use "
                         "the build's own mapping.txt, or save it as UTF-8.");
    if (span_starts_with(start, BYTE_ORDER_MARK))
        cursor_take_up_to(&stream->window, strlen(BYTE_ORDER_MARK));
    return true;
}

void mapping_lines_deinit(struct mapping_lines *lines)
{
    stream_deinit(&lines->stream);
    gzip_layers_deinit(&lines->layers);
}

static bool refuse_line(const struct mapping_lines *lines, const char *problem, struct error *err)
{
    if (lines->has_class)
        return error_set(err, ERROR_DAMAGED, "damaged_mapping",
                         "Line %" PRIu64 " of the mapping %s. "
                         "The file is cut off or was edited; use the build's own mapping.txt.",
                         lines->number, problem);
    return error_set(err, ERROR_UNSUPPORTED, "not_a_mapping",
                     "This is not an R8 or ProGuard mapping: line %" PRIu64 " %s. "
                     "Use the mapping.txt from the build's outputs/mapping folder.",
                     lines->number, problem);
}

// A file whose lines end in CR alone reads as one long line, so it shows before the first class.
static bool check_line_ends(const struct mapping_lines *lines, struct span text, struct error *err)
{
    text = span_trim(text);
    if (lines->has_class || !text.length || !memchr(text.start, '\r', text.length))
        return true;
    // A CR among comments does no harm.
    if (text.start[0] == '#' && !span_contains(text, ARROW))
        return true;
    return error_set(err, ERROR_UNSUPPORTED, "not_a_mapping",
                     "Line %" PRIu64 " ends in CR alone, but a mapping's lines end in LF or CRLF. "
                     "Use the build's own mapping.txt, or save it with those line ends.",
                     lines->number);
}

// At the end of the file, `text_out->start` is NULL.
static bool read_line(struct mapping_lines *lines, struct span *text_out, struct error *err)
{
    struct stream *stream = &lines->stream;
    const uint8_t *end;
    lines->number++;
    while (!(end = memchr(stream->window.at, '\n', stream_left(stream))) && !stream->exhausted) {
        if (stream_left(stream) > MAX_LINE_BYTES)
            return check_line_ends(lines, cursor_peek(&stream->window), err) &&
                   refuse_line(lines, "is longer than 1 MiB", err);
        if (!stream_fill(stream, 2 * stream_left(stream) + 1, err))
            return false;
    }
    *text_out =
        cursor_take_up_to(&stream->window, end ? (size_t)(end + 1 - stream->window.at) : SIZE_MAX);
    text_out->start = text_out->length ? text_out->start : NULL;
    text_out->length -= end != NULL;
    return check_line_ends(lines, *text_out, err);
}

// The new name is short, so the arrow is sought from the end.
static bool split_at_arrow(struct span text, struct mapping_line *line_out)
{
    for (size_t after = text.length; after > strlen(ARROW); after--) {
        if (text.start[after - 1] == ' ' &&
            memcmp(text.start + after - strlen(ARROW), ARROW, strlen(ARROW)) == 0) {
            line_out->original = span_trim((struct span){text.start, after - strlen(ARROW)});
            line_out->renamed = span_trim(span_after(text, after));
            return line_out->renamed.length > 0;
        }
    }
    return false;
}

static bool end_mapping(struct mapping_lines *lines, struct error *err)
{
    if (gzip_layers_were_cut(&lines->layers))
        return refuse_line(lines, "is where its gzip data is cut off", err);
    return lines->has_class || refuse_line(lines, "ends the file before any class", err);
}

bool mapping_lines_next(struct mapping_lines *lines, struct mapping_line *line_out,
                        struct error *err)
{
    struct span text;
    do {
        if (!read_line(lines, &text, err))
            return false;
        if (!text.start) {
            *line_out = (struct mapping_line){.kind = LINE_END_OF_FILE};
            return end_mapping(lines, err);
        }
        text = span_trim(text);
    } while (!text.length);

    *line_out = (struct mapping_line){.kind = LINE_COMMENT, .original = text};
    if (text.start[0] == '#')
        return true;
    line_out->kind = text.start[text.length - 1] == ':' ? LINE_CLASS : LINE_MEMBER;
    text.length -= line_out->kind == LINE_CLASS;
    if (!split_at_arrow(text, line_out))
        return refuse_line(lines, "is not of the form 'original -> new'", err);
    // A class has only its name before the arrow, and a member its type too.
    bool has_type = memchr(line_out->original.start, ' ', line_out->original.length);
    if (line_out->kind == LINE_MEMBER && (!lines->has_class || !has_type))
        return refuse_line(lines, "is neither a class ('a.B -> c.d:') nor a member of one", err);
    lines->has_class = true;
    return true;
}

bool method_line_parse(struct span original, struct method_line *method_out)
{
    const char *end = original.start + original.length;
    const char *open = memchr(original.start, '(', original.length);
    const char *close = open ? memchr(open, ')', (size_t)(end - open)) : NULL;
    if (!close)
        return false;
    const char *type = original.start;
    while ((*type >= '0' && *type <= '9') || *type == ':')
        type++;
    struct span rest = {type, (size_t)(open - type)};
    method_out->range = (struct span){original.start, (size_t)(type - original.start)};
    method_out->result = span_split(&rest, ' ');
    method_out->name = span_trim(rest);
    method_out->arguments = (struct span){open + 1, (size_t)(close - open - 1)};
    method_out->has_original_lines = close + 1 < end;
    return method_out->name.length > 0;
}

bool comment_says_synthesized(struct span comment)
{
    return span_contains(comment, "com.android.tools.r8.synthesized");
}

struct span comment_residual_signature(struct span comment)
{
    const char *end = comment.start + comment.length;
    // Only a method's descriptor has a parenthesis, and none needs escaping in JSON.
    const char *start = memchr(comment.start, '(', comment.length);
    if (!start || !span_contains(comment, "com.android.tools.r8.residualsignature"))
        return span_of("");
    const char *quote = start;
    while (quote < end && *quote != '"' && *quote != '\'')
        quote++;
    return (struct span){start, (size_t)(quote - start)};
}

// R8 has written these comments with both kinds of quotes, so they are not always JSON.
struct span comment_source_file(struct span comment)
{
    const char *key = memmem(comment.start, comment.length, "fileName", strlen("fileName"));
    if (!key || !span_contains(comment, "sourceFile"))
        return span_of("");
    struct span rest = span_after(comment, (size_t)(key - comment.start));
    span_split(&rest, ':');
    rest = span_trim(rest);
    if (!span_starts_with(rest, "\"") && !span_starts_with(rest, "'"))
        return span_of("");
    const char quote = rest.start[0];
    rest = span_after(rest, 1);
    const struct span name = span_split(&rest, quote);
    return rest.length && !memchr(name.start, '\\', name.length) ? name : span_of("");
}
