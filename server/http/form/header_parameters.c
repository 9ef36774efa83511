#include "server/http/form/header_parameters.h"

#include <microhttpd.h>
#include <nettle/base64.h>

// Copies a value and moves `rest` past its semicolon. A backslash escapes only a quote or a
// backslash, because browsers and curl leave those of a Windows path as they are.
static void take_value(struct span *rest, char *value_out)
{
    *rest = span_trim(*rest);
    if (!span_starts_with(*rest, "\"")) {
        struct span value = span_trim(span_split(rest, ';'));
        *(char *)mempcpy(value_out, value.start, value.length) = '\0';
        return;
    }
    for (*rest = span_after(*rest, 1); rest->length && rest->start[0] != '"';) {
        if (span_starts_with(*rest, "\\\"") || span_starts_with(*rest, "\\\\"))
            *rest = span_after(*rest, 1);
        *value_out++ = rest->start[0];
        *rest = span_after(*rest, 1);
    }
    *value_out = '\0';
    span_split(rest, ';');
}

bool header_parameter(struct span header, const char *name, char *value_out)
{
    while (header.length) {
        struct span key = span_split(&header, '=');
        // Skips what has no value, such as "form-data".
        const char *semicolon = memrchr(key.start, ';', key.length);
        if (semicolon)
            key = span_after(key, (size_t)(semicolon + 1 - key.start));
        take_value(&header, value_out);
        if (span_equals_any_case(span_trim(key), name))
            return true;
    }
    return false;
}

// A decoded NUL must not cut the name short.
static void terminate_decoded(char *name, size_t length)
{
    for (size_t i = 0; i < length; i++)
        if (!name[i])
            name[i] = '?';
    name[length] = '\0';
}

// Decodes UTF-8'LANGUAGE'TEXT (RFC 8187) in place. False for anything else.
static bool decode_extended_value(char *value)
{
    static const char charset[] = "utf-8'";
    bool is_utf8 = strncasecmp(value, charset, strlen(charset)) == 0;
    const char *quote = is_utf8 ? strchr(value + strlen(charset), '\'') : NULL;
    if (!quote || !quote[1])
        return false;
    memmove(value, quote + 1, strlen(quote));
    terminate_decoded(value, MHD_http_unescape(value));
    return true;
}

// Decodes =?utf-8?B?BASE64?= (RFC 2047) in place. .NET writes a name that is not ASCII in this way.
static bool decode_encoded_word(char *value)
{
    static const char start[] = "=?utf-8?B?";
    if (strncasecmp(value, start, strlen(start)) != 0 ||
        !text_ends_with(value + strlen(start), "?="))
        return false;
    const char *digits = value + strlen(start);
    struct base64_decode_ctx decoder;
    base64_decode_init(&decoder);
    size_t length = 0;
    if (!base64_decode_update(&decoder, &length, (uint8_t *)value, strlen(digits) - strlen("?="),
                              digits))
        return false;
    terminate_decoded(value, length);
    return true;
}

// Browsers and curl write a quote as %22, and leave every other percent sign as it is.
static void decode_quotes(char *name)
{
    for (char *at = strstr(name, "%22"); at; at = strstr(at, "%22")) {
        *at = '"';
        memmove(at + 1, at + 3, strlen(at + 3) + 1);
    }
}

bool header_file_name(struct span header, char *name_out)
{
    if (header_parameter(header, "filename*", name_out) && decode_extended_value(name_out))
        return true;
    if (header_parameter(header, "filename", name_out) && decode_encoded_word(name_out))
        return true;
    // Read again, since decoding that fails may have overwritten it.
    if (!header_parameter(header, "filename", name_out))
        return false;
    decode_quotes(name_out);
    return true;
}
