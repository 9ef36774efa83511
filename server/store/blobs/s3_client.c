#include "server/store/blobs/s3_client.h"

#include "parser/base/cancel.h"
#include "parser/base/clock.h"
#include "parser/base/numbers.h"
#include "parser/base/units.h"
#include "parser/base/writer.h"
#include "server/store/base/content_id.h"
#include "server/store/blobs/s3_refusals.h"

#include <ctype.h>
#include <curl/curl.h>
#include <nettle/base64.h>
#include <nettle/md5.h>
#include <nettle/nettle-meta.h>
#include <nettle/sha2.h>
#include <stdarg.h>
#include <stdio.h>

// A transfer that stays below this rate for the time-out has stalled.
enum { MIN_BYTES_PER_SECOND = 1024, MAX_IDLE_HANDLES = 8, BUFFER_BYTES = 256 << 10 };

// A slow request may be silent for this many time-outs, and take this long in all.
enum { SLOW_SILENT_TIMEOUTS = 6, MAX_SLOW_SECONDS = 30 * 60 };

// Older releases accept the same options, but sign wrongly. The Debian package names this one too.
enum { MIN_CURL_VERSION = 0x075800 };

struct s3_client {
    struct s3_settings settings;
    long timeout_s;
    struct outage outage;

    pthread_mutex_t mutex;
    struct s3_keys last_keys; // These are used while their file is being rewritten.
    // Handles are reused, because each keeps its connection open.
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
    struct s3_keys keys;
    struct error keys_failure;

    // Of one attempt.
    uint64_t sent_bytes;
    uint64_t last_received_ns;
    struct error own_failure; // Not the fault of the service.
};

struct s3_client *s3_client_create(const struct s3_settings *settings, uint64_t timeout_ns,
                                   struct error *err)
{
    const curl_version_info_data *curl = curl_version_info(CURLVERSION_NOW);
    if (curl->version_num < MIN_CURL_VERSION) {
        error_format(err, ERROR_SYSTEM, "library_missing",
                     "libcurl %s cannot sign requests for S3. Use 7.88 or later.", curl->version);
        return NULL;
    }
    if (curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK) {
        error_format(err, ERROR_SYSTEM, "library_missing", "libcurl cannot be initialised.");
        return NULL;
    }
    struct s3_client *client = allocate(1, sizeof *client, err);
    if (!client)
        return NULL;
    client->settings = *settings;
    client->last_keys = settings->keys.first;
    client->timeout_s = (long)min_u64((timeout_ns - 1) / NS_PER_SECOND + 1, 86400);
    client->outage = OUTAGE_INITIALIZER;
    pthread_mutex_init(&client->mutex, NULL);
    return client;
}

void s3_client_destroy(struct s3_client *client)
{
    while (client && client->idle_count)
        curl_easy_cleanup(client->idle[--client->idle_count]);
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
    return handle ? handle : curl_easy_init();
}

static void release_handle(struct s3_client *client, CURL *handle)
{
    curl_easy_reset(handle);
    pthread_mutex_lock(&client->mutex);
    bool is_kept = client->idle_count < MAX_IDLE_HANDLES;
    if (is_kept)
        client->idle[client->idle_count++] = handle;
    pthread_mutex_unlock(&client->mutex);
    if (!is_kept)
        curl_easy_cleanup(handle);
}

static void read_keys(struct transfer *transfer)
{
    struct s3_client *client = transfer->client;
    pthread_mutex_lock(&client->mutex);
    (void)!s3_keys_read(&client->settings.keys, &client->last_keys, &transfer->keys_failure);
    transfer->keys = client->last_keys;
    pthread_mutex_unlock(&client->mutex);
}

static void transfer_deinit(struct transfer *transfer)
{
    if (transfer->handle)
        release_handle(transfer->client, transfer->handle);
    curl_slist_free_all(transfer->headers);
    free(transfer->url);
}

static long status_of(const struct transfer *transfer)
{
    long status = 0;
    curl_easy_getinfo(transfer->handle, CURLINFO_RESPONSE_CODE, &status);
    return status;
}

static size_t read_request_body(char *buffer, size_t size, size_t count, void *context)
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

