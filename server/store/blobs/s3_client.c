#include "server/store/blobs/s3_client.h"

#include "parser/base/numbers.h"
#include "parser/base/units.h"
#include "parser/base/writer.h"
#include "server/store/base/content_id.h"
#include "server/store/base/library.h"

#include <curl/curl.h>
#include <stdarg.h>
#include <stdio.h>
#include <strings.h>

// clang-format off
#define LIBCURL_FUNCTIONS(X)                                                                       \
    X(easy_cleanup) X(easy_getinfo) X(easy_init) X(easy_perform) X(easy_reset) X(easy_setopt)      \
    X(easy_strerror) X(global_init) X(slist_append) X(slist_free_all)
// clang-format on

struct libcurl {
#define DECLARE(name) typeof(curl_##name) *(name);
    LIBCURL_FUNCTIONS(DECLARE)
};

// A transfer that stays below this rate for the time-out has stalled.
enum { MIN_BYTES_PER_SECOND = 1024, MAX_IDLE_HANDLES = 8, BUFFER_BYTES = 256 << 10 };

struct s3_client {
    struct libcurl curl;
    struct s3_settings settings;
    long timeout_s;
    struct outage outage;

    // A handle keeps its connection open.
    pthread_mutex_t mutex;
    CURL *idle[MAX_IDLE_HANDLES];
    size_t idle_count;
};

struct transfer {
    struct s3_client *client;
    const struct s3_request *request;
    struct s3_reply *reply;
    CURL *handle;
    char *url;
    struct curl_slist *headers;

    // Of one attempt.
    uint64_t sent_bytes;
    struct error own_failure; // With our disk, not with the service.
};

static bool load_libcurl(struct libcurl *curl, struct error *err)
{
#define LOCATE(name) {"curl_" #name, &curl->name},
    const struct library_function functions[] = {LIBCURL_FUNCTIONS(LOCATE)};
    return load_library("libcurl.so.4", "libcurl4", functions, COUNT_OF(functions), err) &&
           (curl->global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK || error_no_memory(err));
}

struct s3_client *s3_client_create(const struct s3_settings *settings, uint64_t timeout_ns,
                                   struct error *err)
{
    struct s3_client *client = allocate(1, sizeof *client, err);
    if (!client || !load_libcurl(&client->curl, err)) {
        free(client);
        return NULL;
    }
    client->settings = *settings;
    client->timeout_s = (long)min_u64((timeout_ns - 1) / NS_PER_SECOND + 1, 86400);
    client->outage = OUTAGE_INITIALIZER;
    pthread_mutex_init(&client->mutex, NULL);
    return client;
}

void s3_client_destroy(struct s3_client *client)
{
    while (client && client->idle_count)
        client->curl.easy_cleanup(client->idle[--client->idle_count]);
    free(client);
}

const struct s3_settings *s3_client_settings(const struct s3_client *client)
{
    return &client->settings;
}

static CURL *take_handle(struct s3_client *client)
{
    pthread_mutex_lock(&client->mutex);
    CURL *handle = client->idle_count ? client->idle[--client->idle_count] : NULL;
    pthread_mutex_unlock(&client->mutex);
    return handle ? handle : client->curl.easy_init();
}

static void release_handle(struct s3_client *client, CURL *handle)
{
    client->curl.easy_reset(handle);
    pthread_mutex_lock(&client->mutex);
    bool is_kept = client->idle_count < MAX_IDLE_HANDLES;
    if (is_kept)
        client->idle[client->idle_count++] = handle;
    pthread_mutex_unlock(&client->mutex);
    if (!is_kept)
        client->curl.easy_cleanup(handle);
}

static void transfer_deinit(struct transfer *transfer)
{
    if (transfer->handle)
        release_handle(transfer->client, transfer->handle);
    transfer->client->curl.slist_free_all(transfer->headers);
    free(transfer->url);
}

static long status_of(const struct transfer *transfer)
{
    long status = 0;
    transfer->client->curl.easy_getinfo(transfer->handle, CURLINFO_RESPONSE_CODE, &status);
    return status;
}

