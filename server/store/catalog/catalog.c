// The parts of the catalog that concern traces and artifacts alike, and its secrets.
#include "server/store/catalog/tables.h"

#include "server/store/blobs/blob_ledger.h"

struct catalog *catalog_create(struct database *database, struct error *err)
{
    struct catalog *catalog = database ? allocate(1, sizeof *catalog, err) : NULL;
    if (catalog)
        catalog->database = database;
    else if (database)
        database->destroy(database);
    return catalog;
}

void catalog_destroy(struct catalog *catalog)
{
    if (catalog)
        catalog->database->destroy(catalog->database);
    free(catalog);
}

bool read_id(const struct rows *rows, size_t row, struct content_id *id_out, struct error *err)
{
    return content_id_parse(span_of(rows_text(rows, row, 0)), id_out) ||
           error_set(err, ERROR_SYSTEM, "catalog_error", "The catalog holds a malformed id.");
}

bool delete_row(struct sql *sql, const char *table, const struct content_id *id,
                bool *was_there_out, struct error *err)
{
    CLEANUP(rows_deinit) struct rows rows = {0};
    if (!sql_query(sql, &rows, err, "DELETE FROM %s WHERE id = %Q", table, id->text))
        return false;
    *was_there_out = rows.changed != 0;
    return !rows.changed || ledger_disown(sql, id, err);
}

bool sum_sizes(struct sql *sql, uint64_t *bytes_out, struct error *err)
{
    return sql_number(sql, bytes_out, err,
                      "SELECT (SELECT coalesce(sum(size_bytes), 0) FROM traces) +"
                      " (SELECT coalesce(sum(size_bytes), 0) FROM artifacts)");
}

bool catalog_totals(struct catalog *catalog, struct catalog_totals *totals_out, struct error *err)
{
    CLEANUP(sql_release) struct sql *sql = sql_take(catalog->database, SQL_SCANNER, err);
    return sql && sql_number(sql, &totals_out->traces, err, "SELECT count(*) FROM traces") &&
           sum_sizes(sql, &totals_out->size_bytes, err);
}

bool catalog_has(struct catalog *catalog, const struct content_id *id, bool *has_out,
                 struct error *err)
{
    CLEANUP(sql_release) struct sql *sql = sql_take(catalog->database, SQL_READER, err);
    uint64_t found = 0;
    if (!sql ||
        !sql_number(
            sql, &found, err,
            "SELECT 1 FROM traces WHERE id = %Q UNION SELECT 1 FROM artifacts WHERE id = %Q",
            id->text, id->text))
        return false;
    *has_out = found != 0;
    return true;
}

bool catalog_get_secret(struct catalog *catalog, const char *name, struct secret *secret_out,
                        struct error *err)
{
    CLEANUP(sql_release) struct sql *sql = sql_take(catalog->database, SQL_READER, err);
    CLEANUP(rows_deinit) struct rows rows = {0};
    if (!sql || !sql_query(sql, &rows, err, "SELECT value FROM secrets WHERE name = %Q", name))
        return false;
    if (strlen(rows_text(&rows, 0, 0)) != SECRET_DIGITS)
        return error_set(err, ERROR_SYSTEM, "catalog_error", "The catalog has no %s.", name);
    memcpy(secret_out->text, rows_text(&rows, 0, 0), sizeof secret_out->text);
    return true;
}

bool catalog_put_secret(struct catalog *catalog, const char *name, const struct secret *secret,
                        bool replace, struct error *err)
{
    CLEANUP(sql_release) struct sql *sql = sql_begin(catalog->database, SQL_WRITER, err);
    return sql &&
           sql_run(sql, err, "INSERT INTO secrets VALUES (%Q, %Q) ON CONFLICT (name) DO %s", name,
                   secret->text, replace ? "UPDATE SET value = excluded.value" : "NOTHING") &&
           sql_commit(sql, err);
}
