// Chooses what the retention rules remove.
//
// An upload puts the files that it stores or names into a hold, which every replica can see. While
// the upload runs, the hold's `until_ms` lies in the future and no rule removes those files. When
// it has been answered, `until_ms` becomes the time of the answer. The age rule counts from then,
// and the size rule spares the files until the next upload, so that the client finds what the reply
// lists. An alert waits for the holds on its branch too; see trends/outbox.h.
#include "server/store/catalog/tables.h"

#include "parser/base/numbers.h"
#include "server/store/history/step_causes.h"

// How much longer than the age rule allows a trace can stay to explain a recent step.
#define STEP_GRACE_MS (30LL * 24 * 3600 * 1000)

#define HOLDS_OF_FILE "SELECT 1 FROM holds WHERE file_id = files.id"

static bool insert_hold(struct sql *sql, const char *hold, const struct content_id *id,
                        struct error *err)
{
    return sql_run(sql, err,
                   "INSERT INTO holds SELECT id, %Q, %lld FROM files WHERE id = %Q"
                   " ON CONFLICT DO NOTHING",
                   hold, sql_count(calendar_now_ms() + MAX_HOLD_MS), id->text);
}

static bool delete_answered_holds(struct sql *sql, struct error *err)
{
    return sql_run(sql, err, "DELETE FROM holds WHERE until_ms <= %lld",
                   sql_count(calendar_now_ms()));
}

bool table_hold_new_file(struct sql *sql, const char *hold, const struct content_id *id,
                         struct error *err)
{
    return delete_answered_holds(sql, err) && insert_hold(sql, hold, id, err);
}

bool catalog_hold(struct database *catalog, const char *hold, const struct content_id *id,
                  struct error *err)
{
    CLEANUP(sql_release) struct sql *sql = sql_begin(catalog, SQL_WRITER, err);
    return sql && insert_hold(sql, hold, id, err) && sql_commit(sql, err);
}

static bool mark_answered(struct sql *sql, const char *hold, struct error *err)
{
    return delete_answered_holds(sql, err) &&
           sql_run(sql, err, "UPDATE holds SET until_ms = %lld WHERE name = %Q",
                   sql_count(calendar_now_ms()), hold);
}

bool catalog_release_hold(struct database *catalog, const char *hold, bool has_stored_files,
                          struct error *err)
{
    CLEANUP(sql_release) struct sql *sql = sql_begin(catalog, SQL_WRITER, err);
    return sql &&
           (has_stored_files
                ? mark_answered(sql, hold, err)
                : sql_run(sql, err,
                          "DELETE FROM holds WHERE name = coalesce(%Q, name) AND until_ms > %lld",
                          hold, sql_count(calendar_now_ms()))) &&
           sql_commit(sql, err);
}

static bool error_none_expired(struct error *err)
{
    return error_set(err, ERROR_NOT_FOUND, "not_found", "Nothing has expired.");
}

// Conditions on `files`.
#define IS_UNUSED                                                                                  \
    "pinned = 0 AND NOT EXISTS (SELECT 1 FROM files AS other WHERE other.mapping_id = files.id)"   \
    " AND NOT EXISTS (SELECT 1 FROM files AS other WHERE other.matched_mapping_id = files.id)"
#define CAN_MAKE_ROOM                                                                              \
    "NOT EXISTS (" HOLDS_OF_FILE ")"                                                               \
    " AND sequence < (SELECT max(sequence) FROM files AS peer WHERE peer.kind = files.kind)"

// Gives one row with the file's id and kind. This runs after every upload, so it walks an index
// from the oldest file and stops at the first one that may be removed. The traces around a recent
// step get longer to live, and make room last, the farthest from their step first.
static bool select_expired(struct sql *sql, const struct retention *rules, struct rows *rows_out,
                           struct error *err)
{
    long long oldest_ms = sql_count(
        rules->max_age_ns ? saturating_sub(calendar_now_ms(), rules->max_age_ns / NS_PER_MS) : 0);
    uint64_t total_bytes = 0;
    if (rules->max_total_bytes && !table_sum_sizes(sql, &total_bytes, err))
        return false;
    const bool is_full = total_bytes > rules->max_total_bytes;
    CLEANUP(sql_free_text) char *spared = history_select_traces_of_recent_steps();
    if (!spared)
        return error_no_memory(err);
    if (!sql_query(sql, rows_out, err,
                   "SELECT id, kind FROM files WHERE " IS_UNUSED " AND (uploaded_at_ms < %lld"
                   " AND NOT EXISTS (" HOLDS_OF_FILE " AND until_ms >= %lld)%s)"
                   " AND (uploaded_at_ms < %lld OR id NOT IN (SELECT file_id FROM (%s) AS spared))"
                   " ORDER BY uploaded_at_ms, sequence LIMIT 1",
                   oldest_ms, oldest_ms, is_full ? " OR " CAN_MAKE_ROOM : "",
                   oldest_ms - STEP_GRACE_MS, spared))
        return false;
    if (!rows_out->count && is_full) {
        rows_deinit(rows_out);
        *rows_out = (struct rows){0};
        if (!sql_query(
                sql, rows_out, err,
                "SELECT id, kind FROM files JOIN (SELECT file_id, min(distance_ms) AS"
                " nearest_ms FROM (%s) AS spared GROUP BY file_id) AS nearest ON file_id = id"
                " WHERE " IS_UNUSED " AND " CAN_MAKE_ROOM
                " ORDER BY nearest_ms DESC, sequence LIMIT 1",
                spared))
            return false;
    }
    return rows_out->count || error_none_expired(err);
}

bool catalog_find_expired(struct database *catalog, const struct retention *rules,
                          struct content_id *id_out, struct error *err)
{
    if (!retention_is_on(rules))
        return error_none_expired(err);
    CLEANUP(sql_release) struct sql *sql = sql_take(catalog, SQL_SCANNER, err);
    CLEANUP(rows_deinit) struct rows rows = {0};
    return sql && select_expired(sql, rules, &rows, err) && table_read_id(&rows, 0, id_out, err);
}

bool catalog_remove_expired(struct database *catalog, const struct retention *rules,
                            const struct content_id *id, bool *was_trace_out, struct error *err)
{
    CLEANUP(sql_release) struct sql *sql = sql_begin(catalog, SQL_WRITER, err);
    CLEANUP(rows_deinit) struct rows rows = {0};
    if (!sql || !select_expired(sql, rules, &rows, err))
        return false;
    if (strcmp(rows_text(&rows, 0, 0), id->text) != 0)
        return error_none_expired(err);
    *was_trace_out = strcmp(rows_text(&rows, 0, 1), trace_kind.name) == 0;
    return table_delete_file(sql, id, err) && sql_commit(sql, err);
}
