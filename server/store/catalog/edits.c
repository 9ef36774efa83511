// Adds, changes and removes stored files in the catalog.
#include "server/store/catalog/tables.h"

#include "parser/base/numbers.h"
#include "parser/index/format.h"
#include "server/store/blobs/blob_ledger.h"

// What happens to a field or a label that already has a value.
enum on_existing { KEEP_EXISTING, REPLACE_EXISTING };

static bool set_label(struct sql *sql, const char *id, const char *key, const char *value,
                      enum on_existing mode, struct error *err)
{
    if (!value)
        return sql_run(sql, err, "DELETE FROM labels WHERE file_id = %Q AND key = %Q", id, key);
    return sql_run(
        sql, err, "INSERT INTO labels VALUES (%Q, %Q, %Q) ON CONFLICT (file_id, key) DO %s", id,
        key, value, mode == KEEP_EXISTING ? "NOTHING" : "UPDATE SET value = excluded.value");
}

static bool set_labels(struct sql *sql, const char *id, const struct file_changes *changes,
                       enum on_existing mode, struct error *err)
{
    bool adds_label = false;
    const char *key;
    json_t *value;
    json_object_foreach (json_object_get(changes->fields, "labels"), key, value) {
        adds_label |= json_is_string(value);
        if (!set_label(sql, id, key, json_string_value(value), mode, err))
            return false;
    }
    uint64_t count = 0;
    if (adds_label &&
        !sql_number(sql, &count, err, "SELECT count(*) FROM labels WHERE file_id = %Q", id))
        return false;
    return stored_file_check_label_count(count, changes->max_labels, err);
}

// Does nothing if `value` is NULL.
static bool set_text(struct sql *sql, const char *id, const char *column, const json_t *value,
                     enum on_existing mode, struct error *err)
{
    return !value ||
           sql_run(sql, err, "UPDATE files SET %s = coalesce(%s, nullif(%Q, '')) WHERE id = %Q",
                   column, mode == KEEP_EXISTING ? column : "NULL", json_string_value(value), id);
}

// Does nothing if `value` is NULL. A null goes back to the time of the upload.
static bool set_date(struct sql *sql, const char *id, const json_t *value, enum on_existing mode,
                     struct error *err)
{
    uint64_t ms = 0;
    if (!json_string_length(value))
        return !value ||
               sql_run(
                   sql, err,
                   "UPDATE files SET recorded_at_ms = uploaded_at_ms, is_dated = 0 WHERE id = %Q",
                   id);
    return parse_timestamp("recorded_at", json_string_value(value), &ms, err) &&
           sql_run(sql, err, "UPDATE files SET recorded_at_ms = %lld, is_dated = 1 WHERE id = %Q%s",
                   sql_count(ms), id, mode == KEEP_EXISTING ? " AND is_dated = 0" : "");
}

static bool check_mapping_exists(struct sql *sql, const char *text, struct error *err)
{
    struct content_id id;
    CLEANUP(stored_file_deinit) struct stored_file mapping = {0};
    return !text || !content_id_parse(span_of(text), &id) ||
           table_select_file(sql, &mapping_kind, &id, &mapping, err);
}

// Does nothing if `mapping` is NULL.
static bool set_mapping(struct sql *sql, const char *id, const json_t *mapping,
                        enum on_existing mode, struct error *err)
{
    const char *text = json_string_value(mapping);
    return !mapping || (check_mapping_exists(sql, text, err) &&
                        sql_run(sql, err,
                                "UPDATE files SET mapping_id = nullif(%Q, ''), summary_version = %d"
                                " WHERE id = %Q AND coalesce(mapping_id, '') <> coalesce(%Q, '')%s",
                                text, SUMMARY_OF_OTHER_MAPPING, id, text,
                                mode == KEEP_EXISTING ? " AND mapping_id IS NULL" : ""));
}

static bool set_fields(struct sql *sql, const char *id, const struct file_changes *changes,
                       enum on_existing mode, struct error *err)
{
    const json_t *fields = changes->fields;
    const json_t *pinned = json_object_get(fields, "pinned");
    return set_mapping(sql, id, json_object_get(fields, "mapping"), mode, err) &&
           set_text(sql, id, "title", json_object_get(fields, "title"), mode, err) &&
           set_text(sql, id, "file_name", json_object_get(fields, "file_name"), mode, err) &&
           set_text(sql, id, "app", json_object_get(fields, "app"), mode, err) &&
           set_date(sql, id, json_object_get(fields, "recorded_at"), mode, err) &&
           (!pinned || sql_run(sql, err, "UPDATE files SET pinned = %d WHERE id = %Q",
                               json_is_true(pinned), id)) &&
           set_labels(sql, id, changes, mode, err);
}

