#include "server/store/sqlite_catalog.h"

#include "server/store/clock.h"
#include "server/store/sqlite_filter.h"

#include <inttypes.h>
#include <stdio.h>

#define SELECT_ENTRIES                                                                             \
    "SELECT id, title, file_name, app, summary, pinned, size_bytes, uploaded_at_ms, mapping_id,"   \
    " (SELECT json_group_object(key, value) FROM labels WHERE trace_id = traces.id) FROM traces"

enum column {
    ID,
    TITLE,
    FILE_NAME,
    APP,
    SUMMARY,
    PINNED,
    SIZE_BYTES,
    UPLOADED_AT_MS,
    MAPPING_ID,
    LABELS
};

const char *column_text(sqlite3_stmt *row, int column)
{
    const char *text = (const char *)sqlite3_column_text(row, column);
    return text ? text : "";
}

bool copy_column(sqlite3_stmt *row, int column, char **copy_out)
{
    const char *text = column_text(row, column);
    *copy_out = *text ? strdup(text) : NULL;
    return *copy_out || !*text;
}

bool read_id(sqlite3_stmt *row, struct content_id *id_out, struct error *err)
{
    return content_id_parse(span_of(column_text(row, ID)), id_out) ||
           error_set(err, ERROR_SYSTEM, "catalog_error", "The catalog holds a malformed id.");
}

static bool read_entry(sqlite3_stmt *row, struct entry *entry, struct error *err)
{
    if (!read_id(row, &entry->id, err))
        return false;
    content_id_parse(span_of(column_text(row, MAPPING_ID)), &entry->mapping);
    entry->pinned = sqlite3_column_int(row, PINNED) != 0;
    entry->size_bytes = (uint64_t)sqlite3_column_int64(row, SIZE_BYTES);
    entry->uploaded_at_ms = (uint64_t)sqlite3_column_int64(row, UPLOADED_AT_MS);
    entry->summary = json_loads(column_text(row, SUMMARY), 0, NULL);
    entry->labels = json_loads(column_text(row, LABELS), 0, NULL);
    if (!entry->summary || !entry->labels)
        return error_set(err, ERROR_SYSTEM, "catalog_error",
                         "The catalog's entry for trace %s cannot be read.", entry->id.text);
    return (copy_column(row, TITLE, &entry->title) &&
            copy_column(row, FILE_NAME, &entry->file_name) && copy_column(row, APP, &entry->app)) ||
           error_no_memory(err);
}

static bool select_entry(sqlite3 *db, const struct content_id *id, struct entry *entry_out,
                         struct error *err)
{
    CLEANUP(sql_finalize)
    sqlite3_stmt *row = sql_prepare(db, err, SELECT_ENTRIES " WHERE id = %Q", id->text);
    bool found = false;
    if (!row || !sql_step(row, &found, err))
        return false;
    return found ? read_entry(row, entry_out, err) : error_no_such_trace(err, id->text);
}

static bool count_entries_with_id(sqlite3 *db, const struct content_id *id, uint64_t *count_out,
                                  struct error *err)
{
    return sql_number(db, count_out, err, "SELECT count(*) FROM traces WHERE id = %Q", id->text);
}

static bool merge_labels(sqlite3 *db, const char *id, const struct entry_changes *changes,
                         struct error *err)
{
    bool adds = false;
    for (void *at = json_object_iter(changes->labels); at;
         at = json_object_iter_next(changes->labels, at)) {
        const char *key = json_object_iter_key(at);
        const char *value = json_string_value(json_object_iter_value(at));
        adds |= value != NULL;
        if (value
                ? !sql_run(db, err, "REPLACE INTO labels VALUES (%Q, %Q, %Q)", id, key, value)
                : !sql_run(db, err, "DELETE FROM labels WHERE trace_id = %Q AND key = %Q", id, key))
            return false;
    }
    uint64_t count = 0;
    if (adds && !sql_number(db, &count, err, "SELECT count(*) FROM labels WHERE trace_id = %Q", id))
        return false;
    return count <= changes->max_labels ||
           error_set(err, ERROR_TOO_LARGE, "too_many_labels",
                     "The trace would have %" PRIu64 " labels, and the limit is %" PRIu64
                     ". Remove some, or raise --max-labels.",
                     count, changes->max_labels);
}

static bool check_mapping(sqlite3 *db, const char *id, struct error *err)
{
    uint64_t count = 0;
    return !id || !*id ||
           (sql_number(db, &count, err,
                       "SELECT count(*) FROM artifacts WHERE id = %Q AND kind = 'mapping'", id) &&
            (count || error_no_such_artifact(err, "mapping", id)));
}

