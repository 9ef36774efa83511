// One connection to PostgreSQL, on which nothing waits for longer than the time-out.
#pragma once
#include "server/store/base/retry.h"
#include "server/store/database/sql.h"

struct postgres_client;
struct pg_conn;

// Loads libpq and checks `url`, which is borrowed and never shown. The caller frees the result.
MUST_CHECK struct postgres_client *postgres_client_create(const char *url, uint64_t timeout_ns,
                                                          struct error *err);

struct postgres_link {
    const struct postgres_client *client;
    struct pg_conn *connection; // NULL while closed.
};

// Connects first if the link is closed. The link is closed after ATTEMPT_FAILED and
// ATTEMPT_TIMED_OUT. Of several statements, the last gives the rows.
enum attempt postgres_link_execute(struct postgres_link *link, const char *text,
                                   struct rows *rows_out, struct error *err);

bool postgres_link_is_in_transaction(const struct postgres_link *link);

void postgres_link_close(struct postgres_link *link);