// A clock that is behind another replica's, or was set back, must not upset the order of uploads.
static bool choose_date(struct sql *sql, const struct stored_file *file, uint64_t *ms_out,
                        struct error *err)
{
    uint64_t previous_ms = 0;
    if (!file->is_dated &&
        !sql_number(sql, &previous_ms, err,
                    "SELECT recorded_at_ms FROM files WHERE kind = %Q AND is_dated = 0"
                    " ORDER BY recorded_at_ms DESC LIMIT 1",
                    file->kind->name))
        return false;
    *ms_out = max_u64(file->recorded_at_ms, previous_ms);
    return true;
}

// A mapping with labels that comes again without them, as it does beside a trace, keeps its place.
// As the newest it would take other mappings' traces.
static bool keeps_place(const struct stored_file *file, const struct file_changes *changes,
                        uint64_t stored_labels)
{
    return file->kind == &mapping_kind && stored_labels &&
           !json_object_size(json_object_get(changes->fields, "labels"));
}

static bool insert_as_newest(struct sql *sql, const struct stored_file *file,
                             const struct file_changes *changes, bool *is_new_out,
                             struct error *err)
{
    CLEANUP(free_pointer) char *summary = json_dumps(file->summary, JSON_COMPACT);
    CLEANUP(rows_deinit) struct rows known = {0};
    if (!summary)
        return error_no_memory(err);
    if (!sql_query(
            sql, &known, err,
            "SELECT kind, (SELECT count(*) FROM mapping_labels WHERE file_id = id) FROM files"
            " WHERE id = %Q",
            file->id.text))
        return false;
    if (known.count && strcmp(rows_text(&known, 0, 0), file->kind->name) != 0)
        return error_set(err, ERROR_CONFLICT, "stored_as_other_kind",
                         "These bytes are already stored as the %s %s. Delete that first.",
                         rows_text(&known, 0, 0), file->id.text);
    *is_new_out = !known.count;
    if (keeps_place(file, changes, rows_number(&known, 0, 1)))
        return sql_run(sql, err, "UPDATE files SET uploaded_at_ms = %lld WHERE id = %Q",
                       sql_count(file->uploaded_at_ms), file->id.text);
    uint64_t recorded_at_ms = 0;
    return choose_date(sql, file, &recorded_at_ms, err) &&
           sql_run(sql, err,
                   "INSERT INTO files (id, kind, sequence, uploaded_at_ms, size_bytes, summary,"
                   " link_salt, recorded_at_ms, is_dated, summary_version) VALUES (%Q, %Q,"
                   " (SELECT coalesce(max(sequence), 0) + 1 FROM files WHERE kind = %Q),"
                   " %lld, %lld, %Q, %Q, %lld, %d, %lld) ON CONFLICT (id) DO UPDATE"
                   " SET sequence = excluded.sequence, uploaded_at_ms = excluded.uploaded_at_ms,"
                   " recorded_at_ms = CASE files.is_dated WHEN 0 THEN excluded.recorded_at_ms"
                   " ELSE files.recorded_at_ms END",
                   file->id.text, file->kind->name, file->kind->name,
                   (long long)file->uploaded_at_ms, (long long)file->size_bytes, summary,
                   file->link_salt, sql_count(recorded_at_ms), file->is_dated,
                   sql_count(file->summary_version));
}

// Sets the fields, and updates what follows from them.
static bool change_file(struct sql *sql, const struct stored_file *file,
                        const struct file_changes *changes, enum on_existing mode,
                        struct stored_file *after_out, struct error *err)
{
    return set_fields(sql, file->id.text, changes, mode, err) &&
           (file->kind != &mapping_kind || table_set_label_sets(sql, &file->id, changes, err)) &&
           table_match_mappings(sql, file->kind, &file->id, err) &&
           table_select_file(sql, file->kind, &file->id, after_out, err) &&
           table_set_search_text(sql, after_out, err);
}

