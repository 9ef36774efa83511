// Turns a filter into a condition on the table `files`.
#include "server/store/catalog/tables.h"

#include "server/store/catalog/typed_text.h"

// A shorter word would match the start of some id by chance.
enum { MIN_ID_DIGITS = 6 };

// A label on at least this many files is common.
enum { COMMON_LABEL_FILES = 1000 };

struct label_match {
    const char *table; // With the columns `file_id`, `key` and `value`.
    char *condition;   // On that table.
    uint64_t files;    // Counted up to COMMON_LABEL_FILES.
};

static void label_match_deinit(struct label_match *match)
{
    sqlite3_free(match->condition);
}

static bool match_label(struct sql *sql, const struct typed_label *label,
                        struct label_match *match_out, struct error *err)
{
    match_out->condition = sqlite3_mprintf(
        label->has_value ? "key = %.*Q AND value = %.*Q" : "key = %.*Q", (int)label->key.length,
        label->key.start, (int)label->value.length, label->value.start);
    return match_out->condition
               ? sql_number(
                     sql, &match_out->files, err,
                     "SELECT count(*) FROM (SELECT 1 FROM %s WHERE %s LIMIT %d) AS some_labels",
                     match_out->table, match_out->condition, COMMON_LABEL_FILES)
               : error_no_memory(err);
}

// A rare label is found quickest through its index. For a common label that would sort all of its
// files, while a walk from the newest file soon finds enough. SQLite cannot tell the two apart.
static void add_match(sqlite3_str *out, const struct label_match *match, bool *has_rare_label)
{
    bool is_rare = match->files < COMMON_LABEL_FILES;
    *has_rare_label |= is_rare;
    sqlite3_str_appendf(out,
                        is_rare ? " AND id IN (SELECT file_id FROM %s WHERE %s)"
                                : " AND EXISTS (SELECT 1 FROM %s WHERE file_id = files.id AND %s)",
                        match->table, match->condition);
}

// A stored label may hold anything, so the text is read as typed labels only if no file has it
// exactly.
static bool add_label(sqlite3_str *out, struct sql *sql, const char *table, const char *text,
                      bool *has_rare_label, struct error *err)
{
    struct span rest = span_of(text);
    struct typed_label label = {.value = rest, .has_value = strchr(text, '=')};
    label.key = span_split(&label.value, '=');
    CLEANUP(label_match_deinit) struct label_match exact = {.table = table};
    if (!match_label(sql, &label, &exact, err))
        return false;
    size_t count = 0;
    while (!exact.files && typed_label_next(&rest, &label)) {
        CLEANUP(label_match_deinit) struct label_match typed = {.table = table};
        if (!match_label(sql, &label, &typed, err))
            return false;
        add_match(out, &typed, has_rare_label);
        count++;
    }
    if (!count)
        add_match(out, &exact, has_rare_label);
    return true;
}

static bool add_words(sqlite3_str *out, const struct dialect *dialect, const char *words,
                      struct error *err)
{
    CLEANUP(free_pointer) char *folded = typed_text_fold(words, err);
    if (!folded)
        return false;
    struct span rest = span_of(folded);
    for (struct span word; (word = typed_text_next_word(&rest)).length;) {
        sqlite3_str_appendf(out, " AND (%s(search_text, %.*Q) > 0", dialect->position,
                            (int)word.length, word.start);
        if (word.length >= MIN_ID_DIGITS)
            sqlite3_str_appendf(out, " OR %s(id, %.*Q) = 1", dialect->position, (int)word.length,
                                word.start);
        sqlite3_str_appendall(out, ")");
    }
    return true;
}

static bool check_term_counts(const struct file_filter *filter, struct error *err)
{
    size_t labels = 0;
    size_t words = 0;
    struct typed_label label;
    for (size_t i = 0; i < filter->label_count; i++)
        for (struct span rest = span_of(filter->labels[i]);
             labels <= MAX_FILTER_TERMS && typed_label_next(&rest, &label);)
            labels++;
    for (struct span rest = span_of(filter->words ? filter->words : "");
         typed_text_next_word(&rest).length;)
        words++;
    return (labels <= MAX_FILTER_TERMS && words <= MAX_FILTER_TERMS) ||
           error_set(err, ERROR_USAGE, "bad_parameter",
                     "A search can have at most %d words and as many labels.", MAX_FILTER_TERMS);
}

char *table_filter_condition(struct sql *sql, const struct file_kind *kind,
                             const struct file_filter *filter, struct error *err)
{
    sqlite3_str *out = sqlite3_str_new(NULL);
    sqlite3_str_appendall(out, "TRUE");
    const char *label_table = kind == &mapping_kind ? "mapping_labels" : "labels";
    bool has_rare_label = false;
    bool is_built = check_term_counts(filter, err) &&
                    (!filter->words || add_words(out, &sql->database->dialect, filter->words, err));
    for (size_t i = 0; is_built && i < filter->label_count; i++)
        is_built = add_label(out, sql, label_table, filter->labels[i], &has_rare_label, err);
    if (!is_built) {
        sqlite3_free(sqlite3_str_finish(out));
        return NULL;
    }
    if (filter->tied_to)
        sqlite3_str_appendf(out, " AND results_id = %Q", filter->tied_to->text);
    // The concatenation keeps SQLite from preferring the index on `kind` to the rare label's.
    sqlite3_str_appendf(out, " AND kind%s = %Q", has_rare_label ? " || ''" : "", kind->name);
    if (filter->recorded.since_ms)
        sqlite3_str_appendf(out, " AND recorded_at_ms >= %lld",
                            sql_count(filter->recorded.since_ms));
    if (filter->recorded.until_ms)
        sqlite3_str_appendf(out, " AND recorded_at_ms < %lld",
                            sql_count(filter->recorded.until_ms));
    if (filter->uploaded_until_ms)
        sqlite3_str_appendf(out, " AND uploaded_at_ms < %lld",
                            sql_count(filter->uploaded_until_ms));
    char *condition = sqlite3_str_finish(out);
    if (!condition)
        error_no_memory(err);
    return condition;
}
