#include "server/store/database/postgres_link.h"

#include "parser/base/clock.h"
#include "parser/base/memory.h"
#include "parser/base/numbers.h"
#include "parser/base/text.h"

#include <inttypes.h>
#include <libpq-fe.h>
#include <poll.h>
#include <stdio.h>

enum { MAX_PARAMETERS = 128 }; // libpq knows fewer than half as many.

// This keeps the password out of error messages. libpq's own messages quote the URL. It also reads
// what follows an unescaped '@' or '/' in a password as the host or the database, and prints those.
bool postgres_check_url(const char *url, struct error *err)
{
    bool has_scheme =
        text_starts_with(url, "postgresql://") || text_starts_with(url, "postgres://");
    const char *rest = has_scheme ? strstr(url, "://") + strlen("://") : "";
    const char *last_at = strrchr(rest, '@');
    bool is_plain = has_scheme && (!last_at || last_at == rest + strcspn(rest, "@/"));
    PQconninfoOption *options = is_plain ? PQconninfoParse(url, NULL) : NULL;
    if (!options)
        return error_set(
            err, ERROR_USAGE, "bad_option",
            "--database needs a URL such as postgresql://USER:PASSWORD@HOST/NAME, with "
            "any @, / or %% in its parts written as %%40, %%2F or %%25.");
    PQconninfoFree(options);
    return true;
}

void postgres_link_close(struct postgres_link *link)
{
    PQfinish(link->connection);
    link->connection = NULL;
}

bool postgres_link_is_in_transaction(const struct postgres_link *link)
{
    return link->connection && PQtransactionStatus(link->connection) != PQTRANS_IDLE;
}

static enum attempt lose_connection(struct postgres_link *link, struct error *err)
{
    const char *message = PQerrorMessage(link->connection);
    (void)error_unavailable(err, "The database is unavailable: %.*s.", (int)strcspn(message, "\n"),
                            message);
    postgres_link_close(link);
    return ATTEMPT_FAILED;
}

// Sends and receives until the next result has arrived.
static enum attempt await_result(struct postgres_link *link, uint64_t deadline_ns,
                                 struct error *err)
{
    for (;;) {
        int unsent = PQflush(link->connection);
        if (unsent < 0)
            return lose_connection(link, err);
        if (!unsent && !PQisBusy(link->connection))
            return ATTEMPT_DONE;
        struct pollfd socket = {PQsocket(link->connection), unsent ? POLLIN | POLLOUT : POLLIN, 0};
        struct timespec left = timespec_of(saturating_sub(deadline_ns, steady_now_ns()));
        if (ppoll(&socket, 1, &left, NULL) == 0) {
            (void)error_unavailable(err, "The database did not answer within %s.",
                                    format_duration(link->timeout_ns).text);
            postgres_link_close(link);
            return ATTEMPT_TIMED_OUT;
        }
        if (!PQconsumeInput(link->connection))
            return lose_connection(link, err);
    }
}

// Only the main message is shown, since the details may quote a row that holds a signing key.
static void describe_refusal(const PGresult *result, struct error *err)
{
    const char *state = PQresultErrorField(result, PG_DIAG_SQLSTATE);
    const char *message = PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);
    message = message ? message : "no reason given";
    // SQLSTATE classes of temporary failures: connection, read-only, rolled back, resources, locks,
    // shut down or cancelled.
    static const char *const temporary_classes[] = {"08", "25", "40", "53", "55", "57"};
    bool is_temporary = !state;
    for (size_t i = 0; state && i < COUNT_OF(temporary_classes); i++)
        is_temporary |= text_starts_with(state, temporary_classes[i]);
    if (is_temporary)
        (void)error_unavailable(err, "The database is unavailable: %s.", message);
    else if (strcmp(state, "54000") == 0)
        error_format(err, ERROR_TOO_LARGE, "too_large", "This is too long for the database: %s.",
                     message);
    else
        error_format(err, ERROR_SYSTEM, "catalog_error", "The catalog failed: %s.", message);
}

static bool read_result(PGresult *result, struct rows *rows, struct error *err)
{
    ExecStatusType status = PQresultStatus(result);
    if (status != PGRES_COMMAND_OK && status != PGRES_TUPLES_OK) {
        describe_refusal(result, err);
        return false;
    }
    rows_deinit(rows);
    int count = PQntuples(result);
    int columns = PQnfields(result);
    *rows = (struct rows){.count = (size_t)count, .columns = (size_t)columns};
    span_to_u64(span_of(PQcmdTuples(result)), 10, &rows->changed);
    for (int row = 0; row < count; row++)
        for (int column = 0; column < columns; column++)
            if (!rows_add_cell(rows, PQgetvalue(result, row, column), err))
                return false;
    return true;
}

static enum attempt send_and_receive(struct postgres_link *link, const char *text,
                                     struct rows *rows_out, struct error *err)
{
    uint64_t deadline_ns = steady_now_ns() + link->timeout_ns;
    if (!PQsendQuery(link->connection, text))
        return lose_connection(link, err);
    for (bool succeeded = true;;) {
        enum attempt waited = await_result(link, deadline_ns, err);
        if (waited != ATTEMPT_DONE)
            return waited;
        PGresult *result = PQgetResult(link->connection);
        if (!result && succeeded)
            return ATTEMPT_DONE;
        if (!result && err->kind != ERROR_BUSY)
            return ATTEMPT_REFUSED;
        // A new connection may reach another server, such as the primary after a failover.
        if (!result) {
            postgres_link_close(link);
            return steady_now_ns() < deadline_ns ? ATTEMPT_FAILED : ATTEMPT_TIMED_OUT;
        }
        succeeded = succeeded && read_result(result, rows_out, err);
        PQclear(result);
    }
}

