// Turns a filter into a condition on the table `traces`.
#include "server/store/catalog/tables.h"

// A shorter word would match the start of some id by chance.
enum { MIN_ID_DIGITS = 6 };

// A label on at least this many traces is common.
enum { COMMON_LABEL_TRACES = 1000 };

// A rare label is quickest found through its index. For a common one, that would sort all its
// traces, while going from the newest down soon meets enough. SQLite cannot tell the two apart.
static bool add_label(sqlite3_str *out, struct sql *sql, const char *label, struct error *err)
{
    int key_length = (int)strcspn(label, "=");
    CLEANUP(sql_free_text)
    char *match = label[key_length] ? sqlite3_mprintf("key = %.*Q AND value = %Q", key_length,
                                                      label, label + key_length + 1)
                                    : sqlite3_mprintf("key = %Q", label);
    if (!match)
        return error_no_memory(err);
    uint64_t count = 0;
    if (!sql_number(sql, &count, err,
                    "SELECT count(*) FROM (SELECT 1 FROM labels WHERE %s LIMIT %d) AS some_labels",
                    match, COMMON_LABEL_TRACES))
        return false;
    if (count < COMMON_LABEL_TRACES)
        sqlite3_str_appendf(out, " AND id IN (SELECT trace_id FROM labels WHERE %s)", match);
    else
        sqlite3_str_appendf(
            out, " AND EXISTS (SELECT 1 FROM labels WHERE trace_id = traces.id AND %s)", match);
    return true;
}

static void add_search(sqlite3_str *out, const struct dialect *dialect, const char *text,
                       struct span word)
{
    sqlite3_str_appendf(out, "%s(lower(%s), lower(%.*Q%s)) > 0", dialect->position, text,
                        (int)word.length, word.start, dialect->as_bytes);
}

static void add_word(sqlite3_str *out, const struct dialect *dialect, struct span word)
{
    char names[160];
    sqlite3_snprintf(
        sizeof names, names,
        "coalesce(title, '') || ' ' || coalesce(file_name, '') || ' ' || coalesce(app, %s, '')",
        dialect->summary_packages);
    sqlite3_str_appendall(out, " AND (");
    add_search(out, dialect, names, word);
    sqlite3_str_appendall(out, " OR EXISTS (SELECT 1 FROM labels WHERE trace_id = traces.id AND ");
    add_search(out, dialect, "key || '=' || value", word);
    sqlite3_str_appendall(out, ")");
    if (word.length >= MIN_ID_DIGITS)
        sqlite3_str_appendf(out, " OR %s(id, %.*Q) = 1", dialect->position, (int)word.length,
                            word.start);
    sqlite3_str_appendall(out, ")");
}

char *filter_condition(struct sql *sql, const struct entry_filter *filter, struct error *err)
{
    sqlite3_str *out = sqlite3_str_new(NULL);
    sqlite3_str_appendall(out, "TRUE");
    for (size_t i = 0; i < filter->label_count; i++) {
        if (!add_label(out, sql, filter->labels[i], err)) {
            sqlite3_free(sqlite3_str_finish(out));
            return NULL;
        }
    }
    for (struct span rest = span_of(filter->words ? filter->words : ""); rest.length;)
        add_word(out, &sql->database->dialect, span_split(&rest, ' '));
    char *condition = sqlite3_str_finish(out);
    if (!condition)
        error_no_memory(err);
    return condition;
}
