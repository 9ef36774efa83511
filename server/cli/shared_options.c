#include "server/cli/shared_options.h"

#include "parser/base/units.h"
#include "server/http/addresses.h"

#include <ctype.h>

enum { MAX_REGION_BYTES = 63 };

const struct option_spec shared_store_options[] = {
    {"database", "URL",
     "The catalog of replicas: postgresql://USER@HOST/NAME. Put a\nURL with a password in "
     "ARTFLAME_DATABASE instead",
     0},
    {"blobs", "URL",
     "Their files: s3://BUCKET or s3://BUCKET/PREFIX. The keys come\nfrom AWS_ACCESS_KEY_ID, "
     "AWS_SECRET_ACCESS_KEY and, if set,\nAWS_SESSION_TOKEN, AWS_REGION and AWS_CA_BUNDLE",
     0},
    {"s3-endpoint", "URL", "The service that has the bucket, such as https://s3.example.com", 0},
    {"store-timeout", "TIME", "How long the database or the bucket may stall (10s)", 0},
    {0},
};

static struct span without_trailing_slashes(const char *text)
{
    struct span span = span_of(text);
    while (span.length && text[span.length - 1] == '/')
        span.length--;
    return span;
}

// It needs no encoding in a URL, and is not a step up.
static bool is_plain_name(struct span name)
{
    for (size_t i = 0; i < name.length; i++)
        if (!isalnum((uint8_t)name.start[i]) && !strchr("-._", name.start[i]))
            return false;
    return name.length && name.start[0] != '.';
}

static bool read_location(const char *url, struct s3_settings *s3, struct error *err)
{
    bool is_valid = text_starts_with(url, "s3://") && strlen(url) <= MAX_S3_PREFIX_BYTES;
    s3->prefix = without_trailing_slashes(is_valid ? url + strlen("s3://") : "");
    s3->bucket = span_split(&s3->prefix, '/');
    is_valid = is_plain_name(s3->bucket);
    for (struct span rest = s3->prefix; is_valid && rest.length;)
        is_valid = is_plain_name(span_split(&rest, '/'));
    return is_valid || error_set(err, ERROR_USAGE, "bad_option",
                                 "--blobs needs s3://BUCKET or s3://BUCKET/PREFIX, with only "
                                 "letters, digits and -._ in the names.");
}

static bool read_endpoint(const char *url, struct s3_settings *s3, struct error *err)
{
    s3->endpoint = without_trailing_slashes(url);
    return (s3->endpoint.length && origin_length(s3->endpoint) == s3->endpoint.length) ||
           error_set(err, ERROR_USAGE, "bad_option",
                     "--s3-endpoint needs an address such as https://s3.example.com, without a "
                     "path or a password.");
}

// Leaves `*value` alone if the variable is unset or empty.
static bool read_variable(const char *name, const char **value, struct error *err)
{
    const char *text = getenv(name);
    for (const char *at = text ? text : ""; *at; at++)
        if (text_control_length(at))
            return error_set(err, ERROR_USAGE, "bad_option",
                             "%s has a line break or another control character in it.", name);
    if (text && *text)
        *value = text;
    return true;
}

static bool read_keys(struct s3_settings *s3, struct error *err)
{
    s3->region = "us-east-1";
    if (!read_variable("AWS_ACCESS_KEY_ID", &s3->key_id, err) ||
        !read_variable("AWS_SECRET_ACCESS_KEY", &s3->secret_key, err) ||
        !read_variable("AWS_SESSION_TOKEN", &s3->session_token, err) ||
        !read_variable("AWS_REGION", &s3->region, err) ||
        !read_variable("AWS_CA_BUNDLE", &s3->ca_bundle, err))
        return false;
    if (!s3->key_id || !s3->secret_key)
        return error_set(err, ERROR_USAGE, "bad_option",
                         "--blobs needs AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY in the "
                         "environment. No other source of keys is asked.");
    return (is_plain_name(span_of(s3->region)) && strlen(s3->region) <= MAX_REGION_BYTES) ||
           error_set(err, ERROR_USAGE, "bad_option", "AWS_REGION needs a name such as eu-west-1.");
}

bool read_shared_settings(const struct arguments *arguments, struct shared_settings *settings,
                          struct error *err)
{
    const char *timeout = arguments_value(arguments, "store-timeout");
    if (!parse_duration(timeout ? timeout : "10s", &settings->timeout_ns) || !settings->timeout_ns)
        return error_set(err, ERROR_USAGE, "bad_option",
                         "--store-timeout needs a time above 0, such as 10s.");
    settings->database_url = arguments_value(arguments, "database");
    const char *blobs = arguments_value(arguments, "blobs");
    const char *endpoint = arguments_value(arguments, "s3-endpoint");
    if (!settings->database_url && !blobs && !endpoint)
        return true;
    if (!settings->database_url || !blobs || !endpoint)
        return error_set(err, ERROR_USAGE, "bad_option",
                         "--database, --blobs and --s3-endpoint go together. Give all three.");
    return read_location(blobs, &settings->s3, err) &&
           read_endpoint(endpoint, &settings->s3, err) && read_keys(&settings->s3, err);
}
