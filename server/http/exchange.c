#include "server/http/exchange.h"

#include "parser/base/clock.h"
#include "parser/base/numbers.h"
#include "server/http/access/access.h"
#include "server/http/core/log.h"
#include "server/http/core/reply.h"
#include "server/http/core/retention.h"
#include "server/http/failures.h"
#include "server/http/policies.h"
#include "server/http/routes/metrics.h"
#include "server/http/routes/routes.h"
#include "server/http/uploads/upload.h"
#include "server/store/base/threads.h"

#include <stdio.h>

// What nginx logs when the client has gone before it was answered.
enum { STATUS_CLIENT_GONE = 499 };

// Receiving and hashing a longer body is bulk work. The connection's thread cannot get its priority
// back, so the connection closes after the reply.
enum { MAX_INTERACTIVE_BODY_BYTES = 16 << 20 };

// The time that a client gets to send or read this many bytes.
static uint64_t allowance_ns(const struct settings *settings, uint64_t bytes)
{
    uint64_t seconds = min_u64(bytes / settings->min_bytes_per_second, UINT32_MAX);
    return settings->timeout_ns + seconds * NS_PER_SECOND +
           scale_u64(bytes % settings->min_bytes_per_second, NS_PER_SECOND,
                     settings->min_bytes_per_second);
}

// How much of a refused body is read, so that its sender gets to see why.
static uint64_t max_dropped_bytes(const struct settings *settings)
{
    return settings->max_upload_bytes + (UINT64_C(1) << 30);
}