static void append_text(struct s3_reply *reply, struct span bytes)
{
    size_t used = strlen(reply->text);
    for (size_t i = 0; i < bytes.length && used + 1 < sizeof reply->text; i++)
        if (!isspace((uint8_t)bytes.start[i]) || !used || !isspace((uint8_t)reply->text[used - 1]))
            reply->text[used++] = bytes.start[i];
}

static size_t write_reply_body(char *bytes, size_t size, size_t count, void *context)
{
    struct transfer *transfer = context;
    const int *fd = transfer->request->download_fd;
    transfer->last_received_ns = steady_now_ns();
    if (!fd || status_of(transfer) != 200) {
        append_text(transfer->reply, (struct span){bytes, size * count});
    } else if (!write_fully(*fd, bytes, size * count)) {
        error_format_errno(&transfer->own_failure, "Cannot keep a file from the bucket");
        return 0;
    }
    return size * count;
}

static size_t read_reply_header(const char *line, size_t size, size_t count, void *context)
{
    struct s3_reply *reply = context;
    struct span rest = {line, size * count};
    struct span name = span_split(&rest, ':');
    struct span value = span_trim(span_split(&rest, '\n'));
    if (span_equals_any_case(name, "ETag"))
        (void)snprintf(reply->etag, sizeof reply->etag, "%.*s", (int)value.length, value.start);
    if (span_equals_any_case(name, "x-amz-bucket-region"))
        (void)snprintf(reply->region, sizeof reply->region, "%.*s", (int)value.length, value.start);
    return size * count;
}

// Returns whether to stop. libcurl calls it at least once a second.
static int watch_progress(void *context, curl_off_t to_receive, curl_off_t received,
                          curl_off_t to_send, curl_off_t sent)
{
    (void)to_receive, (void)received, (void)to_send, (void)sent;
    struct transfer *transfer = context;
    uint64_t silent_s = (steady_now_ns() - transfer->last_received_ns) / NS_PER_SECOND;
    return !cancel_check(&transfer->own_failure) ||
           (transfer->request->is_slow &&
            silent_s >= SLOW_SILENT_TIMEOUTS * (uint64_t)transfer->client->timeout_s);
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
    struct curl_slist *headers = line ? curl_slist_append(transfer->headers, line) : NULL;
    if (headers)
        transfer->headers = headers;
    return headers || error_no_memory(err);
}

// With the body's hash in the signature, the service refuses bytes that changed on the way.
static bool add_sha256(struct transfer *transfer, struct file_range body, struct error *err)
{
    uint8_t digest[SHA256_DIGEST_SIZE];
    char digits[2 * sizeof digest + 1];
    if (!file_digest(&nettle_sha256, body.fd, body.offset, body.size_bytes, digest, err))
        return false;
    format_hex(digest, sizeof digest, digits);
    return add_header(transfer, "x-amz-content-sha256", digits, err);
}

// A bucket with Object Lock wants a checksum as well. This is the one that every service knows.
static bool add_md5(struct transfer *transfer, struct file_range body, struct error *err)
{
    uint8_t digest[MD5_DIGEST_SIZE];
    char digits[BASE64_ENCODE_RAW_LENGTH(sizeof digest) + 1] = "";
    if (!file_digest(&nettle_md5, body.fd, body.offset, body.size_bytes, digest, err))
        return false;
    base64_encode_raw(digits, sizeof digest, digest);
    return add_header(transfer, "Content-MD5", digits, err);
}

static bool add_headers(struct transfer *transfer, struct error *err)
{
    const struct s3_request *request = transfer->request;
    struct file_range body = request->body ? *request->body : (struct file_range){.fd = -1};
    const char *token = transfer->keys.session_token;
    return add_sha256(transfer, body, err) &&
           (strcmp(request->method, "PUT") != 0 || add_md5(transfer, body, err)) &&
           (!*token || add_header(transfer, "x-amz-security-token", token, err));
}

