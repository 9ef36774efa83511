#include "server/store/blobs/blob_ledger.h"

#include "server/store/base/files.h"

#include <stdio.h>

enum { RANDOM_DIGITS = 16 };

// Uses the database's clock, because that is the same for all replicas.
#define IS_OVERDUE "state = 'pending' AND reserved_at < now() - interval '1 day'"

bool ledger_reserve(struct database *database, const struct content_id *id,
                    struct blob_name *name_out, struct error *err)
{
    char digits[RANDOM_DIGITS + 1];
    if (!random_hex(RANDOM_DIGITS, digits, err))
        return false;
    (void)snprintf(name_out->text, sizeof name_out->text, "%s-%s", id->text, digits);
    CLEANUP(sql_release) struct sql *sql = sql_begin(database, SQL_WRITER, err);
    return sql &&
           sql_run(sql, err, "INSERT INTO blobs VALUES (%Q, %Q, 'pending', now())", name_out->text,
                   id->text) &&
           sql_commit(sql, err);
}

bool ledger_adopt(struct sql *sql, const struct content_id *id, const struct blob_name *name,
                  struct error *err)
{
    if (!sql->database->is_shared)
        return true;
    CLEANUP(rows_deinit) struct rows rows = {0};
    return sql_query(sql, &rows, err,
                     "UPDATE blobs SET state = 'dead' WHERE id = %Q AND state = 'live';"
                     "UPDATE blobs SET state = 'live' WHERE name = %Q AND state = 'pending'",
                     id->text, name->text) &&
           (rows.changed || error_set(err, ERROR_BUSY, "upload_abandoned",
                                      "Storing the upload took too long. Send it again."));
}

bool ledger_disown(struct sql *sql, const struct content_id *id, struct error *err)
{
    return !sql->database->is_shared ||
           sql_run(sql, err, "UPDATE blobs SET state = 'dead' WHERE id = %Q AND state = 'live'",
                   id->text);
}

bool ledger_abandon(struct database *database, const struct blob_name *name, struct error *err)
{
    CLEANUP(sql_release) struct sql *sql = sql_begin(database, SQL_WRITER, err);
    return sql &&
           sql_run(sql, err,
                   "UPDATE blobs SET state = 'dead' WHERE name = %Q AND state = 'pending'",
                   name->text) &&
           sql_commit(sql, err);
}

// A name goes into a URL, so any that is not of our own form is refused.
static bool find_name(struct database *database, const struct content_id *id, const char *condition,
                      struct blob_name *name_out, struct error *err)
{
    CLEANUP(sql_release) struct sql *sql = sql_take(database, SQL_READER, err);
    CLEANUP(rows_deinit) struct rows rows = {0};
    if (!sql || !sql_query(sql, &rows, err,
                           "SELECT name FROM blobs WHERE id = coalesce(%Q, id) AND %s LIMIT 1",
                           id ? id->text : NULL, condition))
        return false;
    const char *name = rows_text(&rows, 0, 0);
    if (strlen(name) >= sizeof name_out->text || name[strspn(name, "0123456789abcdef-")])
        return error_set(err, ERROR_SYSTEM, "catalog_error", "The catalog holds a malformed name.");
    memcpy(name_out->text, name, strlen(name) + 1);
    return true;
}

bool ledger_find_live(struct database *database, const struct content_id *id,
                      struct blob_name *name_out, struct error *err)
{
    return find_name(database, id, "state = 'live'", name_out, err);
}

bool ledger_find_dead(struct database *database, const struct content_id *id,
                      struct blob_name *name_out, struct error *err)
{
    // An overdue upload could still commit, so its name is returned only after it is marked dead.
    struct blob_name overdue = {0};
    if (!id && (!find_name(database, NULL, IS_OVERDUE, &overdue, err) ||
                (overdue.text[0] && !ledger_abandon(database, &overdue, err))))
        return false;
    return find_name(database, id, "state = 'dead'", name_out, err);
}

bool ledger_erase(struct database *database, const struct blob_name *name, struct error *err)
{
    CLEANUP(sql_release) struct sql *sql = sql_begin(database, SQL_WRITER, err);
    return sql && sql_run(sql, err, "DELETE FROM blobs WHERE name = %Q", name->text) &&
           sql_commit(sql, err);
}