static bool fill_in_uploaded(struct sql *sql, const struct stored_file *file,
                             const struct stored_file *before, const struct file_changes *changes,
                             struct stored_file *after_out, struct error *err)
{
    json_auto_t *fields = changes->fields ? json_copy(changes->fields) : json_object();
    if (!fields)
        return error_no_memory(err);
    // A branch or a date from another build's upload would move the build that the file is in.
    if (table_is_source_elsewhere(before, json_object_get(fields, "labels"))) {
        json_object_del(fields, "labels");
        json_object_del(fields, "recorded_at");
    }
    const struct file_changes own = {.fields = fields, .max_labels = changes->max_labels};
    return (file->kind != &mapping_kind || table_add_label_set(sql, &file->id, fields, err)) &&
           change_file(sql, file, &own, KEEP_EXISTING, after_out, err);
}

// The traces of a result file get its new labels and its new date, and so stay in its build.
static bool change_tied_traces(struct sql *sql, const struct content_id *results_id,
                               const struct file_changes *changes, enum on_existing mode,
                               struct error *err)
{
    json_auto_t *fields =
        json_pack("{s:o*, s:O*}", "labels", json_copy(json_object_get(changes->fields, "labels")),
                  "recorded_at", json_object_get(changes->fields, "recorded_at"));
    if (!fields)
        return error_no_memory(err);
    json_object_del(json_object_get(fields, "labels"), "benchmark");
    json_object_del(json_object_get(fields, "labels"), "iteration");
    const struct file_changes shared = {.fields = fields, .max_labels = changes->max_labels};
    CLEANUP(rows_deinit) struct rows ids = {0};
    if (!sql_query(sql, &ids, err, "SELECT id FROM files WHERE results_id = %Q", results_id->text))
        return false;
    for (size_t row = 0; row < ids.count; row++) {
        struct content_id id;
        CLEANUP(stored_file_deinit) struct stored_file before = {0};
        CLEANUP(stored_file_deinit) struct stored_file after = {0};
        if (!table_read_id(&ids, row, &id, err) ||
            !table_select_file(sql, &trace_kind, &id, &before, err) ||
            !change_file(sql, &before, &shared, mode, &after, err) ||
            !table_follow_change(sql, &before, &after, NULL, err))
            return false;
    }
    return true;
}

static bool follow_change(struct sql *sql, const struct stored_file *before,
                          const struct stored_file *after, const struct file_changes *changes,
                          enum on_existing mode, struct error *err)
{
    return (after->kind != &results_kind || !stored_file_has_moved(before, after) ||
            change_tied_traces(sql, &after->id, changes, mode, err)) &&
           table_follow_change(sql, before, after, changes->source ? changes->source->upload : NULL,
                               err);
}

static bool tie_to_results(struct sql *sql, const struct stored_file *file, struct error *err)
{
    return !file->results_id.text[0] ||
           sql_run(sql, err, "UPDATE files SET results_id = coalesce(results_id, %Q) WHERE id = %Q",
                   file->results_id.text, file->id.text);
}

// A copy comes with the summary for its mapping, so the trace need not be read again.
static bool keep_copied_summary(struct sql *sql, const struct stored_file *file, struct error *err)
{
    return !file->mapping.text[0] ||
           sql_run(sql, err,
                   "UPDATE files SET summary_version = %lld WHERE id = %Q"
                   " AND coalesce(mapping_id, matched_mapping_id) = %Q",
                   sql_count(file->summary_version), file->id.text, file->mapping.text);
}

// A copy's measurements are copied with the history, unless they are still to be taken.
static bool enter_history(struct sql *sql, const struct stored_file *before,
                          const struct new_file *new_file, const struct file_changes *changes,
                          const struct stored_file *after, struct error *err)
{
    const struct file_source *source = changes->source;
    if (!source)
        return !new_file->file->is_measuring_due ||
               table_set_measuring_due(sql, &after->id, 0, err);
    return follow_change(sql, before, after, changes, KEEP_EXISTING, err) &&
           (!source->results || table_add_result_source(sql, after, source, err));
}

bool catalog_put(struct database *catalog, const struct new_file *new_file,
                 const struct file_changes *changes, struct stored_file *file_out, bool *is_new_out,
                 struct error *err)
{
    const struct stored_file *file = new_file->file;
    CLEANUP(sql_release) struct sql *sql = sql_begin(catalog, SQL_WRITER, err);
    CLEANUP(stored_file_deinit) struct stored_file before = {0};
    return sql && ledger_adopt(sql, &file->id, &new_file->blob, err) &&
           (table_select_file(sql, file->kind, &file->id, &before, err) ||
            err->kind == ERROR_NOT_FOUND) &&
           insert_as_newest(sql, file, changes, is_new_out, err) &&
           tie_to_results(sql, file, err) &&
           (!new_file->hold || table_hold_new_file(sql, new_file->hold, &file->id, err)) &&
           fill_in_uploaded(sql, file, &before, changes, file_out, err) &&
           keep_copied_summary(sql, file, err) &&
           enter_history(sql, &before, new_file, changes, file_out, err) && sql_commit(sql, err);
}

