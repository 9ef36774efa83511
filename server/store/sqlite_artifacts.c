// The SQLite catalog's mappings and compilation profiles.
#include "server/store/sqlite_catalog.h"

#include "server/store/clock.h"

#define SELECT_ARTIFACTS                                                                           \
    "SELECT id, kind, file_name, summary, size_bytes, uploaded_at_ms FROM artifacts"

enum column { ID, KIND, FILE_NAME, SUMMARY, SIZE_BYTES, UPLOADED_AT_MS };

static bool read_artifact(sqlite3_stmt *row, struct artifact *artifact, struct error *err)
{
    if (!read_id(row, &artifact->id, err))
        return false;
    artifact->size_bytes = (uint64_t)sqlite3_column_int64(row, SIZE_BYTES);
    artifact->uploaded_at_ms = (uint64_t)sqlite3_column_int64(row, UPLOADED_AT_MS);
    artifact->summary = json_loads(column_text(row, SUMMARY), 0, NULL);
    if (!artifact->summary || !parse_artifact_kind(column_text(row, KIND), &artifact->kind))
        return error_set(err, ERROR_SYSTEM, "catalog_error",
                         "The catalog's entry for %s cannot be read.", artifact->id.text);
    return copy_column(row, FILE_NAME, &artifact->file_name) || error_no_memory(err);
}

static bool select_artifact(sqlite3 *db, const struct content_id *id, struct artifact *artifact_out,
                            struct error *err)
{
    CLEANUP(sql_finalize)
    sqlite3_stmt *row = sql_prepare(db, err, SELECT_ARTIFACTS " WHERE id = %Q", id->text);
    bool found = false;
    if (!row || !sql_step(row, &found, err))
        return false;
    return found ? read_artifact(row, artifact_out, err)
                 : error_no_such_artifact(err, "file", id->text);
}

static bool put_artifact(struct catalog *catalog, enum artifact_kind kind,
                         const struct arrival *arrival, const char *file_name,
                         struct artifact *artifact_out, bool *is_new_out, struct error *err)
{
    CLEANUP(free_pointer) char *summary = json_dumps(arrival->summary, JSON_COMPACT);
    if (!summary)
        return error_no_memory(err);
    CLEANUP(release) struct sql_connection *writer = take(catalog, WRITER);
    sqlite3 *db = writer->db;
    uint64_t known = 0;
    bool done = sql_run(db, err, "BEGIN IMMEDIATE") &&
                sql_number(db, &known, err, "SELECT count(*) FROM artifacts WHERE id = %Q",
                           arrival->id.text) &&
                sql_run(db, err,
                        "INSERT INTO artifacts (id, kind, sequence, uploaded_at_ms, size_bytes, "
                        "summary, file_name)"
                        " VALUES (%Q, %Q, (SELECT coalesce(max(sequence), 0) + 1 FROM artifacts), "
                        "%lld, %lld, %Q, %Q)"
                        " ON CONFLICT (id) DO UPDATE SET sequence = excluded.sequence,"
                        " uploaded_at_ms = excluded.uploaded_at_ms, summary = excluded.summary,"
                        " file_name = coalesce(excluded.file_name, file_name)",
                        arrival->id.text, artifact_kind_names[kind], (long long)calendar_now_ms(),
                        (long long)arrival->size_bytes, summary, file_name) &&
                select_artifact(db, &arrival->id, artifact_out, err);
    *is_new_out = !known;
    return sql_end(db, done, err);
}

static bool get_artifact(struct catalog *catalog, const struct content_id *id,
                         struct artifact *artifact_out, struct error *err)
{
    CLEANUP(release) struct sql_connection *reader = take(catalog, READER);
    return select_artifact(reader->db, id, artifact_out, err);
}

static bool select_page(sqlite3 *db, enum artifact_kind kind, uint64_t offset, uint64_t limit,
                        struct artifact_page *page, struct error *err)
{
    CLEANUP(sql_finalize)
    sqlite3_stmt *row = sql_prepare(
        db, err, SELECT_ARTIFACTS " WHERE kind = %Q ORDER BY sequence DESC LIMIT %lld, %lld",
        artifact_kind_names[kind], (long long)offset, limit ? (long long)limit : -1LL);
    for (bool found = false; row && sql_step(row, &found, err);) {
        if (!found)
            return true;
        if (!array_push(&page->artifacts, err, (struct artifact){0}) ||
            !read_artifact(row, &page->artifacts.items[page->artifacts.count - 1], err))
            return false;
    }
    return false;
}

static bool list_artifacts(struct catalog *catalog, enum artifact_kind kind, uint64_t offset,
                           uint64_t limit, struct artifact_page *page_out, struct error *err)
{
    CLEANUP(release) struct sql_connection *reader = take(catalog, READER);
    sqlite3 *db = reader->db;
    bool done =
        sql_run(db, err, "BEGIN") && select_page(db, kind, offset, limit, page_out, err) &&
        sql_number(db, &page_out->total, err, "SELECT count(*) FROM artifacts WHERE kind = %Q",
                   artifact_kind_names[kind]);
    return sql_end(db, done, err);
}

static bool remove_artifact(struct catalog *catalog, const struct content_id *id, struct error *err)
{
    CLEANUP(release) struct sql_connection *writer = take(catalog, WRITER);
    sqlite3 *db = writer->db;
    uint64_t users = 0;
    bool done = sql_run(db, err, "BEGIN IMMEDIATE") &&
                sql_number(db, &users, err, "SELECT count(*) FROM traces WHERE mapping_id = %Q",
                           id->text) &&
                (!users || error_mapping_in_use(err, users)) &&
                sql_run(db, err, "DELETE FROM artifacts WHERE id = %Q", id->text) &&
                (sqlite3_changes(db) || error_no_such_artifact(err, "file", id->text));
    return sql_end(db, done, err);
}

void add_sqlite_artifacts(struct catalog *interface)
{
    interface->put_artifact = put_artifact;
    interface->get_artifact = get_artifact;
    interface->list_artifacts = list_artifacts;
    interface->remove_artifact = remove_artifact;
}
