#include "server/http/core/log.h"

#include "parser/base/clock.h"
#include "parser/base/numbers.h"
#include "server/http/core/addresses.h"
#include "server/http/core/reply.h"

#include <inttypes.h>
#include <stdio.h>

struct quoted {
    char text[512];
};

// Keeps a client's text from ending its value or its line.
static struct quoted quote(struct span text)
{
    struct quoted out;
    (void)snprintf(out.text, sizeof out.text, "%.*s", (int)text.length, text.start);
    text_make_printable(out.text);
    for (char *at = strpbrk(out.text, "\"\\"); at; at = strpbrk(at, "\"\\"))
        *at = '\'';
    return out;
}

// Also stops at '&' and '=': a link whose '?' was lost or encoded still holds its signature.
static struct quoted path_of(const char *target)
{
    const char *encoded = strcasestr(target, "%3F");
    size_t length = strcspn(target, "?&=");
    return quote(
        (struct span){target, encoded ? min_u64(length, (size_t)(encoded - target)) : length});
}

void log_request(const struct request *request, uint64_t duration_ns, bool is_complete)
{
    bool is_our_fault = request->status >= MHD_HTTP_INTERNAL_SERVER_ERROR;
    if (request->settings->quiet && !is_our_fault)
        return;
    char client[INET6_ADDRSTRLEN] = "unknown";
    const union MHD_ConnectionInfo *info =
        MHD_get_connection_info(request->mhd, MHD_CONNECTION_INFO_CLIENT_ADDRESS);
    if (info)
        format_host((const union socket_address *)info->client_addr, client, sizeof client);

    char failure[sizeof(struct quoted) + 80] = "";
    if (is_our_fault)
        (void)snprintf(failure, sizeof failure, " error=%s message=\"%s\"", request->failure.code,
                       quote(span_of(request->failure.message)).text);
    else if (request->failure.kind != ERROR_NONE)
        (void)snprintf(failure, sizeof failure, " error=%s", request->failure.code);

    (void)fprintf(stderr,
                  "time=%s client=%s method=%s path=\"%s\" status=%u received=%" PRIu64
                  " sent=%" PRIu64 " ms=%.1f%s%s\n",
                  format_timestamp(calendar_now_ms()).text, client,
                  quote(span_of(request->method)).text, path_of(request->connection->target).text,
                  request->status, request->body_bytes, request->response_bytes,
                  (double)duration_ns / (double)NS_PER_MS, failure,
                  is_complete ? "" : " cut_off=true");
}

void log_notice(const char *message)
{
    (void)fprintf(stderr, "time=%s message=\"%s\"\n", format_timestamp(calendar_now_ms()).text,
                  quote(span_of(message)).text);
}

void log_background_failure(const struct error *err)
{
    if (err->kind != ERROR_NOT_FOUND && err->kind != ERROR_BUSY)
        log_notice(err->message);
}