bool catalog_set_summary(struct database *catalog, const struct stored_file *trace,
                         const json_t *summary, struct error *err)
{
    CLEANUP(free_pointer) char *text = json_dumps(summary, JSON_COMPACT);
    if (!text)
        return error_no_memory(err);
    CLEANUP(sql_release) struct sql *sql = sql_begin(catalog, SQL_WRITER, err);
    CLEANUP(rows_deinit) struct rows rows = {0};
    CLEANUP(stored_file_deinit) struct stored_file after = {0};
    return sql &&
           sql_query(sql, &rows, err,
                     "UPDATE files SET summary = %Q, summary_version = %d WHERE id = %Q"
                     " AND coalesce(mapping_id, matched_mapping_id, '') = %Q",
                     text, INDEX_VERSION, trace->id.text, trace->mapping.text) &&
           (!rows.changed || (table_select_file(sql, trace->kind, &trace->id, &after, err) &&
                              table_set_search_text(sql, &after, err) && sql_commit(sql, err)));
}

bool catalog_update(struct database *catalog, const struct file_kind *kind,
                    const struct content_id *id, const struct file_changes *changes,
                    struct stored_file *file_out, struct error *err)
{
    CLEANUP(sql_release) struct sql *sql = sql_begin(catalog, SQL_WRITER, err);
    CLEANUP(stored_file_deinit) struct stored_file before = {0};
    return sql && table_select_file(sql, kind, id, &before, err) &&
           stored_file_check_expected(&before, changes->expected, changes->fields, err) &&
           change_file(sql, &before, changes, REPLACE_EXISTING, file_out, err) &&
           follow_change(sql, &before, file_out, changes, REPLACE_EXISTING, err) &&
           sql_commit(sql, err);
}

static bool check_unused(struct sql *sql, const struct content_id *id, struct error *err)
{
    CLEANUP(rows_deinit) struct rows users = {0};
    if (!sql_query(sql, &users, err,
                   "SELECT count(*), kind FROM files WHERE mapping_id = %Q"
                   " GROUP BY kind ORDER BY kind DESC",
                   id->text))
        return false;
    uint64_t count = rows_number(&users, 0, 0);
    return !count ||
           error_set(err, ERROR_CONFLICT, "mapping_in_use",
                     "The mapping is in use by %s %s%s. Delete %s, or take %s mapping off, first.",
                     format_count(count).text, rows_text(&users, 0, 1), count == 1 ? "" : "s",
                     count == 1 ? "that" : "those", count == 1 ? "its" : "their");
}

bool table_delete_file(struct sql *sql, const struct content_id *id, struct error *err)
{
    return sql_run(sql, err, "DELETE FROM files WHERE id = %Q", id->text) &&
           sql_run(sql, err, "DELETE FROM links WHERE trace_id = %Q", id->text) &&
           ledger_disown(sql, id, err);
}

// The traces that have the mapping by its labels get the next best, or none.
static bool stop_matching(struct sql *sql, const struct content_id *mapping, struct error *err)
{
    return sql_run(sql, err, "DELETE FROM mapping_labels WHERE file_id = %Q", mapping->text) &&
           table_match_mappings(sql, &mapping_kind, mapping, err);
}

bool catalog_remove(struct database *catalog, const struct file_kind *kind,
                    const struct content_id *id, struct error *err)
{
    CLEANUP(sql_release) struct sql *sql = sql_begin(catalog, SQL_WRITER, err);
    CLEANUP(stored_file_deinit) struct stored_file file = {0};
    CLEANUP(history_change_deinit) struct history_change change = {0};
    return sql && table_select_file(sql, kind, id, &file, err) && check_unused(sql, id, err) &&
           history_remove_source(sql, id, &change, err) &&
           (kind != &mapping_kind || stop_matching(sql, id, err)) &&
           table_delete_file(sql, id, err) && sql_commit(sql, err);
}
