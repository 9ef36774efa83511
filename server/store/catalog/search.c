// The text in which a search looks, and the labels that a search suggests.
//
// The two databases fold case differently, and SQLite only that of ASCII. So each file's text is
// folded here, and kept in the column `search_text`.
#include "server/store/catalog/tables.h"

#include "server/store/catalog/typed_text.h"

enum { FILES_PER_TRANSACTION = 500 };

// A key such as `session` has another value on each trace, so only its newest are suggested.
enum { SUGGESTED_VALUES_PER_KEY = 1000 };

static void append_labels(sqlite3_str *out, json_t *labels)
{
    const char *key;
    json_t *value;
    json_object_foreach (labels, key, value)
        sqlite3_str_appendf(out, " %s=%s", key, json_string_value(value));
}

bool table_set_search_text(struct sql *sql, const struct stored_file *file, struct error *err)
{
    sqlite3_str *out = sqlite3_str_new(NULL);
    // SQLite's %s takes NULL for an empty text.
    sqlite3_str_appendf(out, "%s %s %s", file->title, file->file_name, file->app);
    if (file->kind == &results_kind)
        sqlite3_str_appendf(out, " %s",
                            json_string_value(json_object_get(file->summary, "device")));
    const json_t *packages = file->app ? NULL : json_object_get(file->summary, "app_packages");
    for (size_t i = 0; i < json_array_size(packages); i++)
        sqlite3_str_appendf(out, " %s", json_string_value(json_array_get(packages, i)));
    append_labels(out, file->labels);
    for (size_t i = 0; i < json_array_size(file->other_labels); i++)
        append_labels(out, json_array_get(file->other_labels, i));
    CLEANUP(sql_free_text) char *text = sqlite3_str_finish(out);
    if (!text)
        return error_no_memory(err);
    CLEANUP(free_pointer) char *folded = typed_text_fold(text, err);
    return folded && sql_run(sql, err, "UPDATE files SET search_text = %Q WHERE id = %Q", folded,
                             file->id.text);
}

static bool fill_some(struct database *catalog, const struct file_kind *kind,
                      const struct rows *ids, size_t first, struct error *err)
{
    CLEANUP(sql_release) struct sql *sql = sql_begin(catalog, SQL_WRITER, err);
    for (size_t row = first; sql && row < ids->count && row < first + FILES_PER_TRANSACTION;
         row++) {
        struct content_id id;
        CLEANUP(stored_file_deinit) struct stored_file file = {0};
        // An entry that cannot be read must not keep the server from starting.
        if (table_read_id(ids, row, &id, err) && table_select_file(sql, kind, &id, &file, err) &&
            !table_set_search_text(sql, &file, err))
            return false;
    }
    return sql && sql_commit(sql, err);
}

static bool find_unfilled(struct database *catalog, const struct file_kind *kind,
                          struct rows *ids_out, struct error *err)
{
    CLEANUP(sql_release) struct sql *sql = sql_take(catalog, SQL_SCANNER, err);
    return sql &&
           sql_query(sql, ids_out, err,
                     "SELECT id FROM files WHERE search_text IS NULL AND kind = %Q", kind->name);
}

bool catalog_fill_search_texts(struct database *catalog, struct error *err)
{
    for (const struct file_kind *const *kind = file_kinds; *kind; kind++) {
        CLEANUP(rows_deinit) struct rows ids = {0};
        if (!find_unfilled(catalog, *kind, &ids, err))
            return false;
        for (size_t first = 0; first < ids.count; first += FILES_PER_TRANSACTION)
            if (!fill_some(catalog, *kind, &ids, first, err))
                return false;
    }
    return true;
}

static bool select_labels(struct database *catalog, const struct file_filter *filter,
                          struct rows *rows_out, struct error *err)
{
    CLEANUP(sql_release) struct sql *sql = sql_take(catalog, SQL_SCANNER, err);
    CLEANUP(sql_free_text)
    char *condition = sql ? table_filter_condition(sql, &trace_kind, filter, err) : NULL;
    return condition &&
           sql_query(sql, rows_out, err,
                     "SELECT key || '=' || value FROM (SELECT key, value, max(sequence) AS newest,"
                     " row_number() OVER (PARTITION BY key ORDER BY max(sequence) DESC) AS place"
                     " FROM (SELECT id, sequence FROM files WHERE %s) AS matching"
                     " JOIN labels ON file_id = id GROUP BY key, value) AS used"
                     " WHERE place <= %d ORDER BY newest DESC, key",
                     condition, SUGGESTED_VALUES_PER_KEY);
}

bool catalog_suggest_labels(struct database *catalog, const struct file_filter *filter,
                            json_t *labels, struct error *err)
{
    CLEANUP(rows_deinit) struct rows rows = {0};
    CLEANUP(free_pointer) char *words = typed_text_fold(filter->words ? filter->words : "", err);
    if (!words || !select_labels(catalog, filter, &rows, err))
        return false;
    for (size_t row = 0; row < rows.count; row++) {
        const char *label = rows_text(&rows, row, 0);
        CLEANUP(free_pointer) char *folded = typed_text_fold(label, err);
        if (!folded)
            return false;
        if (typed_text_has_words(folded, words) &&
            json_array_append_new(labels, json_string(label)) != 0)
            return error_no_memory(err);
    }
    return true;
}