static size_t give_body(char *buffer, size_t size, size_t count, void *context)
{
    struct transfer *transfer = context;
    const struct file_range *body = transfer->request->body;
    ssize_t got =
        pread(body->fd, buffer, min_u64(size * count, body->size_bytes - transfer->sent_bytes),
              (off_t)(body->offset + transfer->sent_bytes));
    if (got < 0) {
        error_format_errno(&transfer->own_failure, "Cannot read a file for the bucket");
        return CURL_READFUNC_ABORT;
    }
    transfer->sent_bytes += (uint64_t)got;
    return (size_t)got;
}

static size_t take_body(char *bytes, size_t size, size_t count, void *context)
{
    struct transfer *transfer = context;
    const int *fd = transfer->request->download_fd;
    if (!fd || status_of(transfer) != 200) {
        char *text = transfer->reply->text;
        size_t used = strlen(text);
        (void)snprintf(text + used, sizeof transfer->reply->text - used, "%.*s",
                       (int)(size * count), bytes);
    } else if (!write_fully(*fd, bytes, size * count)) {
        error_format_errno(&transfer->own_failure, "Cannot keep a file from the bucket");
        return 0;
    }
    return size * count;
}

static size_t take_header(const char *line, size_t size, size_t count, void *context)
{
    struct s3_reply *reply = context;
    struct span rest = {line, size * count};
    struct span name = span_split(&rest, ':');
    if (name.length == strlen("ETag") && strncasecmp(name.start, "ETag", name.length) == 0) {
        struct span value = span_trim(span_split(&rest, '\n'));
        (void)snprintf(reply->etag, sizeof reply->etag, "%.*s", (int)value.length, value.start);
    }
    return size * count;
}

// NULL if memory ran out.
__attribute__((format(printf, 1, 2))) static char *format_text(const char *format, ...)
{
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return length < 0 ? NULL : text;
}

static char *format_url(const struct s3_settings *settings, const struct s3_request *request)
{
    struct span prefix = request->name ? settings->prefix : span_of("");
    return format_text("%.*s/%.*s%s%.*s%s%s%s%s", (int)settings->endpoint.length,
                       settings->endpoint.start, (int)settings->bucket.length,
                       settings->bucket.start, prefix.length ? "/" : "", (int)prefix.length,
                       prefix.start, request->name ? "/" : "", request->name ? request->name : "",
                       request->query ? "?" : "", request->query ? request->query : "");
}

static bool add_header(struct transfer *transfer, const char *name, const char *value,
                       struct error *err)
{
    CLEANUP(free_pointer) char *line = format_text("%s: %s", name, value);
    struct curl_slist *headers =
        line ? transfer->client->curl.slist_append(transfer->headers, line) : NULL;
    if (headers)
        transfer->headers = headers;
    return headers || error_no_memory(err);
}

// With the body's hash in the signature, the service refuses bytes that changed on the way.
static bool add_headers(struct transfer *transfer, struct error *err)
{
    const struct file_range *body = transfer->request->body;
    struct file_range hashed = body ? *body : (struct file_range){.fd = -1};
    const char *token = transfer->client->settings.session_token;
    char digits[SHA256_DIGITS + 1];
    return hash_file(hashed.fd, hashed.offset, hashed.size_bytes, digits, err) &&
           add_header(transfer, "x-amz-content-sha256", digits, err) &&
           (!token || add_header(transfer, "x-amz-security-token", token, err));
}

