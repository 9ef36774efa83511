#include "server/store/sqlite_filter.h"

// A shorter word would match the start of some id by chance.
enum { MIN_ID_DIGITS = 6 };

// A label on at least this many traces is common.
enum { COMMON_LABEL_TRACES = 1000 };

// A rare label is quickest found through its index. For a common one, that would sort all its
// traces, while going from the newest down soon meets enough. SQLite cannot tell the two apart.
static bool add_label(sqlite3_str *sql, sqlite3 *db, const char *label, struct error *err)
{
    int key_length = (int)strcspn(label, "=");
    CLEANUP(sql_free_text)
    char *match = label[key_length] ? sqlite3_mprintf("key = %.*Q AND value = %Q", key_length,
                                                      label, label + key_length + 1)
                                    : sqlite3_mprintf("key = %Q", label);
    if (!match)
        return error_no_memory(err);
    uint64_t count = 0;
    if (!sql_number(db, &count, err,
                    "SELECT count(*) FROM (SELECT 1 FROM labels WHERE %s LIMIT %d)", match,
                    COMMON_LABEL_TRACES))
        return false;
    if (count < COMMON_LABEL_TRACES)
        sqlite3_str_appendf(sql, " AND id IN (SELECT trace_id FROM labels WHERE %s)", match);
    else
        sqlite3_str_appendf(
            sql, " AND EXISTS (SELECT 1 FROM labels WHERE trace_id = traces.id AND %s)", match);
    return true;
}

static void add_word(sqlite3_str *sql, struct span word)
{
    int length = (int)word.length;
    sqlite3_str_appendf(
        sql,
        " AND (instr(lower(printf('%%s %%s %%s', title, file_name,"
        " coalesce(app, summary ->> 'app_packages'))), lower(%.*Q)) OR EXISTS (SELECT 1 FROM labels"
        " WHERE trace_id = traces.id AND instr(lower(key || '=' || value), lower(%.*Q)))",
        length, word.start, length, word.start);
    if (length >= MIN_ID_DIGITS)
        sqlite3_str_appendf(sql, " OR instr(id, %.*Q) = 1", length, word.start);
    sqlite3_str_appendall(sql, ")");
}

char *sql_filter_condition(sqlite3 *db, const struct entry_filter *filter, struct error *err)
{
    sqlite3_str *sql = sqlite3_str_new(NULL);
    sqlite3_str_appendall(sql, "1");
    for (size_t i = 0; i < filter->label_count; i++) {
        if (!add_label(sql, db, filter->labels[i], err)) {
            sqlite3_free(sqlite3_str_finish(sql));
            return NULL;
        }
    }
    for (struct span rest = span_of(filter->words ? filter->words : ""); rest.length;)
        add_word(sql, span_split(&rest, ' '));
    char *condition = sqlite3_str_finish(sql);
    if (!condition)
        error_no_memory(err);
    return condition;
}
