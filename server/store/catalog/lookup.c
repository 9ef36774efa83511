// Reads stored files from the catalog.
#include "server/store/catalog/tables.h"

#include "server/store/catalog/typed_text.h"

#include <stdio.h>

// Both of its arguments are the dialect's `labels_object`.
#define SELECT_FILES                                                                               \
    "SELECT id, size_bytes, uploaded_at_ms, summary, link_salt, title, file_name, app,"            \
    " coalesce(mapping_id, matched_mapping_id), pinned, recorded_at_ms, is_dated,"                 \
    " (SELECT %s FROM labels WHERE file_id = files.id), summary_version,"                          \
    " (SELECT coalesce(title, file_name, substr(id, 1, 8)) FROM files AS mapping"                  \
    "   WHERE mapping.id = files.matched_mapping_id),"                                             \
    " (SELECT %s FROM mapping_labels WHERE file_id = files.matched_mapping_id AND set_number ="    \
    "   (SELECT set_number FROM mapping_labels AS wanted LEFT JOIN labels AS own"                  \
    "   ON own.file_id = files.id AND own.key = wanted.key AND own.value = wanted.value"           \
    "   WHERE wanted.file_id = files.matched_mapping_id GROUP BY set_number"                       \
    "   HAVING count(own.key) = count(*) ORDER BY count(*) DESC, set_number LIMIT 1)),"            \
    " (SELECT count(*) FROM files AS trace WHERE trace.kind || '' = 'trace'"                       \
    "   AND (trace.mapping_id = files.id OR trace.matched_mapping_id = files.id)),"                \
    " results_id, measure_after_ms, coalesce(other_labels, '[]')"                                  \
    " FROM files"

enum column {
    ID,
    SIZE_BYTES,
    UPLOADED_AT_MS,
    SUMMARY,
    LINK_SALT,
    TITLE,
    FILE_NAME,
    APP,
    MAPPING_ID,
    PINNED,
    RECORDED_AT_MS,
    IS_DATED,
    LABELS,
    SUMMARY_VERSION,
    MATCHED_TITLE,
    MATCHED_LABELS,
    TRACE_COUNT,
    RESULTS_ID,
    MEASURE_AFTER_MS,
    OTHER_LABELS
};

bool table_read_id(const struct rows *rows, size_t row, struct content_id *id_out,
                   struct error *err)
{
    return content_id_parse(span_of(rows_text(rows, row, ID)), id_out) ||
           error_set(err, ERROR_SYSTEM, "catalog_error", "The catalog holds a malformed id.");
}

static bool read_matched_mapping(const struct rows *rows, size_t row, struct stored_file *file,
                                 struct error *err)
{
    const char *title = rows_text(rows, row, MATCHED_TITLE);
    if (!*title)
        return true;
    file->has_mapping_by_labels = true;
    file->matched_mapping =
        json_pack("{s:s, s:s, s:o}", "id", file->mapping.text, "title", title, "labels",
                  json_loads(rows_text(rows, row, MATCHED_LABELS), 0, NULL));
    return file->matched_mapping || error_no_memory(err);
}

static bool read_file(const struct rows *rows, size_t row, const struct file_kind *kind,
                      struct stored_file *file, struct error *err)
{
    if (!table_read_id(rows, row, &file->id, err))
        return false;
    file->kind = kind;
    file->size_bytes = rows_number(rows, row, SIZE_BYTES);
    file->uploaded_at_ms = rows_number(rows, row, UPLOADED_AT_MS);
    file->recorded_at_ms = rows_number(rows, row, RECORDED_AT_MS);
    file->is_dated = rows_number(rows, row, IS_DATED) != 0;
    (void)snprintf(file->link_salt, sizeof file->link_salt, "%s", rows_text(rows, row, LINK_SALT));
    content_id_parse(span_of(rows_text(rows, row, MAPPING_ID)), &file->mapping);
    file->pinned = rows_number(rows, row, PINNED) != 0;
    file->summary = json_loads(rows_text(rows, row, SUMMARY), 0, NULL);
    file->labels = json_loads(rows_text(rows, row, LABELS), 0, NULL);
    if (kind == &mapping_kind)
        file->other_labels = json_loads(rows_text(rows, row, OTHER_LABELS), 0, NULL);
    if (!file->summary || !file->labels || (kind == &mapping_kind && !file->other_labels))
        return error_set(err, ERROR_SYSTEM, "catalog_error",
                         "The catalog's entry for %s %s cannot be read.", kind->noun,
                         file->id.text);
    file->summary_version = rows_number(rows, row, SUMMARY_VERSION);
    file->trace_count = rows_number(rows, row, TRACE_COUNT);
    content_id_parse(span_of(rows_text(rows, row, RESULTS_ID)), &file->results_id);
    file->is_measuring_due = *rows_text(rows, row, MEASURE_AFTER_MS) != '\0';
    // Release 0.1.0 stored titles of spaces alone.
    bool has_title = typed_text_trim(span_of(rows_text(rows, row, TITLE))).length;
    return (!has_title || rows_copy(rows, row, TITLE, &file->title, err)) &&
           read_matched_mapping(rows, row, file, err) &&
           rows_copy(rows, row, FILE_NAME, &file->file_name, err) &&
           rows_copy(rows, row, APP, &file->app, err);
}