static bool set_options(struct transfer *transfer, struct error *err)
{
    const struct s3_client *client = transfer->client;
    const struct file_range *body = transfer->request->body;
    char scope[128];
    (void)snprintf(scope, sizeof scope, "aws:amz:%s:s3", client->settings.region);
#define SET(option, value)                                                                         \
    (client->curl.easy_setopt(transfer->handle, CURLOPT_##option, value) == CURLE_OK)
    bool is_set =
        SET(URL, transfer->url) && SET(CUSTOMREQUEST, transfer->request->method) &&
        SET(HTTPHEADER, transfer->headers) && SET(AWS_SIGV4, scope) &&
        SET(USERNAME, client->settings.key_id) && SET(PASSWORD, client->settings.secret_key) &&
        SET(NOSIGNAL, 1L) && SET(CONNECTTIMEOUT, client->timeout_s) &&
        SET(LOW_SPEED_TIME, client->timeout_s) &&
        SET(LOW_SPEED_LIMIT, (long)MIN_BYTES_PER_SECOND) && SET(BUFFERSIZE, (long)BUFFER_BYTES) &&
        SET(WRITEFUNCTION, take_body) && SET(WRITEDATA, transfer) &&
        SET(HEADERFUNCTION, take_header) && SET(HEADERDATA, transfer->reply);
    if (is_set && client->settings.ca_bundle)
        is_set = SET(CAINFO, client->settings.ca_bundle);
    if (is_set && body)
        is_set = SET(UPLOAD, 1L) && SET(INFILESIZE_LARGE, (curl_off_t)body->size_bytes) &&
                 SET(READFUNCTION, give_body) && SET(READDATA, transfer);
    return is_set || error_set(err, ERROR_SYSTEM, "library_missing",
                               "This libcurl cannot sign requests for S3. Use 7.88 or later.");
}

struct span s3_reply_element(const struct s3_reply *reply, const char *tag)
{
    const char *start = strstr(reply->text, tag);
    start = start ? start + strlen(tag) : "";
    return (struct span){start, strcspn(start, "<")};
}

// Only the error's code is shown, since the rest of the reply may quote our keys.
static enum attempt judge_reply(const struct transfer *transfer, struct error *err)
{
    long status = status_of(transfer);
    struct span code = s3_reply_element(transfer->reply, "<Code>");
    // The end of an upload in parts can fail after its status was sent.
    bool succeeded = status / 100 == 2;
    if (succeeded && !code.length)
        return ATTEMPT_DONE;
    if (span_equals(code, "NoSuchKey")) {
        error_format(err, ERROR_NOT_FOUND, "original_missing",
                     "The stored file %.32s is not in the bucket. Upload it again.",
                     transfer->request->name ? transfer->request->name : "");
        return ATTEMPT_REFUSED;
    }
    bool may_pass =
        succeeded || status >= 500 || status == 429 || span_equals(code, "RequestTimeout");
    (void)error_unavailable(err, "The bucket answered %ld%s%.*s.%s", status, code.length ? " " : "",
                            (int)min_u64(code.length, 64), code.start,
                            may_pass ? "" : " Check its name, the keys and AWS_REGION.");
    return may_pass ? ATTEMPT_FAILED : ATTEMPT_REFUSED;
}

static enum attempt attempt_transfer(void *context, struct error *err)
{
    struct transfer *transfer = context;
    const struct libcurl *curl = &transfer->client->curl;
    const int *fd = transfer->request->download_fd;
    *transfer->reply = (struct s3_reply){0};
    transfer->sent_bytes = 0;
    if (fd && (ftruncate(*fd, 0) != 0 || lseek(*fd, 0, SEEK_SET) != 0)) {
        error_format_errno(err, "Cannot keep a file from the bucket");
        return ATTEMPT_REFUSED;
    }
    CURLcode code = curl->easy_perform(transfer->handle);
    if (transfer->own_failure.kind != ERROR_NONE) {
        *err = transfer->own_failure;
        return ATTEMPT_REFUSED;
    }
    if (code == CURLE_OK)
        return judge_reply(transfer, err);
    bool is_distrust = code == CURLE_PEER_FAILED_VERIFICATION || code == CURLE_SSL_CACERT_BADFILE;
    (void)error_unavailable(err, "The bucket is unavailable: %s.%s", curl->easy_strerror(code),
                            is_distrust
                                ? " Its certificate must be for the host of --s3-endpoint, and be "
                                  "trusted by the system or by the file that AWS_CA_BUNDLE names."
                                : "");
    return code == CURLE_OPERATION_TIMEDOUT ? ATTEMPT_TIMED_OUT : ATTEMPT_FAILED;
}

bool s3_send(struct s3_client *client, const struct s3_request *request, struct s3_reply *reply_out,
             struct error *err)
{
    CLEANUP(transfer_deinit)
    struct transfer transfer = {.client = client,
                                .request = request,
                                .reply = reply_out,
                                .handle = take_handle(client),
                                .url = format_url(&client->settings, request)};
    if (!transfer.handle || !transfer.url)
        return error_no_memory(err);
    return add_headers(&transfer, err) && set_options(&transfer, err) &&
           retry(&client->outage, attempt_transfer, &transfer, err);
}
