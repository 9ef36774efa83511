// The catalog's traces and their labels.
#include "server/store/catalog/tables.h"

#include "server/store/blobs/blob_ledger.h"

// Takes the dialect's `labels_object`.
#define SELECT_ENTRIES                                                                             \
    "SELECT id, title, file_name, app, summary, pinned, size_bytes, uploaded_at_ms, mapping_id,"   \
    " (SELECT %s FROM labels WHERE trace_id = traces.id) FROM traces"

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

static bool error_no_such_trace(struct error *err, const char *id)
{
    return error_set(err, ERROR_NOT_FOUND, "trace_not_found",
                     "There is no trace %s. It may have been deleted; check the link, or upload "
                     "the file again.",
                     id);
}

static bool read_entry(const struct rows *rows, size_t row, struct entry *entry, struct error *err)
{
    if (!read_id(rows, row, &entry->id, err))
        return false;
    content_id_parse(span_of(rows_text(rows, row, MAPPING_ID)), &entry->mapping);
    entry->pinned = rows_number(rows, row, PINNED) != 0;
    entry->size_bytes = rows_number(rows, row, SIZE_BYTES);
    entry->uploaded_at_ms = rows_number(rows, row, UPLOADED_AT_MS);
    entry->summary = json_loads(rows_text(rows, row, SUMMARY), 0, NULL);
    entry->labels = json_loads(rows_text(rows, row, LABELS), 0, NULL);
    if (!entry->summary || !entry->labels)
        return error_set(err, ERROR_SYSTEM, "catalog_error",
                         "The catalog's entry for trace %s cannot be read.", entry->id.text);
    return rows_copy(rows, row, TITLE, &entry->title, err) &&
           rows_copy(rows, row, FILE_NAME, &entry->file_name, err) &&
           rows_copy(rows, row, APP, &entry->app, err);
}

static bool select_entry(struct sql *sql, const struct content_id *id, struct entry *entry_out,
                         struct error *err)
{
    CLEANUP(rows_deinit) struct rows rows = {0};
    if (!sql_query(sql, &rows, err, SELECT_ENTRIES " WHERE id = %Q",
                   sql->database->dialect.labels_object, id->text))
        return false;
    return rows.count ? read_entry(&rows, 0, entry_out, err) : error_no_such_trace(err, id->text);
}

static bool set_label(struct sql *sql, const char *id, const char *key, const char *value,
                      struct error *err)
{
    if (!value)
        return sql_run(sql, err, "DELETE FROM labels WHERE trace_id = %Q AND key = %Q", id, key);
    return sql_run(sql, err,
                   "INSERT INTO labels VALUES (%Q, %Q, %Q)"
                   " ON CONFLICT (trace_id, key) DO UPDATE SET value = excluded.value",
                   id, key, value);
}

static bool merge_labels(struct sql *sql, const char *id, const struct entry_changes *changes,
                         struct error *err)
{
    bool adds = false;
    for (void *at = json_object_iter(changes->labels); at;
         at = json_object_iter_next(changes->labels, at)) {
        const char *value = json_string_value(json_object_iter_value(at));
        adds |= value != NULL;
        if (!set_label(sql, id, json_object_iter_key(at), value, err))
            return false;
    }
    uint64_t count = 0;
    if (adds &&
        !sql_number(sql, &count, err, "SELECT count(*) FROM labels WHERE trace_id = %Q", id))
        return false;
    return check_label_count(count, changes->max_labels, err);
}

static bool check_mapping(struct sql *sql, const char *id, struct error *err)
{
    uint64_t count = 0;
    return !id || !*id ||
           (sql_number(sql, &count, err,
                       "SELECT count(*) FROM artifacts WHERE id = %Q AND kind = 'mapping'", id) &&
            (count || error_no_such_artifact(err, ARTIFACT_MAPPING, id)));
}

static bool apply_changes(struct sql *sql, const struct content_id *id,
                          const struct entry_changes *changes, struct error *err)
{
    static const char *const pinned[] = {[PIN_KEEP] = "pinned", [PIN_SET] = "1", [PIN_CLEAR] = "0"};
    CLEANUP(free_pointer)
    char *summary = changes->summary ? json_dumps(changes->summary, JSON_COMPACT) : NULL;
    CLEANUP(rows_deinit) struct rows rows = {0};
    if (!check_mapping(sql, changes->mapping, err) ||
        !sql_query(sql, &rows, err,
                   "UPDATE traces SET title = nullif(coalesce(%Q, title), ''),"
                   " file_name = nullif(coalesce(%Q, file_name), ''),"
                   " app = nullif(coalesce(%Q, app), ''),"
                   " mapping_id = nullif(coalesce(%Q, mapping_id), ''),"
                   " summary = coalesce(%Q, summary), pinned = %s WHERE id = %Q",
                   changes->title, changes->file_name, changes->app, changes->mapping, summary,
                   pinned[changes->pin], id->text))
        return false;
    return rows.changed ? merge_labels(sql, id->text, changes, err)
                        : error_no_such_trace(err, id->text);
}