bool table_select_file(struct sql *sql, const struct file_kind *kind, const struct content_id *id,
                       struct stored_file *file_out, struct error *err)
{
    CLEANUP(rows_deinit) struct rows rows = {0};
    const char *labels = sql->database->dialect.labels_object;
    if (!sql_query(sql, &rows, err, SELECT_FILES " WHERE id = %Q AND kind = %Q", labels, labels,
                   id->text, kind->name))
        return false;
    if (!rows.count)
        return error_set(err, ERROR_NOT_FOUND, kind->not_found_code,
                         "There is no %s %s. It may have been deleted; check the link, or upload "
                         "the file again.",
                         kind->noun, id->text);
    return read_file(&rows, 0, kind, file_out, err);
}

bool catalog_get(struct database *catalog, const struct file_kind *kind,
                 const struct content_id *id, struct stored_file *file_out, struct error *err)
{
    CLEANUP(sql_release) struct sql *sql = sql_take(catalog, SQL_READER, err);
    return sql && table_select_file(sql, kind, id, file_out, err);
}

static bool select_newest_first(struct sql *sql, const char *condition, uint64_t offset,
                                uint64_t limit, struct rows *rows_out, struct error *err)
{
    const char *labels = sql->database->dialect.labels_object;
    return sql_query(sql, rows_out, err,
                     SELECT_FILES
                     " WHERE %s ORDER BY recorded_at_ms DESC, sequence DESC LIMIT %lld OFFSET %lld",
                     labels, labels, condition, sql_count(limit), sql_count(offset));
}

bool catalog_find_newest(struct database *catalog, const struct file_filter *filter,
                         struct stored_file *trace_out, struct error *err)
{
    CLEANUP(sql_release) struct sql *sql = sql_take(catalog, SQL_READER, err);
    CLEANUP(sql_free_text)
    char *condition = sql ? table_filter_condition(sql, &trace_kind, filter, err) : NULL;
    CLEANUP(rows_deinit) struct rows rows = {0};
    if (!condition || !select_newest_first(sql, condition, 0, 1, &rows, err))
        return false;
    if (!rows.count)
        return error_set(
            err, ERROR_NOT_FOUND, trace_kind.not_found_code, "%s",
            filter->label_count
                ? "No trace has these labels yet. Check them, or upload one that has them."
                : "There are no traces yet. Upload one first.");
    return read_file(&rows, 0, &trace_kind, trace_out, err);
}

bool catalog_list(struct database *catalog, const struct file_kind *kind,
                  const struct file_filter *filter, uint64_t offset, uint64_t limit,
                  struct file_list *list_out, struct error *err)
{
    CLEANUP(sql_release) struct sql *sql = sql_begin(catalog, SQL_SCANNER, err);
    CLEANUP(sql_free_text)
    char *condition = sql ? table_filter_condition(sql, kind, filter, err) : NULL;
    CLEANUP(rows_deinit) struct rows rows = {0};
    if (!condition || !select_newest_first(sql, condition, offset, limit, &rows, err))
        return false;
    for (size_t row = 0; row < rows.count; row++)
        if (!array_push(&list_out->files, err, (struct stored_file){0}) ||
            !read_file(&rows, row, kind, &list_out->files.items[list_out->files.count - 1], err))
            return false;
    return sql_number(sql, &list_out->total, err, "SELECT count(*) FROM files WHERE %s", condition);
}

bool catalog_find_outdated_summary(struct database *catalog, uint64_t below_version,
                                   struct stored_file *trace_out, struct error *err)
{
    CLEANUP(sql_release) struct sql *sql = sql_take(catalog, SQL_READER, err);
    CLEANUP(rows_deinit) struct rows rows = {0};
    const char *labels = catalog->dialect.labels_object;
    if (!sql || !sql_query(sql, &rows, err,
                           SELECT_FILES " WHERE kind = 'trace' AND summary_version < %lld"
                                        " ORDER BY summary_version, sequence DESC LIMIT 1",
                           labels, labels, sql_count(below_version)))
        return false;
    return rows.count ? read_file(&rows, 0, &trace_kind, trace_out, err)
                      : error_set(err, ERROR_NOT_FOUND, "not_found", "No summary is outdated.");
}

bool catalog_has(struct database *catalog, const struct content_id *id, bool *has_out,
                 struct error *err)
{
    CLEANUP(sql_release) struct sql *sql = sql_take(catalog, SQL_READER, err);
    uint64_t count = 0;
    if (!sql || !sql_number(sql, &count, err, "SELECT count(*) FROM files WHERE id = %Q", id->text))
        return false;
    *has_out = count != 0;
    return true;
}

bool table_sum_sizes(struct sql *sql, uint64_t *bytes_out, struct error *err)
{
    return sql_number(sql, bytes_out, err, "SELECT coalesce(sum(size_bytes), 0) FROM files");
}

bool catalog_totals(struct database *catalog, struct catalog_totals *totals_out, struct error *err)
{
    CLEANUP(sql_release) struct sql *sql = sql_take(catalog, SQL_SCANNER, err);
    return sql &&
           sql_number(sql, &totals_out->traces, err, "SELECT count(*) FROM files WHERE kind = %Q",
                      trace_kind.name) &&
           table_sum_sizes(sql, &totals_out->size_bytes, err);
}