static bool apply_changes(sqlite3 *db, const struct content_id *id,
                          const struct entry_changes *changes, struct error *err)
{
    static const char *const pinned[] = {[PIN_KEEP] = "pinned", [PIN_SET] = "1", [PIN_CLEAR] = "0"};
    CLEANUP(free_pointer)
    char *summary = changes->summary ? json_dumps(changes->summary, JSON_COMPACT) : NULL;
    if (!check_mapping(db, changes->mapping, err) ||
        !sql_run(db, err,
                 "UPDATE traces SET title = nullif(coalesce(%Q, title), ''),"
                 " file_name = nullif(coalesce(%Q, file_name), ''),"
                 " app = nullif(coalesce(%Q, app), ''),"
                 " mapping_id = nullif(coalesce(%Q, mapping_id), ''),"
                 " summary = coalesce(%Q, summary), pinned = %s WHERE id = %Q",
                 changes->title, changes->file_name, changes->app, changes->mapping, summary,
                 pinned[changes->pin], id->text))
        return false;
    return sqlite3_changes(db) ? merge_labels(db, id->text, changes, err)
                               : error_no_such_trace(err, id->text);
}

static bool insert_as_newest(sqlite3 *db, const struct arrival *arrival, struct error *err)
{
    CLEANUP(free_pointer) char *summary = json_dumps(arrival->summary, JSON_COMPACT);
    if (!summary)
        return error_no_memory(err);
    return sql_run(db, err,
                   "INSERT INTO traces (id, sequence, uploaded_at_ms, size_bytes, summary)"
                   " VALUES (%Q, (SELECT coalesce(max(sequence), 0) + 1 FROM traces), %lld, %lld,"
                   " %Q) ON CONFLICT (id) DO UPDATE SET sequence = excluded.sequence,"
                   " uploaded_at_ms = excluded.uploaded_at_ms, summary = excluded.summary",
                   arrival->id.text, (long long)calendar_now_ms(), (long long)arrival->size_bytes,
                   summary);
}

static bool put_entry(struct catalog *catalog, const struct arrival *arrival,
                      const struct entry_changes *changes, struct entry *entry_out,
                      bool *is_new_out, struct error *err)
{
    CLEANUP(release) struct sql_connection *writer = take(catalog, WRITER);
    sqlite3 *db = writer->db;
    uint64_t known = 0;
    bool done = sql_run(db, err, "BEGIN IMMEDIATE") &&
                count_entries_with_id(db, &arrival->id, &known, err) &&
                insert_as_newest(db, arrival, err) &&
                apply_changes(db, &arrival->id, changes, err) &&
                select_entry(db, &arrival->id, entry_out, err);
    *is_new_out = !known;
    return sql_end(db, done, err);
}

static bool get_entry(struct catalog *catalog, const struct content_id *id, struct entry *entry_out,
                      struct error *err)
{
    CLEANUP(release) struct sql_connection *reader = take(catalog, READER);
    return select_entry(reader->db, id, entry_out, err);
}

static bool update_entry(struct catalog *catalog, const struct content_id *id,
                         const struct entry_changes *changes, struct entry *entry_out,
                         struct error *err)
{
    CLEANUP(release) struct sql_connection *writer = take(catalog, WRITER);
    sqlite3 *db = writer->db;
    bool done = sql_run(db, err, "BEGIN IMMEDIATE") && apply_changes(db, id, changes, err) &&
                select_entry(db, id, entry_out, err);
    return sql_end(db, done, err);
}

static bool remove_entry(struct catalog *catalog, const struct content_id *id, struct error *err)
{
    CLEANUP(release) struct sql_connection *writer = take(catalog, WRITER);
    return sql_run(writer->db, err, "DELETE FROM traces WHERE id = %Q", id->text) &&
           (sqlite3_changes(writer->db) || error_no_such_trace(err, id->text));
}

static bool select_page(sqlite3 *db, const char *condition, uint64_t offset, uint64_t limit,
                        struct entry_page *page, struct error *err)
{
    CLEANUP(sql_finalize)
    sqlite3_stmt *row =
        sql_prepare(db, err, SELECT_ENTRIES " WHERE %s ORDER BY sequence DESC LIMIT %lld, %lld",
                    condition, (long long)offset, (long long)limit);
    for (bool found = false; row && sql_step(row, &found, err);) {
        if (!found)
            return true;
        if (!array_push(&page->entries, err, (struct entry){0}) ||
            !read_entry(row, &page->entries.items[page->entries.count - 1], err))
            return false;
    }
    return false;
}

static bool find_newest(struct catalog *catalog, const struct entry_filter *filter,
                        struct entry *entry_out, struct error *err)
{
    CLEANUP(release) struct sql_connection *reader = take(catalog, READER);
    CLEANUP(sql_free_text) char *condition = sql_filter_condition(reader->db, filter, err);
    CLEANUP(entry_page_deinit) struct entry_page page = {0};
    if (!condition || !select_page(reader->db, condition, 0, 1, &page, err))
        return false;
    if (!page.entries.count)
        return error_no_match(err, filter);
    *entry_out = page.entries.items[--page.entries.count];
    return true;
}

static bool list_entries(struct catalog *catalog, const struct entry_filter *filter,
                         uint64_t offset, uint64_t limit, struct entry_page *page_out,
                         struct error *err)
{
    CLEANUP(release) struct sql_connection *scanner = take(catalog, SCANNER);
    sqlite3 *db = scanner->db;
    CLEANUP(sql_free_text) char *condition = sql_filter_condition(db, filter, err);
    if (!condition)
        return false;
    bool done =
        sql_run(db, err, "BEGIN") && select_page(db, condition, offset, limit, page_out, err) &&
        sql_number(db, &page_out->total, err, "SELECT count(*) FROM traces WHERE %s", condition);
    return sql_end(db, done, err);
}

