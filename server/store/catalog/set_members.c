#include "server/store/catalog/set_members.h"

#include "server/store/catalog/tables.h"

enum { MAX_LABEL_KEYS = 200 };

enum column { ID, MAPPING_ID, RECORDED_AT_MS, APP, LABEL_VALUE };

void member_list_deinit(struct member_list *list)
{
    for (size_t i = 0; i < list->members.count; i++) {
        free(list->members.items[i].app);
        free(list->members.items[i].label_value);
    }
    free(list->members.items);
    json_decref(list->label_keys);
}

static int compare_id_to_member(const void *id, const void *member)
{
    return strcmp(id, ((const struct listed_member *)member)->id.text);
}

static int compare_members(const void *left, const void *right)
{
    return compare_id_to_member(((const struct listed_member *)left)->id.text, right);
}

const struct listed_member *member_list_find(const struct member_list *list, const char *id)
{
    return list->members.count ? bsearch(id, list->members.items, list->members.count,
                                         sizeof *list->members.items, compare_id_to_member)
                               : NULL;
}

// The caller frees the result with sqlite3_free().
static char *member_condition(struct sql *sql, struct member_search search, struct error *err)
{
    if (!search.ids->count)
        return table_filter_condition(sql, &trace_kind, search.filter, err);
    sqlite3_str *out = sqlite3_str_new(NULL);
    // The concatenation keeps SQLite from preferring the index on `kind` to that on `id`.
    sqlite3_str_appendf(out, "kind || '' = %Q AND id IN (", trace_kind.name);
    for (size_t i = 0; i < search.ids->count; i++)
        sqlite3_str_appendf(out, "%s%Q", i ? ", " : "", search.ids->items[i].text);
    sqlite3_str_appendall(out, ")");
    char *condition = sqlite3_str_finish(out);
    if (!condition)
        error_no_memory(err);
    return condition;
}

static bool read_members(struct sql *sql, const char *condition, const char *label_key,
                         struct member_list *list, struct error *err)
{
    CLEANUP(rows_deinit) struct rows rows = {0};
    if (!sql_query(sql, &rows, err,
                   "SELECT id, coalesce(mapping_id, matched_mapping_id), recorded_at_ms, app,"
                   " (SELECT '=' || value FROM labels WHERE file_id = files.id AND key = %Q)"
                   " FROM files WHERE %s",
                   label_key, condition) ||
        !array_reserve(&list->members, rows.count, err))
        return false;
    for (size_t row = 0; row < rows.count; row++) {
        struct listed_member *member = &list->members.items[list->members.count++];
        *member = (struct listed_member){.recorded_at_ms = rows_number(&rows, row, RECORDED_AT_MS)};
        content_id_parse(span_of(rows_text(&rows, row, MAPPING_ID)), &member->mapping);
        if (!table_read_id(&rows, row, &member->id, err) ||
            !rows_copy(&rows, row, APP, &member->app, err))
            return false;
        // The equals sign tells an empty value from none.
        const char *value = rows_text(&rows, row, LABEL_VALUE);
        if (*value && !(member->label_value = strdup(value + 1)))
            return error_no_memory(err);
    }
    if (rows.count)
        qsort(list->members.items, rows.count, sizeof *list->members.items, compare_members);
    return true;
}

static bool read_label_keys(struct sql *sql, const char *condition, struct member_list *list,
                            struct error *err)
{
    CLEANUP(rows_deinit) struct rows rows = {0};
    if (!sql_query(sql, &rows, err,
                   "SELECT key FROM labels WHERE file_id IN (SELECT id FROM files WHERE %s)"
                   " GROUP BY key ORDER BY count(*) DESC, key LIMIT %d",
                   condition, MAX_LABEL_KEYS))
        return false;
    list->label_keys = json_array();
    for (size_t row = 0; row < rows.count; row++)
        if (json_array_append_new(list->label_keys, json_string(rows_text(&rows, row, 0))) != 0)
            return error_no_memory(err);
    return list->label_keys || error_no_memory(err);
}

bool catalog_list_members(struct database *catalog, struct member_search search,
                          struct member_list *list_out, struct error *err)
{
    *list_out = (struct member_list){0};
    CLEANUP(sql_release) struct sql *sql = sql_begin(catalog, SQL_SCANNER, err);
    CLEANUP(sql_free_text) char *condition = sql ? member_condition(sql, search, err) : NULL;
    if (!condition ||
        !sql_number(sql, &list_out->total, err, "SELECT count(*) FROM files WHERE %s", condition))
        return false;
    return list_out->total > search.max_count ||
           (read_members(sql, condition, search.label_key, list_out, err) &&
            (!search.wants_label_keys || read_label_keys(sql, condition, list_out, err)));
}