static struct connection *connection_of(struct MHD_Connection *mhd)
{
    return MHD_get_connection_info(mhd, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
}

void exchange_track_connection(void *context, struct MHD_Connection *mhd, void **connection,
                               enum MHD_ConnectionNotificationCode event)
{
    struct server *server = context;
    if (event == MHD_CONNECTION_NOTIFY_CLOSED) {
        connection_destroy(&server->connections, *connection);
        return;
    }
    int fd = MHD_get_connection_info(mhd, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    *connection =
        connection_create(&server->connections, fd, steady_now_ns() + server->settings->timeout_ns);
}

void *exchange_note_target(void *context, const char *target, struct MHD_Connection *mhd)
{
    (void)context;
    struct connection *connection = connection_of(mhd);
    if (connection) {
        free(connection->target);
        connection->target = strdup(target ? target : "");
    }
    return NULL;
}

static struct request *request_create(struct server *server, struct MHD_Connection *mhd,
                                      const char *method, const char *path)
{
    struct connection *connection = connection_of(mhd);
    struct request *request = connection && connection->target ? malloc(sizeof *request) : NULL;
    if (!request)
        return NULL;
    *request = (struct request){.server = server,
                                .settings = server->settings,
                                .mhd = mhd,
                                .connection = connection,
                                .started_ns = steady_now_ns(),
                                .path = path};
    (void)snprintf(request->method, sizeof request->method, "%s", method);
    query_init(&request->query);
    server->running_requests++;
    return request;
}

static void drop_upload(struct request *request)
{
    upload_destroy(request->upload);
    request->upload = NULL;
}

static void request_destroy(struct request *request)
{
    drop_upload(request);
    if (request->response)
        MHD_destroy_response(request->response);
    cached_result_release(&request->job_result);
    if (request->hold.name[0])
        server_release_hold(request->server, &request->hold);
    request->server->running_requests--;
    query_deinit(&request->query);
    free(request->parameters.items);
    free(request->body.items);
    free(request);
}

static bool check_body_size(const struct request *request, uint64_t bytes, struct error *err)
{
    return bytes <= request->settings->max_request_bytes ||
           error_set(err, ERROR_TOO_LARGE, "request_too_large",
                     "The body is larger than the limit of %s. Send less, or ask the server's "
                     "operator to raise --max-request.",
                     format_size(request->settings->max_request_bytes).text);
}

static bool is_options(const struct request *request)
{
    return strcmp(request->method, "OPTIONS") == 0 && request_allowed_methods(request).text[0];
}

// Makes every check that the headers allow.
static bool admit(struct request *request, struct error *err)
{
    // Decoded, the NUL would silently cut a path or a parameter short.
    if (strstr(request->connection->target, "%00"))
        return error_set(err, ERROR_USAGE, "bad_url", "A URL cannot hold a NUL character.");
    if (!access_check_host(request, err) || !request_read_parameters(request, err))
        return false;
    if (!is_options(request) &&
        (!request_find_route(request, err) || !access_authorize(request, err)))
        return false;
    if (route_has(request->route, ROUTE_UPLOAD)) {
        request->upload = upload_create(request, err);
        return request->upload != NULL;
    }
    // Browsers and probes add parameters of their own to other addresses, so those are ignored.
    if (route_is_api(request->route) &&
        !request_parse_parameters(request, request->route->parameters, err))
        return false;
    uint64_t length = 0;
    return !request_content_length(request, &length) || check_body_size(request, length, err);
}

static bool take_body(struct request *request, const char *bytes, size_t count, struct error *err)
{
    if (request->upload)
        return upload_take(request->upload, bytes, count, err);
    if (!check_body_size(request, request->body_bytes, err) ||
        !array_reserve(&request->body, count + 1, err))
        return false;
    *(char *)mempcpy(request->body.items + request->body.count, bytes, count) = '\0';
    request->body.count += count;
    return true;
}

static bool has_failed(const struct request *request)
{
    return request->failure.kind != ERROR_NONE;
}

static enum MHD_Result send_reply(struct request *request)
{
    drop_upload(request); // Before the answer, so that a refused upload has left nothing behind.
    struct error err;
    if (has_failed(request) && !reply_with_failure(request, &err))
        return MHD_NO;
    reply_add_policies(request);
    if (request->server->stopping || request->body_bytes > MAX_INTERACTIVE_BODY_BYTES)
        reply_header(request, "Connection", "close");
    if (strcmp(request->method, "HEAD") == 0)
        request->response_bytes = 0;
    request->connection->deadline_ns =
        steady_now_ns() + allowance_ns(request->settings, request->response_bytes);
    return MHD_queue_response(request->mhd, request->status, request->response);
}

static enum MHD_Result after_headers(struct request *request)
{
    request->connection->deadline_ns = NO_DEADLINE; // A slow catalog is not the client's fault.
    cancel_token_swap(&request->connection->token);
    struct error err;
    if (!admit(request, &err))
        request->failure = err;
    request->body_started_ns = steady_now_ns();
    request->connection->deadline_ns = request->body_started_ns + request->settings->timeout_ns;
    // An answer now closes the connection, which pays only if it spares the client a body.
    uint64_t length = 0;
    request->is_answered_early =
        has_failed(request) && (!request_content_length(request, &length) || length > 0);
    return request->is_answered_early ? send_reply(request) : MHD_YES;
}

// No answer can be sent in the middle of a body, so after a failure the rest is dropped. The
// deadline then stops moving, which bounds the time spent on that.
static enum MHD_Result after_piece(struct request *request, const char *bytes, size_t count)
{
    const struct settings *settings = request->settings;
    if (request->body_bytes <= MAX_INTERACTIVE_BODY_BYTES &&
        request->body_bytes + count > MAX_INTERACTIVE_BODY_BYTES)
        lower_thread_priority();
    request->body_bytes += count;
    if (has_failed(request))
        return request->body_bytes <= max_dropped_bytes(settings) ? MHD_YES : MHD_NO;
    request->connection->deadline_ns =
        request->body_started_ns + allowance_ns(settings, request->body_bytes);
    struct error err;
    if (!take_body(request, bytes, count, &err)) {
        request->failure = err;
        drop_upload(request);
        request->connection->deadline_ns = steady_now_ns() + settings->timeout_ns;
    }
    return MHD_YES;
}

static enum MHD_Result after_body(struct request *request)
{
    struct connection *connection = request->connection;
    connection->deadline_ns = NO_DEADLINE;
    connection->handled_since_ns = steady_now_ns();
    struct error err;
    if (!has_failed(request) &&
        !(request->route ? request->route->handle : reply_to_options)(request, &err))
        request->failure = err;
    connection->handled_since_ns = 0;
    if (!has_failed(request) || !connection->token.is_cancelled)
        return send_reply(request);
    request->status = STATUS_CLIENT_GONE;
    return MHD_NO;
}

enum MHD_Result exchange_advance(void *context, struct MHD_Connection *mhd, const char *path,
                                 const char *method, const char *version, const char *bytes,
                                 size_t *count, void **state)
{
    (void)version;
    if (!*state) {
        *state = request_create(context, mhd, method, path);
        return *state ? after_headers(*state) : MHD_NO;
    }
    size_t piece_bytes = *count;
    *count = 0;
    return piece_bytes ? after_piece(*state, bytes, piece_bytes) : after_body(*state);
}

void exchange_end(void *context, struct MHD_Connection *mhd, void **state,
                  enum MHD_RequestTerminationCode reason)
{
    (void)mhd;
    const struct server *server = context;
    struct request *request = *state;
    if (!request)
        return;
    *state = NULL;
    cancel_token_swap(NULL);
    struct connection *connection = request->connection;
    bool is_complete = reason == MHD_REQUEST_TERMINATED_COMPLETED_OK;
    bool lingers = is_complete && request->is_answered_early;
    if (!request->status)
        request->status = STATUS_CLIENT_GONE;
    uint64_t now_ns = steady_now_ns();
    metrics_count_request(request, now_ns - request->started_ns);
    log_request(request, now_ns - request->started_ns, is_complete);
    request_destroy(request);

    connection->deadline_ns = now_ns + server->settings->timeout_ns;
    if (lingers)
        connection_linger(connection, max_dropped_bytes(server->settings));
}