#define TOTAL_BYTES                                                                                \
    "((SELECT total(size_bytes) FROM traces) + (SELECT total(size_bytes) FROM artifacts))"

static bool read_totals(struct catalog *catalog, struct catalog_totals *totals_out,
                        struct error *err)
{
    CLEANUP(release) struct sql_connection *scanner = take(catalog, SCANNER);
    return sql_number(scanner->db, &totals_out->traces, err, "SELECT count(*) FROM traces") &&
           sql_number(scanner->db, &totals_out->size_bytes, err, "SELECT " TOTAL_BYTES);
}

static bool find_expired(struct catalog *catalog, const struct retention *rules,
                         struct content_id *id_out, struct error *err)
{
    long long oldest_ms = rules->max_age_ns ? (long long)calendar_now_ms() -
                                                  (long long)(rules->max_age_ns / NS_PER_MS)
                                            : 0;
    long long max_bytes = rules->max_total_bytes ? (long long)rules->max_total_bytes : INT64_MAX;
    CLEANUP(release) struct sql_connection *scanner = take(catalog, SCANNER);
    CLEANUP(sql_finalize)
    sqlite3_stmt *row = sql_prepare(
        scanner->db, err,
        "SELECT id FROM (SELECT id, uploaded_at_ms, sequence, sequence = (SELECT max(sequence)"
        " FROM traces) AS is_newest FROM traces WHERE NOT pinned UNION ALL"
        " SELECT id, uploaded_at_ms, sequence, sequence = (SELECT max(sequence) FROM artifacts)"
        " FROM artifacts WHERE NOT EXISTS (SELECT 1 FROM traces WHERE mapping_id = artifacts.id))"
        " WHERE uploaded_at_ms < %lld OR " TOTAL_BYTES " > %lld AND NOT is_newest"
        " ORDER BY uploaded_at_ms, sequence LIMIT 1",
        oldest_ms, max_bytes);
    bool found = false;
    if (!row || !sql_step(row, &found, err))
        return false;
    return found ? read_id(row, id_out, err)
                 : error_set(err, ERROR_NOT_FOUND, "not_found", "No trace has expired.");
}

static bool get_secret(struct catalog *catalog, const char *name, struct secret *secret_out,
                       struct error *err)
{
    CLEANUP(release) struct sql_connection *reader = take(catalog, READER);
    CLEANUP(sql_finalize)
    sqlite3_stmt *row =
        sql_prepare(reader->db, err, "SELECT value FROM secrets WHERE name = %Q", name);
    bool found = false;
    if (!row || !sql_step(row, &found, err))
        return false;
    if (!found || strlen(column_text(row, 0)) != SECRET_DIGITS)
        return error_set(err, ERROR_SYSTEM, "catalog_error", "The catalog has no %s.", name);
    memcpy(secret_out->text, column_text(row, 0), sizeof secret_out->text);
    return true;
}

static bool put_secret(struct catalog *catalog, const char *name, const struct secret *secret,
                       bool replace, struct error *err)
{
    CLEANUP(release) struct sql_connection *writer = take(catalog, WRITER);
    return sql_run(writer->db, err, "INSERT OR %s INTO secrets VALUES (%Q, %Q)",
                   replace ? "REPLACE" : "IGNORE", name, secret->text);
}

static void destroy_catalog(struct catalog *interface)
{
    struct sqlite_catalog *catalog = (struct sqlite_catalog *)interface;
    for (size_t role = ROLE_COUNT; role--;)
        sqlite3_close(catalog->connections[role].db);
    free(catalog);
}

struct catalog *sqlite_catalog_create(const char *data_path, struct error *err)
{
    CLEANUP(sql_free_text) char *path = sqlite3_mprintf("%s/catalog.sqlite", data_path);
    struct sqlite_catalog *catalog = path ? malloc(sizeof *catalog) : NULL;
    if (!catalog) {
        error_no_memory(err);
        return NULL;
    }
    *catalog = (struct sqlite_catalog){
        .interface = {.put = put_entry,
                      .get = get_entry,
                      .update = update_entry,
                      .remove = remove_entry,
                      .find_newest = find_newest,
                      .list = list_entries,
                      .totals = read_totals,
                      .find_expired = find_expired,
                      .get_secret = get_secret,
                      .put_secret = put_secret,
                      .destroy = destroy_catalog},
    };
    add_sqlite_artifacts(&catalog->interface);
    for (size_t role = 0; role < ROLE_COUNT; role++) {
        sqlite3 *db = role == WRITER ? sql_open_writer(path, err) : sql_open_reader(path, err);
        if (!db) {
            destroy_catalog(&catalog->interface);
            return NULL;
        }
        catalog->connections[role] = (struct sql_connection){PTHREAD_MUTEX_INITIALIZER, db};
    }
    return &catalog->interface;
}