// PostgreSQL's own time-outs free the write lock when a replica hangs or loses its network. Our
// quoting needs standard strings. An upload may be answered only once its commit is on disk.
static enum attempt set_up_session(struct postgres_link *link, struct error *err)
{
    uint64_t timeout_ms = min_u64(link->timeout_ns / NS_PER_MS + 1, INT32_MAX);
    char text[400];
    (void)snprintf(text, sizeof text,
                   "SET statement_timeout = %" PRIu64 ";"
                   "SET idle_in_transaction_session_timeout = %" PRIu64 ";"
                   "SET standard_conforming_strings = on; SET client_encoding = 'UTF8';"
                   "SELECT set_config('synchronous_commit', 'on', false)"
                   " WHERE current_setting('synchronous_commit') = 'off'",
                   timeout_ms, timeout_ms);
    CLEANUP(rows_deinit) struct rows rows = {0};
    return send_and_receive(link, text, &rows, err);
}

static enum attempt set_search_path(struct postgres_link *link, const char *path, struct error *err)
{
    char *quoted = PQescapeLiteral(link->connection, path, strlen(path));
    if (!quoted)
        return lose_connection(link, err);
    CLEANUP(free_pointer) char *text = NULL;
    int length = asprintf(&text, "SELECT set_config('search_path', %s, false)", quoted);
    PQfreemem(quoted);
    if (length < 0) {
        text = NULL;
        (void)error_no_memory(err);
        return ATTEMPT_REFUSED;
    }
    CLEANUP(rows_deinit) struct rows rows = {0};
    return send_and_receive(link, text, &rows, err);
}

static void ignore_notice(void *context, const char *message)
{
    (void)context;
    (void)message;
}

// The search path, if that is all that the URL's `options` set; else NULL.
static const char *search_path_of(const PQconninfoOption *parameter)
{
    static const char *const forms[] = {"-csearch_path=", "-c search_path=", "--search_path="};
    const char *value = strcmp(parameter->keyword, "options") == 0 ? parameter->val : NULL;
    for (size_t i = 0; value && i < COUNT_OF(forms); i++)
        if (text_starts_with(value, forms[i]) && !strpbrk(value + strlen(forms[i]), " \\"))
            return value + strlen(forms[i]);
    return NULL;
}

// PgBouncer refuses or drops `options`, so a search path is left out, for the caller to set.
static PGconn *connect_to(const PQconninfoOption *url, uint64_t timeout_ns,
                          const char **search_path_out)
{
    char timeout_s[24];
    (void)snprintf(timeout_s, sizeof timeout_s, "%" PRIu64,
                   min_u64((timeout_ns - 1) / NS_PER_SECOND + 1, INT32_MAX));
    // Keepalives stop a balancer from dropping an idle connection, and close one that it has
    // dropped. Otherwise the next statement would wait for the whole time-out.
    const char *const defaults[][2] = {
        {"connect_timeout", timeout_s},         {"fallback_application_name", "artflame"},
        {"target_session_attrs", "read-write"}, {"keepalives_idle", "20"},
        {"keepalives_interval", "2"},           {"keepalives_count", "3"}};
    const char *names[MAX_PARAMETERS + 1] = {0};
    const char *values[MAX_PARAMETERS + 1] = {0};
    size_t count = 0;
    for (; count < COUNT_OF(defaults); count++) {
        names[count] = defaults[count][0];
        values[count] = defaults[count][1];
    }
    // What the URL says wins over what stands before it.
    for (; url->keyword && count < MAX_PARAMETERS; url++) {
        if (search_path_of(url)) {
            *search_path_out = search_path_of(url);
        } else if (url->val) {
            names[count] = url->keyword;
            values[count++] = url->val;
        }
    }
    return PQconnectdbParams(names, values, false);
}

static enum attempt start_session(struct postgres_link *link, const PQconninfoOption *url,
                                  struct error *err)
{
    uint64_t deadline_ns = steady_now_ns() + link->timeout_ns / 2;
    const char *search_path = NULL;
    link->connection = connect_to(url, link->timeout_ns, &search_path);
    if (PQstatus(link->connection) != CONNECTION_OK ||
        PQsetnonblocking(link->connection, true) != 0) {
        lose_connection(link, err);
        // libpq counts in whole seconds, so its time-out may come early.
        return steady_now_ns() < deadline_ns ? ATTEMPT_FAILED : ATTEMPT_TIMED_OUT;
    }
    PQsetNoticeProcessor(link->connection, ignore_notice, NULL);
    enum attempt result = set_up_session(link, err);
    return result == ATTEMPT_DONE && search_path ? set_search_path(link, search_path, err) : result;
}

static enum attempt open_link(struct postgres_link *link, struct error *err)
{
    PQconninfoOption *url = PQconninfoParse(link->url, NULL);
    if (!url) {
        (void)error_no_memory(err); // The URL has been checked.
        return ATTEMPT_REFUSED;
    }
    enum attempt result = start_session(link, url, err);
    PQconninfoFree(url);
    if (result != ATTEMPT_DONE)
        postgres_link_close(link);
    return result;
}

enum attempt postgres_link_execute(struct postgres_link *link, const char *text,
                                   struct rows *rows_out, struct error *err)
{
    enum attempt opened = link->connection ? ATTEMPT_DONE : open_link(link, err);
    return opened == ATTEMPT_DONE ? send_and_receive(link, text, rows_out, err) : opened;
}
