#include "server/http/form/multipart.h"

#include "parser/base/memory.h"
#include "parser/base/numbers.h"
#include "server/http/form/header_parameters.h"

#define error_bad_form(err, ...) error_set(err, ERROR_USAGE, "bad_form", __VA_ARGS__)

enum state {
    IN_PREAMBLE,
    AFTER_BOUNDARY, // In the rest of its line.
    AFTER_DASH,     // The first of the two that close the form.
    IN_HEADERS,
    IN_CONTENT,
    IN_EPILOGUE,
};

struct multipart {
    struct multipart_sink sink;
    enum state state;

    // The delimiter is a line end, two dashes and the boundary. Its first byte occurs only once in
    // it, so a match that fails cannot hide the start of another.
    char delimiter_text[MAX_DELIMITER_BYTES + 1];
    struct span delimiter;
    size_t held_bytes; // The previous piece ended with this much of the delimiter.
    bool has_parts;
    bool has_carriage_return; // In the line of the first boundary.

    char headers[MAX_PART_HEADER_BYTES];
    size_t header_bytes;
    char name[MAX_PART_HEADER_BYTES + 1];
    char file_name[MAX_PART_HEADER_BYTES + 1];
};

static bool set_delimiter(struct multipart *parser, const char *content_type, struct error *err)
{
    struct span parameters = span_of(content_type);
    struct span type = span_trim(span_split(&parameters, ';'));
    char boundary[MAX_PART_HEADER_BYTES + 1];
    if (!span_equals_any_case(type, "multipart/form-data") ||
        parameters.length > MAX_PART_HEADER_BYTES ||
        !header_parameter(parameters, "boundary", boundary) || !*boundary ||
        strlen(boundary) > MAX_BOUNDARY_BYTES || strpbrk(boundary, "\r\n"))
        return error_bad_form(err,
                              "The Content-Type must be 'multipart/form-data; boundary=...', with "
                              "a boundary of 1 to %d bytes. Let your HTTP client set it.",
                              MAX_BOUNDARY_BYTES);
    stpcpy(stpcpy(parser->delimiter_text, "\r\n--"), boundary);
    // The first boundary may follow either kind of line end, or begin the body.
    parser->delimiter = span_of(parser->delimiter_text + 1);
    parser->held_bytes = 1;
    return true;
}

struct multipart *multipart_create(const char *content_type, struct multipart_sink sink,
                                   struct error *err)
{
    struct multipart *parser = allocate(1, sizeof *parser, err);
    if (!parser || !set_delimiter(parser, content_type, err)) {
        free(parser);
        return NULL;
    }
    parser->sink = sink;
    return parser;
}

void multipart_destroy(struct multipart *parser)
{
    free(parser);
}

static bool pass_on(const struct multipart *parser, struct span bytes, struct error *err)
{
    return parser->state == IN_PREAMBLE || !bytes.length ||
           parser->sink.take_bytes(parser->sink.context, bytes, err);
}

// Goes on matching a delimiter that has begun. If it is none, the held bytes were content.
static bool read_delimiter(struct multipart *parser, struct span *rest, struct error *err)
{
    struct span delimiter = parser->delimiter;
    size_t held = parser->held_bytes;
    size_t count = min_u64(delimiter.length - held, rest->length);
    parser->held_bytes = 0;
    if (memcmp(rest->start, delimiter.start + held, count) != 0)
        return pass_on(parser, (struct span){delimiter.start, held}, err);
    *rest = span_after(*rest, count);
    if (held + count < delimiter.length) {
        parser->held_bytes = held + count;
        return true;
    }
    bool ends_part = parser->state == IN_CONTENT;
    parser->state = AFTER_BOUNDARY;
    return !ends_part || parser->sink.end_part(parser->sink.context, err);
}

// Reads up to a delimiter, or to what may be the start of one that goes on in the next piece.
static bool read_content(struct multipart *parser, struct span *rest, struct error *err)
{
    struct span delimiter = parser->delimiter;
    const char *found = memmem(rest->start, rest->length, delimiter.start, delimiter.length);
    if (!found) {
        size_t tail_bytes = min_u64(delimiter.length - 1, rest->length);
        found = memrchr(rest->start + rest->length - tail_bytes, delimiter.start[0], tail_bytes);
    }
    struct span content = {rest->start, found ? (size_t)(found - rest->start) : rest->length};
    parser->held_bytes = found ? 1 : 0;
    *rest = span_after(*rest, content.length + parser->held_bytes);
    return pass_on(parser, content, err);
}

