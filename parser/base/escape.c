#include "parser/base/escape.h"

#include "parser/base/text.h"

void write_json_string(struct writer *out, const char *text)
{
    write_char(out, '"');
    while (*text) {
        size_t plain = 0;
        while ((uint8_t)text[plain] >= 0x20 && text[plain] != '"' && text[plain] != '\\' &&
               !(text[plain] == '<' && (text[plain + 1] == '/' || text[plain + 1] == '!')))
            plain++;
        write_bytes(out, text, plain);
        text += plain;
        if (*text == '"' || *text == '\\')
            write_format(out, "\\%c", *text++);
        else if (*text)
            write_format(out, "\\u%04x", (unsigned)*text++);
    }
    write_char(out, '"');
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

void write_csv_field(struct writer *out, const char *text)
{
    write_char(out, '"');
    if (*text && strchr("=+-@\t\r", *text))
        write_char(out, '\'');
    for (; *text; text++) {
        if (*text == '"')
            write_char(out, '"');
        write_char(out, *text);
    }
    write_char(out, '"');
}

void write_terminal_text(struct writer *out, const char *text)
{
    while (*text) {
        size_t control = text_control_length(text);
        if (control)
            write_unescaped(out, REPLACEMENT_CHARACTER);
        else
            write_char(out, *text);
        text += control ? control : 1;
    }
}
