// Chooses what the retention rules remove. It runs after every upload, so it walks an index from
// the oldest and stops at the first that may go.
#include "server/store/catalog/tables.h"

#include "parser/base/numbers.h"

// Each takes a condition, and the second then the dialect's `summary_mapping`.
#define OLDEST_TRACE                                                                               \
    "SELECT id, uploaded_at_ms, sequence FROM traces WHERE pinned = 0 AND %s"                      \
    " ORDER BY uploaded_at_ms, sequence LIMIT 1"
#define OLDEST_ARTIFACT                                                                            \
    "SELECT id, uploaded_at_ms, sequence FROM artifacts WHERE %s"                                  \
    " AND NOT EXISTS (SELECT 1 FROM traces WHERE mapping_id = artifacts.id)"                       \
    " AND id NOT IN (" MAPPINGS_OF_PROFILES ") ORDER BY uploaded_at_ms, sequence LIMIT 1"

struct condition {
    char text[128];
};

static struct condition may_go(const char *table, long long oldest_ms, bool is_too_large)
{
    struct condition condition;
    sqlite3_snprintf(sizeof condition.text, condition.text,
                     is_too_large
                         ? "(uploaded_at_ms < %lld OR sequence < (SELECT max(sequence) FROM %s))"
                         : "uploaded_at_ms < %lld",
                     oldest_ms, table);
    return condition;
}

static bool error_none_expired(struct error *err)
{
    return error_set(err, ERROR_NOT_FOUND, "not_found", "Nothing has expired.");
}

static bool select_expired(struct sql *sql, const struct retention *rules,
                           struct content_id *id_out, struct error *err)
{
    long long oldest_ms = sql_count(
        rules->max_age_ns ? excess_u64(calendar_now_ms(), rules->max_age_ns / NS_PER_MS) : 0);
    uint64_t total_bytes = 0;
    if (rules->max_total_bytes && !sum_sizes(sql, &total_bytes, err))
        return false;
    bool is_too_large = total_bytes > rules->max_total_bytes;
    CLEANUP(rows_deinit) struct rows rows = {0};
    if (!sql_query(sql, &rows, err,
                   "SELECT * FROM (" OLDEST_TRACE ") AS trace UNION ALL"
                   " SELECT * FROM (" OLDEST_ARTIFACT ") AS artifact"
                   " ORDER BY uploaded_at_ms, sequence LIMIT 1",
                   may_go("traces", oldest_ms, is_too_large).text,
                   may_go("artifacts", oldest_ms, is_too_large).text,
                   sql->database->dialect.summary_mapping))
        return false;
    return rows.count ? read_id(&rows, 0, id_out, err) : error_none_expired(err);
}

bool catalog_find_expired(struct catalog *catalog, const struct retention *rules,
                          struct content_id *id_out, struct error *err)
{
    if (!rules->max_age_ns && !rules->max_total_bytes)
        return error_none_expired(err);
    CLEANUP(sql_release) struct sql *sql = sql_take(catalog->database, SQL_SCANNER, err);
    return sql && select_expired(sql, rules, id_out, err);
}

bool catalog_remove_expired(struct catalog *catalog, const struct retention *rules,
                            const struct content_id *id, bool *was_trace_out, struct error *err)
{
    CLEANUP(sql_release) struct sql *sql = sql_begin(catalog->database, SQL_WRITER, err);
    struct content_id expired;
    bool was_artifact = false;
    return sql && select_expired(sql, rules, &expired, err) &&
           (content_id_equals(&expired, id) || error_none_expired(err)) &&
           delete_row(sql, "traces", id, was_trace_out, err) &&
           (*was_trace_out || delete_row(sql, "artifacts", id, &was_artifact, err)) &&
           sql_commit(sql, err);
}
