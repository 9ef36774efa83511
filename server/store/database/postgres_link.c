#include "server/store/database/postgres_link.h"

#include "parser/base/clock.h"
#include "parser/base/numbers.h"
#include "parser/base/text.h"
#include "server/store/base/library.h"

#include <inttypes.h>
#include <libpq-fe.h>
#include <poll.h>
#include <stdio.h>

// clang-format off
#define LIBPQ_FUNCTIONS(X)                                                                         \
    X(clear) X(cmdTuples) X(connectdbParams) X(conninfoFree) X(conninfoParse) X(consumeInput)      \
    X(errorMessage) X(finish) X(flush) X(getResult) X(getvalue) X(isBusy) X(nfields) X(ntuples)    \
    X(resultErrorField) X(resultStatus) X(sendQuery) X(setnonblocking) X(setNoticeProcessor)       \
    X(socket) X(status) X(transactionStatus)
// clang-format on

struct libpq {
#define DECLARE(name) typeof(PQ##name) *(name);
    LIBPQ_FUNCTIONS(DECLARE)
};

struct postgres_client {
    struct libpq pq;
    const char *url;
    uint64_t timeout_ns;
};

static bool load_libpq(struct libpq *pq, struct error *err)
{
#define LOCATE(name) {"PQ" #name, &pq->name},
    const struct library_function functions[] = {LIBPQ_FUNCTIONS(LOCATE)};
    return load_library("libpq.so.5", "libpq5", functions, COUNT_OF(functions), err);
}

// libpq's own complaints quote the URL. And it takes what follows a bare '@' or '/' in a password
// for the host or the database, which later messages name.
static bool check_url(const struct libpq *pq, const char *url, struct error *err)
{
    bool has_scheme =
        text_starts_with(url, "postgresql://") || text_starts_with(url, "postgres://");
    const char *rest = has_scheme ? strstr(url, "://") + strlen("://") : "";
    const char *last_at = strrchr(rest, '@');
    bool is_plain = has_scheme && (!last_at || last_at == rest + strcspn(rest, "@/"));
    PQconninfoOption *options = is_plain ? pq->conninfoParse(url, NULL) : NULL;
    if (!options)
        return error_set(
            err, ERROR_USAGE, "bad_option",
            "--database needs a URL such as postgresql://USER:PASSWORD@HOST/NAME, with "
            "any @, / or %% in its parts written as %%40, %%2F or %%25.");
    pq->conninfoFree(options);
    return true;
}

struct postgres_client *postgres_client_create(const char *url, uint64_t timeout_ns,
                                               struct error *err)
{
    struct postgres_client *client = allocate(1, sizeof *client, err);
    if (client && load_libpq(&client->pq, err) && check_url(&client->pq, url, err)) {
        client->url = url;
        client->timeout_ns = timeout_ns;
        return client;
    }
    free(client);
    return NULL;
}

void postgres_link_close(struct postgres_link *link)
{
    if (link->connection)
        link->client->pq.finish(link->connection);
    link->connection = NULL;
}

bool postgres_link_is_in_transaction(const struct postgres_link *link)
{
    return link->connection && link->client->pq.transactionStatus(link->connection) != PQTRANS_IDLE;
}

static enum attempt lose_connection(struct postgres_link *link, struct error *err)
{
    const char *message = link->client->pq.errorMessage(link->connection);
    (void)error_unavailable(err, "The database is unavailable: %.*s.", (int)strcspn(message, "\n"),
                            message);
    postgres_link_close(link);
    return ATTEMPT_FAILED;
}

// Sends and receives until the next result is there.
static enum attempt await_result(struct postgres_link *link, uint64_t deadline_ns,
                                 struct error *err)
{
    const struct libpq *pq = &link->client->pq;
    for (;;) {
        int unsent = pq->flush(link->connection);
        if (unsent < 0)
            return lose_connection(link, err);
        if (!unsent && !pq->isBusy(link->connection))
            return ATTEMPT_DONE;
        struct pollfd socket = {pq->socket(link->connection), unsent ? POLLIN | POLLOUT : POLLIN,
                                0};
        struct timespec left = timespec_of(excess_u64(deadline_ns, steady_now_ns()));
        if (ppoll(&socket, 1, &left, NULL) == 0) {
            (void)error_unavailable(err, "The database did not answer within %s.",
                                    format_duration(link->client->timeout_ns).text);
            postgres_link_close(link);
            return ATTEMPT_TIMED_OUT;
        }
        if (!pq->consumeInput(link->connection))
            return lose_connection(link, err);
    }
}

// Only the main message is shown, since the details may quote a row, and so a key.
static void describe_refusal(const struct libpq *pq, const PGresult *result, struct error *err)
{
    const char *state = pq->resultErrorField(result, PG_DIAG_SQLSTATE);
    const char *message = pq->resultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);
    message = message ? message : "no reason given";
    // The classes: connection, read-only, rolled back, resources, locks, shut down or cancelled.
    static const char *const passing[] = {"08", "25", "40", "53", "55", "57"};
    bool may_pass = !state;
    for (size_t i = 0; state && i < COUNT_OF(passing); i++)
        may_pass |= text_starts_with(state, passing[i]);
    if (may_pass)
        (void)error_unavailable(err, "The database is unavailable: %s.", message);
    else if (strcmp(state, "54000") == 0)
        error_format(err, ERROR_TOO_LARGE, "too_large", "This is too long for the database: %s.",
                     message);
    else
        error_format(err, ERROR_SYSTEM, "catalog_error", "The catalog failed: %s.", message);
}

