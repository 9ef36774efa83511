// A mapping's sets of labels. Several releases can have the very same mapping, so each upload's
// labels are a set of their own: the first is the file's `labels`, and the rest its `other_labels`.
//
// The table `mapping_labels` repeats all sets, for matching and for filters. The first has number
// 0.
#include "server/store/catalog/tables.h"

enum { MAX_OTHER_LABEL_SETS = 200 };

bool table_add_label_set(struct sql *sql, const struct content_id *mapping, json_t *fields,
                         struct error *err)
{
    json_t *sent = json_object_get(fields, "labels");
    CLEANUP(stored_file_deinit) struct stored_file stored = {0};
    if (!json_object_size(sent))
        return true;
    if (!table_select_file(sql, &mapping_kind, mapping, &stored, err))
        return false;
    bool is_known = json_equal(stored.labels, sent);
    for (size_t i = 0; i < json_array_size(stored.other_labels); i++)
        is_known |= json_equal(json_array_get(stored.other_labels, i), sent);
    if (!is_known && !json_object_size(stored.labels))
        return true;
    if (!is_known && (json_array_append(stored.other_labels, sent) != 0 ||
                      json_object_set(fields, "other_labels", stored.other_labels) != 0))
        return error_no_memory(err);
    json_object_del(fields, "labels");
    return true;
}

// At least one set must have a label.
static bool insert_other_sets(struct sql *sql, const char *id, json_t *sets, struct error *err)
{
    sqlite3_str *out = sqlite3_str_new(NULL);
    for (size_t i = 0; i < json_array_size(sets); i++) {
        const char *key;
        json_t *value;
        json_object_foreach (json_array_get(sets, i), key, value)
            sqlite3_str_appendf(out, "%s(%Q, %lld, %Q, %Q)", sqlite3_str_length(out) ? ", " : "",
                                id, sql_count(i + 1), key, json_string_value(value));
    }
    CLEANUP(sql_free_text) char *rows = sqlite3_str_finish(out);
    return rows ? sql_run(sql, err, "INSERT INTO mapping_labels VALUES %s", rows)
                : error_no_memory(err);
}

static bool set_other_labels(struct sql *sql, const char *id, json_t *sets, uint64_t max_labels,
                             struct error *err)
{
    if (json_array_size(sets) > MAX_OTHER_LABEL_SETS)
        return error_set(err, ERROR_TOO_LARGE, "too_many_labels",
                         "A mapping can have %d sets of labels besides its first. Remove some from "
                         "'other_labels' of the mapping %s, or upload it with only the labels that "
                         "its traces need.",
                         MAX_OTHER_LABEL_SETS, id);
    for (size_t i = 0; i < json_array_size(sets); i++)
        if (!stored_file_check_label_count(json_object_size(json_array_get(sets, i)), max_labels,
                                           err))
            return false;
    CLEANUP(free_pointer) char *text = json_dumps(sets, JSON_COMPACT | JSON_SORT_KEYS);
    if (!text)
        return error_no_memory(err);
    return sql_run(sql, err,
                   "UPDATE files SET other_labels = nullif(%Q, '[]') WHERE id = %Q;"
                   "DELETE FROM mapping_labels WHERE file_id = %Q AND set_number > 0",
                   text, id, id) &&
           (!json_array_size(sets) || insert_other_sets(sql, id, sets, err));
}

bool table_set_label_sets(struct sql *sql, const struct content_id *mapping,
                          const struct file_changes *changes, struct error *err)
{
    json_t *sets = json_object_get(changes->fields, "other_labels");
    return (!sets || set_other_labels(sql, mapping->text, sets, changes->max_labels, err)) &&
           sql_run(sql, err,
                   "DELETE FROM mapping_labels WHERE file_id = %Q AND set_number = 0;"
                   "INSERT INTO mapping_labels SELECT file_id, 0, key, value FROM labels"
                   " WHERE file_id = %Q",
                   mapping->text, mapping->text);
}
