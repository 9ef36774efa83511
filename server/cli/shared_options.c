#include "server/cli/shared_options.h"

#include "server/http/core/addresses.h"

#include <ctype.h>

enum { MAX_REGION_BYTES = 63 };

const struct parameter_spec shared_store_options[] = {
    {"database", PARAMETER_TEXT, "URL",
     .help = "The replicas' catalog: postgresql://USER@HOST/NAME. If the URL has a password, put "
             "it in ARTFLAME_DATABASE instead."},
    {"blobs", PARAMETER_TEXT, "URL",
     .help = "The replicas' files: s3://BUCKET or s3://BUCKET/PREFIX. The keys come from "
             "AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and AWS_SESSION_TOKEN, or else from AWS's "
             "shared credentials file. AWS_REGION and AWS_CA_BUNDLE are read too."},
    {"s3-endpoint", PARAMETER_TEXT, "URL",
     .help = "The service that has the bucket, such as https://s3.example.com."},
    {"store-timeout", PARAMETER_DURATION, PARAMETER_FIELD(struct shared_settings, timeout_ns),
     .min = 1, .default_text = "10s", .help = "How long the database or the bucket may stall."},
    {0},
};

struct span without_trailing_slashes(const char *text)
{
    struct span span = span_of(text);
    while (span.length && text[span.length - 1] == '/')
        span.length--;
    return span;
}

// Whether it needs no encoding in a URL, and cannot be "..".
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
    return is_valid ||
           error_bad_option(err, "--blobs needs s3://BUCKET or s3://BUCKET/PREFIX, with only "
                                 "letters, digits and -._ in the names.");
}

static bool read_endpoint(const char *url, struct s3_settings *s3, struct error *err)
{
    s3->endpoint = without_trailing_slashes(url);
    return (s3->endpoint.length && origin_length(s3->endpoint) == s3->endpoint.length) ||
           error_bad_option(
               err, "--s3-endpoint needs an address such as https://s3.example.com, without a "
                    "path or a password.");
}

// Leaves `*value` alone if the variable is unset or empty.
static bool read_variable(const char *name, const char **value, struct error *err)
{
    const char *text = getenv(name);
    for (const char *at = text ? text : ""; *at; at++)
        if (text_control_length(at))
            return error_bad_option(err, "%s has a line break or another control character in it.",
                                    name);
    if (text && *text)
        *value = text;
    return true;
}

static bool read_keys(struct s3_settings *s3, struct error *err)
{
    s3->region = "us-east-1";
    if (!s3_key_source_init(&s3->keys, err) || !read_variable("AWS_REGION", &s3->region, err) ||
        !read_variable("AWS_CA_BUNDLE", &s3->ca_bundle, err))
        return false;
    return (is_plain_name(span_of(s3->region)) && strlen(s3->region) <= MAX_REGION_BYTES) ||
           error_bad_option(err, "AWS_REGION needs a name such as eu-west-1.");
}

bool shared_settings_read(const struct arguments *arguments, struct shared_settings *settings,
                          struct error *err)
{
    if (!arguments_store(arguments, shared_store_options, settings, err))
        return false;
    settings->database_url = arguments_value(arguments, "database");
    const char *blobs = arguments_value(arguments, "blobs");
    const char *endpoint = arguments_value(arguments, "s3-endpoint");
    if (!settings->database_url && !blobs && !endpoint)
        return true;
    if (!settings->database_url || !blobs || !endpoint)
        return error_bad_option(
            err, "--database, --blobs and --s3-endpoint go together. Give all three.");
    return read_location(blobs, &settings->s3, err) &&
           read_endpoint(endpoint, &settings->s3, err) && read_keys(&settings->s3, err);
}
