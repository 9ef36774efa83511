#include "parser/base/escape.h"

#include "parser/base/numbers.h"

#include <ctype.h>
#include <unistr.h>

static void write_json_escape(struct writer *out, const char *character, size_t length)
{
    ucs4_t code_point;
    u8_mbtouc(&code_point, (const uint8_t *)character, length);
    write_format(out, "\\u%04x", (unsigned)code_point);
}

static bool is_plain_in_json(const char *text)
{
    return !text_control_length(text) && *text != '"' && *text != '\\' &&
           !(*text == '<' && (text[1] == '/' || text[1] == '!'));
}

void write_json_string(struct writer *out, const char *text)
{
    write_char(out, '"');
    while (*text) {
        size_t plain = 0;
        while (is_plain_in_json(text + plain))
            plain++;
        write_bytes(out, text, plain);
        text += plain;
        size_t length = max_u64(text_control_length(text), 1);
        if (*text == '"' || *text == '\\')
            write_format(out, "\\%c", *text);
        else if (*text)
            write_json_escape(out, text, length);
        text += *text ? length : 0;
    }
    write_char(out, '"');
}

// Jansson passes whole characters, and has escaped the control characters below DEL.
static int write_json_part(const char *bytes, size_t count, void *out)
{
    for (const char *end = bytes + count; bytes < end;) {
        size_t control = (uint8_t)*bytes >= 0x7f ? text_control_length(bytes) : 0;
        if (control)
            write_json_escape(out, bytes, control);
        else
            write_char(out, *bytes);
        bytes += control ? control : 1;
    }
    return 0;
}

bool write_json_value(struct writer *out, const json_t *value, struct error *err)
{
    // With 17 digits, 0.025 would be written as 0.025000000000000001.
    size_t style = JSON_INDENT(2) | JSON_REAL_PRECISION(15);
    if (!value || json_dump_callback(value, write_json_part, out, style) != 0)
        return error_no_memory(err);
    write_char(out, '\n');
    return true;
}

// XML forbids U+FFFE and U+FFFF as it does control characters.
static size_t forbidden_in_xml_length(const char *text)
{
    if (text_starts_with(text, "\xef\xbf\xbe") || text_starts_with(text, "\xef\xbf\xbf"))
        return 3;
    return text_control_length(text);
}

void write_markup_text(struct writer *out, const char *text)
{
    while (*text) {
        size_t forbidden = forbidden_in_xml_length(text);
        if (forbidden)
            write_unescaped(out, REPLACEMENT_CHARACTER);
        else if (strchr("<>&\"'", *text))
            write_format(out, "&#%d;", *text);
        else
            write_char(out, *text);
        text += forbidden ? forbidden : 1;
    }
}

// Writes the byte at `text`, or U+FFFD for a control character. Returns how many bytes it used.
static size_t write_printable(struct writer *out, const char *text)
{
    size_t control = text_control_length(text);
    if (control)
        write_unescaped(out, REPLACEMENT_CHARACTER);
    else
        write_char(out, *text);
    return control ? control : 1;
}

void write_csv_field(struct writer *out, const char *text)
{
    write_char(out, '"');
    if (*text && strchr("=+-@", *text))
        write_char(out, '\'');
    while (*text) {
        if (*text == '"')
            write_char(out, '"');
        text += write_printable(out, text);
    }
    write_char(out, '"');
}

void write_url_text(struct writer *out, struct span text)
{
    for (const char *at = text.start; at < text.start + text.length; at++)
        if (isalnum((uint8_t)*at) || *at == '-' || *at == '_' || *at == '.')
            write_char(out, *at);
        else
            write_format(out, "%%%02X", (uint8_t)*at);
}

void write_terminal_text(struct writer *out, const char *text)
{
    while (*text)
        text += write_printable(out, text);
}
