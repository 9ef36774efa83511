#include "server/store/blobs/s3_refusals.h"

#include "parser/base/memory.h"
#include "parser/base/numbers.h"

#include <stdio.h>

#define RENEW_KEYS                                                                                 \
    "The temporary keys have expired. Renew them: a shared credentials file is read again at "     \
    "once, but keys in the environment need a restart."
#define SEPARATE_BUCKET                                                                            \
    "--s3-endpoint seems to name the bucket, as a virtual-hosted address does. Give the "          \
    "service's own address, such as https://s3.eu-west-1.amazonaws.com."

static const struct cause {
    const char *code;
    const char *advice;
    bool is_about_keys;
} causes[] = {
    {"ExpiredToken", RENEW_KEYS, true},
    {"TokenRefreshRequired", RENEW_KEYS, true},
    {"InvalidToken", "The session token is malformed, or belongs to other keys.", true},
    {"InvalidAccessKeyId", "It does not know the key's id. The keys may have expired.", true},
    {"SignatureDoesNotMatch", "The secret key is wrong, or a proxy changes requests.", true},
    {"RequestTimeTooSkewed", "This machine's clock differs too much from the service's. Set it.",
     false},
    {"AuthorizationHeaderMalformed", "Set AWS_REGION to the bucket's region.", false},
    {"NoSuchBucket", "Create the bucket, or correct its name in --blobs.", false},
    {"NoSuchUpload", "A multipart upload was aborted before its end. Send the file again.", false},
    {"AccessDenied", "The keys may not do this. Check their policy and the bucket's.", false},
    {"SlowDown", "It is limiting the rate of requests.", false},
};

static const struct cause *find_cause(const struct s3_reply *reply)
{
    for (size_t i = 0; i < COUNT_OF(causes); i++)
        if (span_equals(s3_reply_element(reply, "<Code>"), causes[i].code))
            return &causes[i];
    return NULL;
}

bool s3_refuses_keys(const struct s3_reply *reply)
{
    const struct cause *cause = find_cause(reply);
    return cause && cause->is_about_keys;
}

// At a virtual-hosted address, the bucket's name in the path is taken for that of an object.
static bool seems_virtual_hosted(const struct s3_settings *settings, struct span code)
{
    struct span host = settings->endpoint;
    span_split(&host, '/');
    span_split(&host, '/');
    struct span label = span_split(&host, '.');
    bool names_bucket = label.length == settings->bucket.length &&
                        memcmp(label.start, settings->bucket.start, label.length) == 0;
    return span_equals(code, "NoSuchKey") || (names_bucket && span_equals(code, "AccessDenied"));
}

static const char *advice_for(const struct s3_settings *settings, const struct s3_request *request,
                              const struct s3_reply *reply)
{
    if (reply->status / 100 == 3)
        return "It redirects to another address, and signed requests cannot follow. Set "
               "--s3-endpoint and AWS_REGION to those of the bucket's own region.";
    if (!request->name && seems_virtual_hosted(settings, s3_reply_element(reply, "<Code>")))
        return SEPARATE_BUCKET;
    const struct cause *cause = find_cause(reply);
    return cause ? cause->advice : "";
}

static enum attempt attempt_of(long status, struct span code)
{
    if (status == 429 || span_equals(code, "SlowDown"))
        return ATTEMPT_THROTTLED;
    // CompleteMultipartUpload can fail after it has sent the status 200.
    bool is_temporary = status / 100 == 2 || status >= 500 || span_equals(code, "RequestTimeout");
    return is_temporary ? ATTEMPT_FAILED : ATTEMPT_REFUSED;
}

// Only the error's code and region are shown, since the rest of the reply may quote our keys.
enum attempt s3_classify_reply(const struct s3_settings *settings, const struct s3_request *request,
                               const struct s3_reply *reply, struct error *err)
{
    struct span code = s3_reply_element(reply, "<Code>");
    if (reply->status / 100 == 2 && !code.length)
        return ATTEMPT_DONE;
    if (request->name && span_equals(code, "NoSuchKey")) {
        error_format(err, ERROR_NOT_FOUND, "original_missing",
                     "The stored file %.32s is not in the bucket. Upload it again.", request->name);
        return ATTEMPT_REFUSED;
    }
    char region[sizeof reply->region + 32] = "";
    if (reply->region[0] && strcmp(reply->region, settings->region) != 0)
        (void)snprintf(region, sizeof region, " Its region is %s.", reply->region);
    const char *advice = advice_for(settings, request, reply);
    (void)error_unavailable(err, "The bucket answered %ld%s%.*s.%s%s%s", reply->status,
                            code.length ? " " : "", (int)min_u64(code.length, 64), code.start,
                            *advice ? " " : "", advice, region);
    return attempt_of(reply->status, code);
}
