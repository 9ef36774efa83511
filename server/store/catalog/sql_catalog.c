// The parts of the catalog that concern traces and artifacts alike, and its secrets.
#include "server/store/catalog/sql_catalog.h"

#include "parser/base/numbers.h"
#include "server/store/blobs/blob_ledger.h"

#define TOTAL_BYTES                                                                                \
    "((SELECT coalesce(sum(size_bytes), 0) FROM traces) +"                                         \
    " (SELECT coalesce(sum(size_bytes), 0) FROM artifacts))"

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

static bool read_totals(struct catalog *catalog, struct catalog_totals *totals_out,
                        struct error *err)
{
    CLEANUP(sql_release) struct sql *sql = sql_take(database_of(catalog), SQL_SCANNER, err);
    return sql && sql_number(sql, &totals_out->traces, err, "SELECT count(*) FROM traces") &&
           sql_number(sql, &totals_out->size_bytes, err, "SELECT " TOTAL_BYTES);
}

static bool error_none_expired(struct error *err)
{
    return error_set(err, ERROR_NOT_FOUND, "not_found", "No trace has expired.");
}

static bool select_expired(struct sql *sql, const struct retention *rules,
                           struct content_id *id_out, struct error *err)
{
    uint64_t oldest_ms =
        rules->max_age_ns ? excess_u64(calendar_now_ms(), rules->max_age_ns / NS_PER_MS) : 0;
    uint64_t max_bytes = rules->max_total_bytes ? rules->max_total_bytes : INT64_MAX;
    CLEANUP(rows_deinit) struct rows rows = {0};
    if (!sql_query(
            sql, &rows, err,
            "SELECT id FROM (SELECT id, uploaded_at_ms, sequence, sequence = (SELECT max(sequence)"
            " FROM traces) AS is_newest FROM traces WHERE pinned = 0 UNION ALL"
            " SELECT id, uploaded_at_ms, sequence, sequence = (SELECT max(sequence) FROM artifacts)"
            " FROM artifacts WHERE NOT EXISTS (SELECT 1 FROM traces WHERE mapping_id = "
            "artifacts.id)"
            ") AS removable WHERE uploaded_at_ms < %llu OR " TOTAL_BYTES " > %llu AND NOT is_newest"
            " ORDER BY uploaded_at_ms, sequence LIMIT 1",
            (unsigned long long)oldest_ms, (unsigned long long)max_bytes))
        return false;
    return rows.count ? read_id(&rows, 0, id_out, err) : error_none_expired(err);
}

static bool find_expired(struct catalog *catalog, const struct retention *rules,
                         struct content_id *id_out, struct error *err)
{
    CLEANUP(sql_release) struct sql *sql = sql_take(database_of(catalog), SQL_SCANNER, err);
    return sql && select_expired(sql, rules, id_out, err);
}

static bool remove_expired(struct catalog *catalog, const struct retention *rules,
                           const struct content_id *id, bool *was_trace_out, struct error *err)
{
    CLEANUP(sql_release) struct sql *sql = sql_begin(database_of(catalog), SQL_WRITER, err);
    struct content_id expired;
    bool was_artifact = false;
    return sql && select_expired(sql, rules, &expired, err) &&
           (content_id_equals(&expired, id) || error_none_expired(err)) &&
           delete_row(sql, "traces", id, was_trace_out, err) &&
           (*was_trace_out || delete_row(sql, "artifacts", id, &was_artifact, err)) &&
           sql_commit(sql, err);
}

static bool get_secret(struct catalog *catalog, const char *name, struct secret *secret_out,
                       struct error *err)
{
    CLEANUP(sql_release) struct sql *sql = sql_take(database_of(catalog), SQL_READER, err);
    CLEANUP(rows_deinit) struct rows rows = {0};
    if (!sql || !sql_query(sql, &rows, err, "SELECT value FROM secrets WHERE name = %Q", name))
        return false;
    if (strlen(rows_text(&rows, 0, 0)) != SECRET_DIGITS)
        return error_set(err, ERROR_SYSTEM, "catalog_error", "The catalog has no %s.", name);
    memcpy(secret_out->text, rows_text(&rows, 0, 0), sizeof secret_out->text);
    return true;
}

static bool put_secret(struct catalog *catalog, const char *name, const struct secret *secret,
                       bool replace, struct error *err)
{
    CLEANUP(sql_release) struct sql *sql = sql_begin(database_of(catalog), SQL_WRITER, err);
    return sql &&
           sql_run(sql, err, "INSERT INTO secrets VALUES (%Q, %Q) ON CONFLICT (name) DO %s", name,
                   secret->text, replace ? "UPDATE SET value = excluded.value" : "NOTHING") &&
           sql_commit(sql, err);
}

static void destroy_catalog(struct catalog *catalog)
{
    free(catalog);
}

struct catalog *sql_catalog_create(struct database *database, struct error *err)
{
    struct sql_catalog *catalog = allocate(1, sizeof *catalog, err);
    if (!catalog)
        return NULL;
    catalog->database = database;
    catalog->interface = (struct catalog){.totals = read_totals,
                                          .find_expired = find_expired,
                                          .remove_expired = remove_expired,
                                          .get_secret = get_secret,
                                          .put_secret = put_secret,
                                          .destroy = destroy_catalog};
    add_sql_traces(&catalog->interface);
    add_sql_artifacts(&catalog->interface);
    return &catalog->interface;
}