static bool set_options(struct transfer *transfer, struct error *err)
{
    const struct s3_client *client = transfer->client;
    const struct file_range *body = transfer->request->body;
    char scope[128];
    (void)snprintf(scope, sizeof scope, "aws:amz:%s:s3", client->settings.region);
#define SET(option, value) (curl_easy_setopt(transfer->handle, CURLOPT_##option, value) == CURLE_OK)
    bool is_set = SET(URL, transfer->url) && SET(CUSTOMREQUEST, transfer->request->method) &&
                  SET(HTTPHEADER, transfer->headers) && SET(AWS_SIGV4, scope) &&
                  SET(USERNAME, transfer->keys.id) && SET(PASSWORD, transfer->keys.secret) &&
                  SET(NOSIGNAL, 1L) && SET(CONNECTTIMEOUT, client->timeout_s) &&
                  SET(NOPROGRESS, 0L) && SET(XFERINFOFUNCTION, watch_progress) &&
                  SET(XFERINFODATA, transfer) && SET(BUFFERSIZE, (long)BUFFER_BYTES) &&
                  SET(WRITEFUNCTION, write_reply_body) && SET(WRITEDATA, transfer) &&
                  SET(HEADERFUNCTION, read_reply_header) && SET(HEADERDATA, transfer->reply);
    if (is_set && transfer->request->is_slow)
        is_set = SET(TIMEOUT, (long)MAX_SLOW_SECONDS);
    else if (is_set)
        is_set = SET(LOW_SPEED_TIME, client->timeout_s) &&
                 SET(LOW_SPEED_LIMIT, (long)MIN_BYTES_PER_SECOND);
    if (is_set && strcmp(transfer->request->method, "HEAD") == 0)
        is_set = SET(NOBODY, 1L);
    if (is_set && client->settings.ca_bundle)
        is_set = SET(CAINFO, client->settings.ca_bundle);
    if (is_set && body)
        is_set = SET(UPLOAD, 1L) && SET(INFILESIZE_LARGE, (curl_off_t)body->size_bytes) &&
                 SET(READFUNCTION, read_request_body) && SET(READDATA, transfer);
    return is_set || error_set(err, ERROR_SYSTEM, "library_missing",
                               "This libcurl was built without the means to sign requests for S3.");
}

struct span s3_reply_element(const struct s3_reply *reply, const char *tag)
{
    const char *start = strstr(reply->text, tag);
    start = start ? start + strlen(tag) : "";
    return (struct span){start, strcspn(start, "<")};
}

static enum attempt classify_reply(const struct transfer *transfer, struct error *err)
{
    transfer->reply->status = status_of(transfer);
    if (transfer->keys_failure.kind == ERROR_NONE || !s3_refuses_keys(transfer->reply))
        return s3_classify_reply(&transfer->client->settings, transfer->request, transfer->reply,
                                 err);
    (void)error_unavailable(err, "The bucket refuses the last keys. %s",
                            transfer->keys_failure.message);
    return ATTEMPT_REFUSED;
}

static enum attempt attempt_transfer(void *context, struct error *err)
{
    struct transfer *transfer = context;
    const int *fd = transfer->request->download_fd;
    *transfer->reply = (struct s3_reply){0};
    transfer->sent_bytes = 0;
    transfer->last_received_ns = steady_now_ns();
    if (fd && (ftruncate(*fd, 0) != 0 || lseek(*fd, 0, SEEK_SET) != 0)) {
        error_format_errno(err, "Cannot keep a file from the bucket");
        return ATTEMPT_REFUSED;
    }
    CURLcode code = curl_easy_perform(transfer->handle);
    if (transfer->own_failure.kind != ERROR_NONE) {
        *err = transfer->own_failure;
        return ATTEMPT_REFUSED;
    }
    if (code == CURLE_OK)
        return classify_reply(transfer, err);
    code = code == CURLE_ABORTED_BY_CALLBACK ? CURLE_OPERATION_TIMEDOUT : code;
    bool is_certificate_error =
        code == CURLE_PEER_FAILED_VERIFICATION || code == CURLE_SSL_CACERT_BADFILE;
    (void)error_unavailable(err, "The bucket is unavailable: %s.%s", curl_easy_strerror(code),
                            is_certificate_error
                                ? " Its certificate must be for the host of --s3-endpoint, and be "
                                  "trusted by the system or by the file that AWS_CA_BUNDLE names."
                                : "");
    if (code != CURLE_OPERATION_TIMEDOUT)
        return ATTEMPT_FAILED;
    // One slow request is no sign that the whole service is down.
    return transfer->request->is_slow ? ATTEMPT_REFUSED : ATTEMPT_TIMED_OUT;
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
    read_keys(&transfer);
    return add_headers(&transfer, err) && set_options(&transfer, err) &&
           retry_call(&client->outage, attempt_transfer, &transfer, err);
}
