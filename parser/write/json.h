// Streams JSON, and inserts the commas. For replies too large to build with Jansson.
#pragma once
#include "parser/base/escape.h"

#include <math.h>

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

// NULL is written as null.
static inline void json_put_text(struct json *json, const char *key, const char *text)
{
    json_key(json, key);
    if (text)
        write_json_string(json->out, text);
    else
        write_unescaped(json->out, "null");
}

static inline void json_put_texts(struct json *json, const char *key, const char *const *texts,
                                  size_t count)
{
    json_open(json, key, '[');
    for (size_t i = 0; i < count; i++)
        json_put_text(json, NULL, texts[i]);
    json_close(json, ']');
}

// For a value that may be missing: writes null if it is. Otherwise it writes nothing, and returns
// true so that the caller writes the value.
static inline bool json_has(struct json *json, const char *key, bool is_known)
{
    if (!is_known)
        json_put_literal(json, key, "null");
    return is_known;
}

static inline void json_put_number(struct json *json, const char *key, uint64_t value)
{
    json_key(json, key);
    write_u64(json->out, value);
}

static inline void json_put_number_or_null(struct json *json, const char *key, bool is_known,
                                           uint64_t value)
{
    if (json_has(json, key, is_known))
        json_put_number(json, key, value);
}

// NaN and the infinities, which JSON lacks, are written as null.
static inline void json_put_real(struct json *json, const char *key, double value)
{
    if (json_has(json, key, isfinite(value))) {
        json_key(json, key);
        write_real(json->out, value);
    }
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

static inline void json_put_warning(struct json *json, const char *code, uint64_t count,
                                    const char *message)
{
    json_open(json, NULL, '{');
    json_put_text(json, "code", code);
    json_put_number(json, "count", count);
    json_put_text(json, "message", message);
    json_close(json, '}');
}

// Writes an array with one `put` of `value` for each `item` of `array`, an ARRAY.
#define JSON_COLUMN(json, key, array, put, value)                                                  \
    do {                                                                                           \
        json_open(json, key, '[');                                                                 \
        for (size_t row_ = 0; row_ < (array).count && !writer_failed((json)->out); row_++) {       \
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
