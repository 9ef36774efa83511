#include "server/http/webhooks/post.h"

#include "parser/base/cancel.h"
#include "parser/base/memory.h"

#include <curl/curl.h>

struct post {
    CURL *handle;
    struct curl_slist *headers;
};

static void post_deinit(struct post *post)
{
    curl_easy_cleanup(post->handle);
    curl_slist_free_all(post->headers);
}

bool webhook_post_prepare(struct error *err)
{
    return curl_global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK ||
           error_set(err, ERROR_SYSTEM, "library_missing", "libcurl cannot be initialised.");
}

// NOLINTNEXTLINE(readability-non-const-parameter): the type is libcurl's.
static size_t discard_reply(char *bytes, size_t size, size_t count, void *context)
{
    (void)bytes, (void)context;
    return size * count;
}

static int stop_if_cancelled(void *context, curl_off_t to_receive, curl_off_t received,
                             curl_off_t to_send, curl_off_t sent)
{
    (void)context, (void)to_receive, (void)received, (void)to_send, (void)sent;
    struct error ignored;
    return !cancel_check(&ignored);
}

bool webhook_post(const char *url, const char *json, struct error *err)
{
    CLEANUP(post_deinit)
    struct post post = {curl_easy_init(),
                        curl_slist_append(NULL, "Content-Type: application/json")};
    CURL *handle = post.handle;
    if (!handle || !post.headers)
        return error_no_memory(err);
    curl_easy_setopt(handle, CURLOPT_URL, url);
    curl_easy_setopt(handle, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(handle, CURLOPT_HTTPHEADER, post.headers);
    curl_easy_setopt(handle, CURLOPT_USERAGENT, "artflame");
    curl_easy_setopt(handle, CURLOPT_POSTFIELDS, json);
    curl_easy_setopt(handle, CURLOPT_TIMEOUT_MS, (long)WEBHOOK_TIMEOUT_MS);
    curl_easy_setopt(handle, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(handle, CURLOPT_WRITEFUNCTION, discard_reply);
    curl_easy_setopt(handle, CURLOPT_XFERINFOFUNCTION, stop_if_cancelled);
    curl_easy_setopt(handle, CURLOPT_NOPROGRESS, 0L);
    const CURLcode result = curl_easy_perform(handle);
    long status = 0;
    curl_easy_getinfo(handle, CURLINFO_RESPONSE_CODE, &status);
    // The message has arrived even if the rest of the reply does not.
    if (status / 100 == 2)
        return true;
    if (status < 300)
        return error_set(err, ERROR_SYSTEM, "webhook_failed", "%s.", curl_easy_strerror(result));
    return error_set(err, ERROR_SYSTEM, "webhook_failed", "It answered with the status %ld%s.",
                     status, status < 400 ? ", and redirects are not followed" : "");
}
