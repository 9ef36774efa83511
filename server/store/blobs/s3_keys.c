#include "server/store/blobs/s3_keys.h"

#include "parser/base/memory.h"
#include "parser/base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>

enum { MAX_FILE_BYTES = 1 << 20 };

#define error_bad_keys(err, ...) error_set(err, ERROR_USAGE, "bad_option", __VA_ARGS__)

// In a file, the same names are written in lower case.
static const struct key_field {
    const char *name;
    size_t offset;
    size_t capacity;
} fields[] = {
#define FIELD(member) offsetof(struct s3_keys, member), sizeof((struct s3_keys *)0)->member
    {"AWS_ACCESS_KEY_ID", FIELD(id)},
    {"AWS_SECRET_ACCESS_KEY", FIELD(secret)},
    {"AWS_SESSION_TOKEN", FIELD(session_token)},
};

static bool set_field(struct s3_keys *keys, const struct key_field *field, struct span value,
                      struct error *err)
{
    if (value.length >= field->capacity)
        return error_bad_keys(err, "%s is longer than %zu bytes.", field->name,
                              field->capacity - 1);
    char *text = (char *)keys + field->offset;
    *(char *)mempcpy(text, value.start, value.length) = '\0';
    for (size_t i = 0; i < value.length; i++)
        if (text_control_length(text + i))
            return error_bad_keys(err, "%s has a line break or another control character in it.",
                                  field->name);
    return true;
}

// The file has sections such as [default], with lines of NAME = VALUE. Other lines are ignored.
static bool parse_file(struct span text, const char *profile, struct s3_keys *keys,
                       struct error *err)
{
    if (span_starts_with(text, BYTE_ORDER_MARK))
        text = span_after(text, strlen(BYTE_ORDER_MARK));
    for (bool is_in_profile = false; text.length;) {
        struct span line = span_trim(span_split(&text, '\n'));
        if (span_starts_with(line, "[")) {
            struct span section = span_after(span_split(&line, ']'), 1);
            is_in_profile = span_equals(span_trim(section), profile);
            continue;
        }
        struct span name = span_trim(span_split(&line, '='));
        for (size_t i = 0; is_in_profile && i < COUNT_OF(fields); i++)
            if (span_equals_any_case(name, fields[i].name) &&
                !set_field(keys, &fields[i], span_trim(line), err))
                return false;
    }
    return true;
}

bool s3_keys_read(const struct s3_key_source *source, struct s3_keys *keys_out, struct error *err)
{
    if (!source->path[0]) {
        *keys_out = source->first;
        return true;
    }
    CLEANUP(free_pointer) char *text = allocate_unzeroed(MAX_FILE_BYTES, 1, err);
    if (!text)
        return false;
    CLEANUP(close_descriptor) int fd = open(source->path, O_RDONLY | O_CLOEXEC);
    ssize_t length = fd < 0 ? -1 : read(fd, text, MAX_FILE_BYTES);
    if (length < 0 || length == MAX_FILE_BYTES)
        return error_bad_keys(
            err,
            "The bucket's keys cannot be read from %.160s: %s. Put them there, or "
            "in AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.",
            source->path, strerror(length < 0 ? errno : EFBIG));
    struct s3_keys keys = {0};
    if (!parse_file((struct span){text, (size_t)length}, source->profile, &keys, err))
        return false;
    if (!keys.id[0] || !keys.secret[0])
        return error_bad_keys(err,
                              "The section [%.64s] of %.160s needs aws_access_key_id and "
                              "aws_secret_access_key. AWS_PROFILE chooses another section.",
                              source->profile, source->path);
    *keys_out = keys;
    return true;
}

static const char *variable_or(const char *name, const char *fallback)
{
    const char *value = getenv(name);
    return value && *value ? value : fallback;
}

bool s3_key_source_init(struct s3_key_source *source, struct error *err)
{
    *source = (struct s3_key_source){.profile = variable_or("AWS_PROFILE", "default")};
    struct s3_keys *keys = &source->first;
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        if (!set_field(keys, &fields[i], span_of(variable_or(fields[i].name, "")), err))
            return false;
    if (keys->id[0] || keys->secret[0])
        return (keys->id[0] && keys->secret[0]) ||
               error_bad_keys(err, "AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY go together.");
    const char *path = variable_or("AWS_SHARED_CREDENTIALS_FILE", NULL);
    (void)snprintf(source->path, sizeof source->path, "%s%s", path ? path : variable_or("HOME", ""),
                   path ? "" : "/.aws/credentials");
    return s3_keys_read(source, keys, err);
}