static bool read_result(const struct libpq *pq, PGresult *result, struct rows *rows,
                        struct error *err)
{
    ExecStatusType status = pq->resultStatus(result);
    if (status != PGRES_COMMAND_OK && status != PGRES_TUPLES_OK) {
        describe_refusal(pq, result, err);
        return false;
    }
    rows_deinit(rows);
    int count = pq->ntuples(result);
    int columns = pq->nfields(result);
    *rows = (struct rows){.count = (size_t)count, .columns = (size_t)columns};
    span_to_u64(span_of(pq->cmdTuples(result)), 10, &rows->changed);
    for (int row = 0; row < count; row++)
        for (int column = 0; column < columns; column++)
            if (!rows_add_cell(rows, pq->getvalue(result, row, column), err))
                return false;
    return true;
}

static enum attempt exchange(struct postgres_link *link, const char *text, struct rows *rows_out,
                             struct error *err)
{
    const struct libpq *pq = &link->client->pq;
    uint64_t deadline_ns = steady_now_ns() + link->client->timeout_ns;
    if (!pq->sendQuery(link->connection, text))
        return lose_connection(link, err);
    for (bool succeeded = true;;) {
        enum attempt waited = await_result(link, deadline_ns, err);
        if (waited != ATTEMPT_DONE)
            return waited;
        PGresult *result = pq->getResult(link->connection);
        if (!result && succeeded)
            return ATTEMPT_DONE;
        if (!result && err->kind != ERROR_BUSY)
            return ATTEMPT_REFUSED;
        // A new connection may reach another server, such as the primary after a failover.
        if (!result) {
            postgres_link_close(link);
            return steady_now_ns() < deadline_ns ? ATTEMPT_FAILED : ATTEMPT_TIMED_OUT;
        }
        succeeded = succeeded && read_result(pq, result, rows_out, err);
        pq->clear(result);
    }
}

// The server's own time-outs free the lock for writing when a replica hangs or is cut off. Quoting
// relies on standard strings, and an answered upload on a commit that has reached the disk.
static enum attempt set_up_session(struct postgres_link *link, struct error *err)
{
    uint64_t timeout_ms = min_u64(link->client->timeout_ns / NS_PER_MS + 1, INT32_MAX);
    char text[400];
    (void)snprintf(text, sizeof text,
                   "SET statement_timeout = %" PRIu64 ";"
                   "SET idle_in_transaction_session_timeout = %" PRIu64 ";"
                   "SET standard_conforming_strings = on; SET client_encoding = 'UTF8';"
                   "SELECT set_config('synchronous_commit', 'on', false)"
                   " WHERE current_setting('synchronous_commit') = 'off'",
                   timeout_ms, timeout_ms);
    CLEANUP(rows_deinit) struct rows rows = {0};
    enum attempt result = exchange(link, text, &rows, err);
    if (result != ATTEMPT_DONE)
        postgres_link_close(link);
    return result;
}

static void ignore_notice(void *context, const char *message)
{
    (void)context;
    (void)message;
}

static enum attempt open_link(struct postgres_link *link, struct error *err)
{
    const struct postgres_client *client = link->client;
    char timeout_s[24];
    (void)snprintf(timeout_s, sizeof timeout_s, "%" PRIu64,
                   min_u64((client->timeout_ns - 1) / NS_PER_SECOND + 1, INT32_MAX));
    // What the URL says wins over what stands before it.
    const char *const names[] = {"connect_timeout", "fallback_application_name",
                                 "target_session_attrs", "dbname", NULL};
    const char *const values[] = {timeout_s, "artflame", "read-write", client->url, NULL};
    uint64_t deadline_ns = steady_now_ns() + client->timeout_ns / 2;
    link->connection = client->pq.connectdbParams(names, values, true);
    if (client->pq.status(link->connection) != CONNECTION_OK ||
        client->pq.setnonblocking(link->connection, true) != 0) {
        lose_connection(link, err);
        // libpq counts in whole seconds, so its time-out may come early.
        return steady_now_ns() < deadline_ns ? ATTEMPT_FAILED : ATTEMPT_TIMED_OUT;
    }
    client->pq.setNoticeProcessor(link->connection, ignore_notice, NULL);
    return set_up_session(link, err);
}

enum attempt postgres_link_execute(struct postgres_link *link, const char *text,
                                   struct rows *rows_out, struct error *err)
{
    enum attempt opened = link->connection ? ATTEMPT_DONE : open_link(link, err);
    return opened == ATTEMPT_DONE ? exchange(link, text, rows_out, err) : opened;
}
