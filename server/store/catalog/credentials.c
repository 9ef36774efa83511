// The catalog's signing keys, and its list of sessions that were signed out.
#include "server/store/catalog/tables.h"

bool catalog_get_secret(struct database *catalog, const char *name, struct secret *secret_out,
                        struct error *err)
{
    CLEANUP(sql_release) struct sql *sql = sql_take(catalog, SQL_READER, err);
    CLEANUP(rows_deinit) struct rows rows = {0};
    if (!sql || !sql_query(sql, &rows, err, "SELECT value FROM secrets WHERE name = %Q", name))
        return false;
    if (strlen(rows_text(&rows, 0, 0)) != SECRET_DIGITS)
        return error_set(err, ERROR_SYSTEM, "catalog_error", "The catalog has no %s.", name);
    memcpy(secret_out->text, rows_text(&rows, 0, 0), sizeof secret_out->text);
    return true;
}

bool catalog_put_secret(struct database *catalog, const char *name, const struct secret *secret,
                        bool replace, struct error *err)
{
    CLEANUP(sql_release) struct sql *sql = sql_begin(catalog, SQL_WRITER, err);
    return sql &&
           sql_run(sql, err, "INSERT INTO secrets VALUES (%Q, %Q) ON CONFLICT (name) DO %s", name,
                   secret->text, replace ? "UPDATE SET value = excluded.value" : "NOTHING") &&
           sql_commit(sql, err);
}

static bool insert_ended_session(struct sql *sql, const char *session_id, uint64_t expires_at_s,
                                 struct error *err)
{
    return sql_run(sql, err, "INSERT INTO ended_sessions VALUES (%Q, %lld) ON CONFLICT DO NOTHING",
                   session_id, sql_count(expires_at_s));
}

bool catalog_end_session(struct database *catalog, const char *session_id, uint64_t expires_at_s,
                         struct error *err)
{
    enum { MAX_CLOCK_SKEW_S = 86400 }; // Another replica may not see the expiry yet.
    CLEANUP(sql_release) struct sql *sql = sql_begin(catalog, SQL_WRITER, err);
    return sql &&
           sql_run(sql, err, "DELETE FROM ended_sessions WHERE expires_at_s + %d < %lld",
                   MAX_CLOCK_SKEW_S, sql_count(calendar_now_ms() / 1000)) &&
           insert_ended_session(sql, session_id, expires_at_s, err) && sql_commit(sql, err);
}

bool catalog_has_session_ended(struct database *catalog, const char *session_id,
                               bool *has_ended_out, struct error *err)
{
    CLEANUP(sql_release) struct sql *sql = sql_take(catalog, SQL_READER, err);
    uint64_t count = 0;
    if (!sql || !sql_number(sql, &count, err, "SELECT count(*) FROM ended_sessions WHERE id = %Q",
                            session_id))
        return false;
    *has_ended_out = count != 0;
    return true;
}

bool catalog_copy_ended_sessions(struct database *from, struct database *to, struct error *err)
{
    CLEANUP(sql_release) struct sql *source = sql_take(from, SQL_READER, err);
    CLEANUP(rows_deinit) struct rows rows = {0};
    if (!source || !sql_query(source, &rows, err, "SELECT id, expires_at_s FROM ended_sessions"))
        return false;
    CLEANUP(sql_release) struct sql *target = sql_begin(to, SQL_WRITER, err);
    for (size_t row = 0; target && row < rows.count; row++)
        if (!insert_ended_session(target, rows_text(&rows, row, 0), rows_number(&rows, row, 1),
                                  err))
            return false;
    return target && sql_commit(target, err);
}
