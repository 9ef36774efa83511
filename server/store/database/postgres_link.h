// One connection to PostgreSQL, on which nothing waits for longer than the time-out.
#pragma once
#include "server/store/base/retry.h"
#include "server/store/database/sql.h"

struct postgres_link {
    const char *url; // Borrowed. It may hold a password, so no message shows it.
    uint64_t timeout_ns;
    struct pg_conn *connection; // NULL while closed.
};

MUST_CHECK bool postgres_check_url(const char *url, struct error *err);

// Connects first if the link is closed. The link is closed after ATTEMPT_FAILED and
// ATTEMPT_TIMED_OUT. If `text` has several statements, the rows are those of the last.
enum attempt postgres_link_execute(struct postgres_link *link, const char *text,
                                   struct rows *rows_out, struct error *err);

bool postgres_link_is_in_transaction(const struct postgres_link *link);

void postgres_link_close(struct postgres_link *link);
