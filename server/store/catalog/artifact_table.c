// The catalog's mappings and compilation profiles.
#include "server/store/catalog/tables.h"

#include "parser/base/units.h"
#include "server/store/blobs/blob_ledger.h"

// Takes the name of the kind.
#define SELECT_ARTIFACTS                                                                           \
    "SELECT id, file_name, summary, size_bytes, uploaded_at_ms FROM artifacts WHERE kind = %Q"

enum column { ID, FILE_NAME, SUMMARY, SIZE_BYTES, UPLOADED_AT_MS };

static bool read_artifact(const struct rows *rows, size_t row, struct artifact *artifact,
                          struct error *err)
{
    if (!read_id(rows, row, &artifact->id, err))
        return false;
    artifact->size_bytes = rows_number(rows, row, SIZE_BYTES);
    artifact->uploaded_at_ms = rows_number(rows, row, UPLOADED_AT_MS);
    artifact->summary = json_loads(rows_text(rows, row, SUMMARY), 0, NULL);
    if (!artifact->summary)
        return error_set(err, ERROR_SYSTEM, "catalog_error",
                         "The catalog's entry for %s cannot be read.", artifact->id.text);
    return rows_copy(rows, row, FILE_NAME, &artifact->file_name, err);
}

static bool select_artifact(struct sql *sql, enum artifact_kind kind, const struct content_id *id,
                            struct artifact *artifact_out, struct error *err)
{
    CLEANUP(rows_deinit) struct rows rows = {0};
    if (!sql_query(sql, &rows, err, SELECT_ARTIFACTS " AND id = %Q", artifact_kind_names[kind],
                   id->text))
        return false;
    artifact_out->kind = kind;
    return rows.count ? read_artifact(&rows, 0, artifact_out, err)
                      : error_no_such_artifact(err, kind, id->text);
}

bool catalog_put_artifact(struct catalog *catalog, enum artifact_kind kind,
                          const struct arrival *arrival, const char *file_name,
                          struct artifact *artifact_out, bool *is_new_out, struct error *err)
{
    CLEANUP(free_pointer) char *summary = json_dumps(arrival->summary, JSON_COMPACT);
    if (!summary)
        return error_no_memory(err);
    CLEANUP(sql_release) struct sql *sql = sql_begin(catalog->database, SQL_WRITER, err);
    uint64_t known = 0;
    if (!sql || !sql_number(sql, &known, err, "SELECT count(*) FROM artifacts WHERE id = %Q",
                            arrival->id.text))
        return false;
    *is_new_out = !known;
    return ledger_adopt(sql, &arrival->id, &arrival->blob, err) &&
           sql_run(sql, err,
                   "INSERT INTO artifacts (id, kind, sequence, uploaded_at_ms, size_bytes, summary,"
                   " file_name) VALUES (%Q, %Q,"
                   " (SELECT coalesce(max(sequence), 0) + 1 FROM artifacts), %lld, %lld, %Q, %Q)"
                   " ON CONFLICT (id) DO UPDATE SET sequence = excluded.sequence,"
                   " uploaded_at_ms = excluded.uploaded_at_ms, summary = excluded.summary,"
                   " file_name = coalesce(excluded.file_name, artifacts.file_name)",
                   arrival->id.text, artifact_kind_names[kind], arrival_time_ms(arrival),
                   (long long)arrival->size_bytes, summary, file_name) &&
           select_artifact(sql, kind, &arrival->id, artifact_out, err) && sql_commit(sql, err);
}

bool catalog_get_artifact(struct catalog *catalog, enum artifact_kind kind,
                          const struct content_id *id, struct artifact *artifact_out,
                          struct error *err)
{
    CLEANUP(sql_release) struct sql *sql = sql_take(catalog->database, SQL_READER, err);
    return sql && select_artifact(sql, kind, id, artifact_out, err);
}

bool catalog_list_artifacts(struct catalog *catalog, enum artifact_kind kind, uint64_t offset,
                            uint64_t limit, struct artifact_page *page_out, struct error *err)
{
    CLEANUP(sql_release) struct sql *sql = sql_begin(catalog->database, SQL_READER, err);
    CLEANUP(rows_deinit) struct rows rows = {0};
    if (!sql || !sql_query(sql, &rows, err,
                           SELECT_ARTIFACTS " ORDER BY sequence DESC LIMIT %lld OFFSET %lld",
                           artifact_kind_names[kind], sql_count(limit), sql_count(offset)))
        return false;
    for (size_t row = 0; row < rows.count; row++)
        if (!array_push(&page_out->artifacts, err, (struct artifact){.kind = kind}) ||
            !read_artifact(&rows, row, &page_out->artifacts.items[page_out->artifacts.count - 1],
                           err))
            return false;
    return sql_number(sql, &page_out->total, err, "SELECT count(*) FROM artifacts WHERE kind = %Q",
                      artifact_kind_names[kind]);
}

static bool check_unused(struct sql *sql, const struct content_id *id, struct error *err)
{
    uint64_t traces = 0;
    uint64_t profiles = 0;
    if (!sql_number(sql, &traces, err, "SELECT count(*) FROM traces WHERE mapping_id = %Q",
                    id->text) ||
        !sql_number(sql, &profiles, err,
                    "SELECT count(*) FROM (" MAPPINGS_OF_PROFILES ") AS used WHERE id = %Q",
                    sql->database->dialect.summary_mapping, id->text))
        return false;
    if (traces)
        return error_set(
            err, ERROR_CONFLICT, "mapping_in_use",
            "The mapping is in use by %s trace%s. Delete %s, or set %s mapping to null, first.",
            format_count(traces).text, traces == 1 ? "" : "s", traces == 1 ? "that" : "those",
            traces == 1 ? "its" : "their");
    return !profiles ||
           error_set(err, ERROR_CONFLICT, "mapping_in_use",
                     "The mapping is in use by %s compilation profile%s. Delete %s first.",
                     format_count(profiles).text, profiles == 1 ? "" : "s",
                     profiles == 1 ? "that" : "those");
}

bool catalog_remove_artifact(struct catalog *catalog, enum artifact_kind kind,
                             const struct content_id *id, struct error *err)
{
    CLEANUP(sql_release) struct sql *sql = sql_begin(catalog->database, SQL_WRITER, err);
    CLEANUP(artifact_deinit) struct artifact artifact = {0};
    bool was_there = false;
    return sql && select_artifact(sql, kind, id, &artifact, err) && check_unused(sql, id, err) &&
           delete_row(sql, "artifacts", id, &was_there, err) && sql_commit(sql, err);
}