// Scripts that build a form by hand may end its lines with LF alone. The first boundary's line
// decides for all, since a CR before a later LF could be the last byte of a file.
static void begin_headers(struct multipart *parser)
{
    if (!parser->has_parts && parser->has_carriage_return)
        parser->delimiter = span_of(parser->delimiter_text);
    parser->has_parts = true;
    parser->header_bytes = 0;
    parser->state = IN_HEADERS;
}

static bool read_boundary_line(struct multipart *parser, char byte, struct error *err)
{
    if (byte == '-')
        parser->state = parser->state == AFTER_DASH ? IN_EPILOGUE : AFTER_DASH;
    else if (parser->state == AFTER_DASH || (byte != '\n' && !is_blank(byte)))
        return error_bad_form(err, "A line of the form starts with its boundary and goes on with "
                                   "other text. Choose a boundary that is not in the file.");
    else if (byte == '\n')
        begin_headers(parser);
    else
        parser->has_carriage_return = byte == '\r';
    return true;
}

// Empty if the part has no such header.
static struct span find_header(const struct multipart *parser, const char *name)
{
    for (struct span rest = {parser->headers, parser->header_bytes}; rest.length;) {
        struct span line = span_split(&rest, '\n');
        if (span_equals_any_case(span_trim(span_split(&line, ':')), name))
            return span_trim(line);
    }
    return span_of("");
}

static bool begin_part(struct multipart *parser, struct error *err)
{
    struct span disposition = find_header(parser, "Content-Disposition");
    if (!header_parameter(disposition, "name", parser->name) || !*parser->name)
        return error_bad_form(err, "A part of the form has no name. It needs a header such as "
                                   "Content-Disposition: form-data; name=\"trace\".");
    struct span encoding = find_header(parser, "Content-Transfer-Encoding");
    if (span_equals_any_case(encoding, "base64") ||
        span_equals_any_case(encoding, "quoted-printable"))
        return error_bad_form(err,
                              "The field '%.64s' has the Content-Transfer-Encoding %.*s. Send its "
                              "bytes as they are.",
                              parser->name, (int)encoding.length, encoding.start);
    bool is_file = header_file_name(disposition, parser->file_name);
    parser->state = IN_CONTENT;
    return parser->sink.begin_part(parser->sink.context, parser->name,
                                   is_file ? parser->file_name : NULL, err);
}

// Collects the headers without their CRs, and joins a folded line to the one before it.
static bool read_header_byte(struct multipart *parser, char byte, struct error *err)
{
    bool starts_line = !parser->header_bytes || parser->headers[parser->header_bytes - 1] == '\n';
    if (byte == '\r')
        return true;
    if (byte == '\n' && starts_line)
        return begin_part(parser, err);
    if (!byte || parser->header_bytes == MAX_PART_HEADER_BYTES)
        return error_bad_form(err,
                              "The headers of a part of the form must be text of at most %d bytes, "
                              "followed by an empty line.",
                              MAX_PART_HEADER_BYTES);
    if (is_blank(byte) && starts_line && parser->header_bytes)
        parser->header_bytes--;
    parser->headers[parser->header_bytes++] = byte;
    return true;
}

static bool read_some(struct multipart *parser, struct span *rest, struct error *err)
{
    if (parser->state == IN_PREAMBLE || parser->state == IN_CONTENT)
        return parser->held_bytes ? read_delimiter(parser, rest, err)
                                  : read_content(parser, rest, err);
    char byte = rest->start[0];
    *rest = span_after(*rest, 1);
    return parser->state == IN_HEADERS ? read_header_byte(parser, byte, err)
                                       : read_boundary_line(parser, byte, err);
}

bool multipart_take(struct multipart *parser, struct span bytes, struct error *err)
{
    while (bytes.length && parser->state != IN_EPILOGUE)
        if (!read_some(parser, &bytes, err))
            return false;
    return true;
}

bool multipart_finish(const struct multipart *parser, struct error *err)
{
    if (parser->state == IN_PREAMBLE)
        return error_set(err, ERROR_USAGE, "no_file",
                         "The form has no parts: the boundary of its Content-Type is not in the "
                         "body. Let your HTTP client write both, as curl -F trace=@FILE does.");
    return parser->state == IN_EPILOGUE ||
           error_bad_form(err, "The form ends before its closing boundary, so it may have been cut "
                               "off. Send it again.");
}