static bool insert_as_newest(struct sql *sql, const struct arrival *arrival, bool *is_new_out,
                             struct error *err)
{
    CLEANUP(free_pointer) char *summary = json_dumps(arrival->summary, JSON_COMPACT);
    if (!summary)
        return error_no_memory(err);
    uint64_t known = 0;
    if (!sql_number(sql, &known, err, "SELECT count(*) FROM traces WHERE id = %Q",
                    arrival->id.text))
        return false;
    *is_new_out = !known;
    return sql_run(sql, err,
                   "INSERT INTO traces (id, sequence, uploaded_at_ms, size_bytes, summary)"
                   " VALUES (%Q, (SELECT coalesce(max(sequence), 0) + 1 FROM traces), %lld, %lld,"
                   " %Q) ON CONFLICT (id) DO UPDATE SET sequence = excluded.sequence,"
                   " uploaded_at_ms = excluded.uploaded_at_ms, summary = excluded.summary",
                   arrival->id.text, arrival_time_ms(arrival), (long long)arrival->size_bytes,
                   summary);
}

bool catalog_put(struct catalog *catalog, const struct arrival *arrival,
                 const struct entry_changes *changes, struct entry *entry_out, bool *is_new_out,
                 struct error *err)
{
    CLEANUP(sql_release) struct sql *sql = sql_begin(catalog->database, SQL_WRITER, err);
    return sql && ledger_adopt(sql, &arrival->id, &arrival->blob, err) &&
           insert_as_newest(sql, arrival, is_new_out, err) &&
           apply_changes(sql, &arrival->id, changes, err) &&
           select_entry(sql, &arrival->id, entry_out, err) && sql_commit(sql, err);
}

bool catalog_get(struct catalog *catalog, const struct content_id *id, struct entry *entry_out,
                 struct error *err)
{
    CLEANUP(sql_release) struct sql *sql = sql_take(catalog->database, SQL_READER, err);
    return sql && select_entry(sql, id, entry_out, err);
}

bool catalog_update(struct catalog *catalog, const struct content_id *id,
                    const struct entry_changes *changes, struct entry *entry_out, struct error *err)
{
    CLEANUP(sql_release) struct sql *sql = sql_begin(catalog->database, SQL_WRITER, err);
    return sql && apply_changes(sql, id, changes, err) && select_entry(sql, id, entry_out, err) &&
           sql_commit(sql, err);
}

bool catalog_remove(struct catalog *catalog, const struct content_id *id, struct error *err)
{
    CLEANUP(sql_release) struct sql *sql = sql_begin(catalog->database, SQL_WRITER, err);
    bool was_there = false;
    return sql && delete_row(sql, "traces", id, &was_there, err) &&
           (was_there || error_no_such_trace(err, id->text)) && sql_commit(sql, err);
}

static bool select_page(struct sql *sql, const char *condition, uint64_t offset, uint64_t limit,
                        struct entry_page *page, struct error *err)
{
    CLEANUP(rows_deinit) struct rows rows = {0};
    if (!sql_query(sql, &rows, err,
                   SELECT_ENTRIES " WHERE %s ORDER BY sequence DESC LIMIT %lld OFFSET %lld",
                   sql->database->dialect.labels_object, condition, sql_count(limit),
                   sql_count(offset)))
        return false;
    for (size_t row = 0; row < rows.count; row++)
        if (!array_push(&page->entries, err, (struct entry){0}) ||
            !read_entry(&rows, row, &page->entries.items[page->entries.count - 1], err))
            return false;
    return true;
}

bool catalog_find_newest(struct catalog *catalog, const struct entry_filter *filter,
                         struct entry *entry_out, struct error *err)
{
    CLEANUP(sql_release) struct sql *sql = sql_take(catalog->database, SQL_READER, err);
    CLEANUP(sql_free_text) char *condition = sql ? filter_condition(sql, filter, err) : NULL;
    CLEANUP(entry_page_deinit) struct entry_page page = {0};
    if (!condition || !select_page(sql, condition, 0, 1, &page, err))
        return false;
    if (!page.entries.count)
        return error_set(err, ERROR_NOT_FOUND, "trace_not_found", "%s",
                         filter->label_count
                             ? "No trace has these labels yet. Upload one with -F label=KEY=VALUE."
                             : "There are no traces yet. Upload one first.");
    *entry_out = page.entries.items[--page.entries.count];
    return true;
}

bool catalog_list(struct catalog *catalog, const struct entry_filter *filter, uint64_t offset,
                  uint64_t limit, struct entry_page *page_out, struct error *err)
{
    CLEANUP(sql_release) struct sql *sql = sql_begin(catalog->database, SQL_SCANNER, err);
    CLEANUP(sql_free_text) char *condition = sql ? filter_condition(sql, filter, err) : NULL;
    return condition && select_page(sql, condition, offset, limit, page_out, err) &&
           sql_number(sql, &page_out->total, err, "SELECT count(*) FROM traces WHERE %s",
                      condition);
}
