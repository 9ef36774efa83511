// Writes JSON as it goes, minding the commas. For replies too large to build with Jansson.
#pragma once
#include "parser/base/escape.h"

struct json {
    struct writer *out;
    bool needs_comma;
};

// `key` is NULL inside an array and at the top. It is our own text and needs no escaping.
static inline void json_key(struct json *json, const char *key)
{
    if (json->needs_comma)
        write_char(json->out, ',');
    json->needs_comma = true;
    if (key) {
        write_char(json->out, '"');
        write_unescaped(json->out, key);
        write_unescaped(json->out, "\":");
    }
}

// `bracket` is '{' or '['.
static inline void json_open(struct json *json, const char *key, char bracket)
{
    json_key(json, key);
    write_char(json->out, bracket);
    json->needs_comma = false;
}

static inline void json_close(struct json *json, char bracket)
{
    write_char(json->out, bracket);
    json->needs_comma = true;
}

// `literal` is JSON already.
static inline void json_put_literal(struct json *json, const char *key, const char *literal)
{
    json_key(json, key);
    write_unescaped(json->out, literal);
}

static inline void json_put_text(struct json *json, const char *key, const char *text)
{
    json_key(json, key);
    write_json_string(json->out, text);
}

static inline void json_put_number(struct json *json, const char *key, uint64_t value)
{
    json_key(json, key);
    write_u64(json->out, value);
}

static inline void json_put_number_or_null(struct json *json, const char *key, bool is_known,
                                           uint64_t value)
{
    if (is_known)
        json_put_number(json, key, value);
    else
        json_put_literal(json, key, "null");
}

// UINT32_MAX, which stands for no index, is written as -1.
static inline void json_put_index(struct json *json, const char *key, uint32_t index)
{
    if (index == UINT32_MAX)
        json_put_literal(json, key, "-1");
    else
        json_put_number(json, key, index);
}

static inline void json_put_flag(struct json *json, const char *key, bool flag)
{
    json_put_literal(json, key, flag ? "true" : "false");
}

// Writes an array with one `put` of `value` for each `item` of `array`, an ARRAY.
#define JSON_COLUMN(json, key, array, put, value)                                                  \
    do {                                                                                           \
        json_open(json, key, '[');                                                                 \
        for (size_t row_ = 0; row_ < (array).count; row_++) {                                      \
            const __typeof__(*(array).items) *item = &(array).items[row_];                         \
            put(json, NULL, value);                                                                \
        }                                                                                          \
        json_close(json, ']');                                                                     \
    } while (0)

// The bytes that a number and its comma take.
static inline size_t json_number_bytes(uint64_t value)
{
    return count_digits(value) + 1;
}
