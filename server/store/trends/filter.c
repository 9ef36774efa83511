// Turns a filter into a condition on the table `series`.
#include "server/store/trends/selection.h"

#include "parser/base/clock.h"
#include "server/store/catalog/typed_text.h"

struct conditions_text {
    sqlite3_str *series;
    sqlite3_str *project;
    sqlite3_str *sources; // On the table `sources`.
};

static struct conditions_text conditions_text_create(void)
{
    return (struct conditions_text){sqlite3_str_new(NULL), sqlite3_str_new(NULL),
                                    sqlite3_str_new(NULL)};
}

static void conditions_text_deinit(struct conditions_text *text)
{
    sqlite3_free(sqlite3_str_finish(text->series));
    sqlite3_free(sqlite3_str_finish(text->project));
    sqlite3_free(sqlite3_str_finish(text->sources));
}

// If memory ran out, it makes its statement fail.
static const char *text_of(sqlite3_str *text)
{
    return sqlite3_str_errcode(text) == SQLITE_OK ? sqlite3_str_value(text) ?: "" : " AND";
}

static void add_column_test(sqlite3_str *out, const char *column, const struct typed_label *label)
{
    if (label->has_value)
        sqlite3_str_appendf(out, " AND %s = %.*Q", column, (int)label->value.length,
                            label->value.start);
    else
        sqlite3_str_appendf(out, " AND %s <> ''", column);
}

static void add_label_test(struct conditions_text *out, const struct typed_label *label)
{
    static const char *const columns[] = {"series.project", "series.branch", "series.device",
                                          "series.benchmark"};
    for (size_t i = 0; i < COUNT_OF(columns); i++) {
        if (span_equals(label->key, columns[i] + strlen("series."))) {
            add_column_test(i ? out->series : out->project, columns[i], label);
            return;
        }
    }
    if (span_equals(label->key, "build")) {
        sqlite3_str_appendall(out->sources, " AND build IN (SELECT number FROM builds WHERE TRUE");
        add_column_test(out->sources, "name", label);
    } else {
        sqlite3_str_appendf(out->sources,
                            " AND number IN (SELECT source FROM source_labels WHERE key = %.*Q",
                            (int)label->key.length, label->key.start);
        if (label->has_value)
            add_column_test(out->sources, "value", label);
    }
    sqlite3_str_appendall(out->sources, ")");
}

// As for files, the text is read as typed labels only if nothing has it exactly.
static bool add_label(struct conditions_text *out, struct sql *sql, const char *text,
                      struct error *err)
{
    struct typed_label exact = {.value = span_of(text), .has_value = strchr(text, '=')};
    exact.key = span_split(&exact.value, '=');
    exact.value.start = exact.value.start ?: "";
    CLEANUP(conditions_text_deinit) struct conditions_text trial = conditions_text_create();
    add_label_test(&trial, &exact);
    uint64_t is_known = 0;
    if (!sql_number(sql, &is_known, err, "SELECT 1 FROM %s WHERE TRUE%s%s%s LIMIT 1",
                    sqlite3_str_length(trial.sources) ? "sources" : "series", text_of(trial.series),
                    text_of(trial.project), text_of(trial.sources)))
        return false;
    size_t count = 0;
    struct typed_label typed;
    for (struct span rest = span_of(text); !is_known && typed_label_next(&rest, &typed);) {
        if (++count > MAX_FILTER_TERMS)
            return error_set(err, ERROR_USAGE, "bad_parameter",
                             "A filter can have at most %d labels.", MAX_FILTER_TERMS);
        add_label_test(out, &typed);
    }
    if (!count)
        add_label_test(out, &exact);
    return true;
}

static void add_numbers(sqlite3_str *out, const struct sql_list *numbers)
{
    sqlite3_str_appendf(out, " AND series.number IN (%s)", sql_list_text(numbers));
}

// Night after night the sources measure the same series, so one of each sort is enough to read.
static bool add_sources(struct conditions_text *out, struct sql *sql, struct error *err)
{
    CLEANUP(rows_deinit) struct rows rows = {0};
    if (!sql_query(sql, &rows, err,
                   "SELECT DISTINCT series FROM measurements WHERE source IN"
                   " (SELECT min(number) FROM sources WHERE TRUE%s GROUP BY series_hash)",
                   text_of(out->sources)))
        return false;
    CLEANUP(sql_list_deinit) struct sql_list numbers = {0};
    sql_list_add_numbers(&numbers, &rows);
    add_numbers(out->series, &numbers);
    return true;
}

// The databases fold case differently, so it is done here.
static bool add_words(struct conditions_text *out, struct sql *sql, const char *typed,
                      struct error *err)
{
    CLEANUP(free_pointer) char *words = typed_text_fold(typed, err);
    CLEANUP(rows_deinit) struct rows rows = {0};
    if (!words || !sql_query(sql, &rows, err,
                             "SELECT number, benchmark || ' ' || metric || ' ' || device || ' ' ||"
                             " project || ' ' || branch FROM series WHERE TRUE%s%s",
                             text_of(out->series), text_of(out->project)))
        return false;
    CLEANUP(sql_list_deinit) struct sql_list numbers = {0};
    for (size_t row = 0; row < rows.count; row++) {
        CLEANUP(free_pointer) char *names = typed_text_fold(rows_text(&rows, row, 1), err);
        if (!names)
            return false;
        if (typed_text_has_words(names, words))
            sql_list_add(&numbers, "%s", rows_text(&rows, row, 0));
    }
    add_numbers(out->series, &numbers);
    return true;
}

// The columns are folded by lower(), which in both databases changes only their ASCII letters.
static char *lower_case(struct span name)
{
    char *lower = sqlite3_mprintf("%.*s", (int)name.length, name.start);
    for (char *at = lower; at && *at; at++)
        if (*at >= 'A' && *at <= 'Z')
            *at = (char)(*at - 'A' + 'a');
    return lower;
}

// A name that some benchmark has in full is not read as the end of another's, and one that it has
// exactly stands for no other spelling.
static void add_benchmark(sqlite3_str *out, const char *typed, const char *lower)
{
    sqlite3_str_appendf(
        out,
        " AND series.benchmark IN (SELECT benchmark FROM series WHERE benchmark = %Q"
        "  OR (NOT EXISTS (SELECT 1 FROM series WHERE benchmark = %Q) AND (lower(benchmark) = %Q"
        "  OR (lower(substr(benchmark, length(benchmark) - length(%Q))) = '.%q'"
        "  AND NOT EXISTS (SELECT 1 FROM series WHERE lower(benchmark) = %Q)))))",
        typed, typed, lower, lower, lower, lower);
}

// As in budgets, neither case nor the spaces around a name matter.
static bool add_names(sqlite3_str *out, const struct series_filter *filter, struct error *err)
{
    CLEANUP(sql_free_text)
    char *benchmark = lower_case(typed_text_trim(span_of(filter->benchmark ?: "")));
    CLEANUP(sql_free_text)
    char *metric = lower_case(typed_text_trim(span_of(filter->metric ?: "")));
    if (!benchmark || !metric)
        return error_no_memory(err);
    if (filter->id)
        sqlite3_str_appendf(out, " AND series.id = %Q", filter->id);
    else
        sqlite3_str_appendall(out, " AND " IS_LISTED_SERIES);
    if (*benchmark)
        add_benchmark(out, filter->benchmark, benchmark);
    if (*metric)
        sqlite3_str_appendf(
            out, " AND lower(series.metric) IN (%Q, '%q.p50', '%q.p90', '%q.p95', '%q.p99')",
            metric, metric, metric, metric, metric);
    return true;
}

static void add_times(sqlite3_str *out, const struct series_selection *selection,
                      const struct series_filter *filter)
{
    if (filter->has_stopped)
        sqlite3_str_appendf(out, " AND series.overdue_at_ms < %lld", selection->now_ms);
    sqlite3_str_appendf(out, " AND series.newest_at_ms >= %lld", selection->since_ms);
    if (filter->files.recorded.until_ms)
        sqlite3_str_appendf(out,
                            " AND (SELECT recorded_at_ms FROM points WHERE points.series ="
                            "  series.number AND recorded_at_ms >= %lld"
                            "  ORDER BY recorded_at_ms LIMIT 1) < %lld",
                            selection->since_ms, selection->until_ms);
}

static bool count_series(struct series_selection *selection, struct sql *sql, struct error *err)
{
    CLEANUP(rows_deinit) struct rows rows = {0};
    if (!sql_query(sql, &rows, err,
                   "SELECT count(*), count(*) FILTER (WHERE overdue_at_ms < %lld)"
                   " FROM series WHERE %s",
                   selection->now_ms, selection->condition))
        return false;
    selection->total = rows_number(&rows, 0, 0);
    selection->stopped_total = rows_number(&rows, 0, 1);
    return true;
}

bool series_selection_init(struct series_selection *selection, struct sql *sql,
                           const struct series_filter *filter, struct error *err)
{
    const struct file_filter *files = &filter->files;
    selection->since_ms = sql_count(files->recorded.since_ms);
    selection->until_ms = sql_count(files->recorded.until_ms ?: UINT64_MAX);
    selection->now_ms = sql_count(calendar_now_ms());
    CLEANUP(conditions_text_deinit) struct conditions_text text = conditions_text_create();
    if (!add_names(text.series, filter, err))
        return false;
    add_times(text.series, selection, filter);
    for (size_t i = 0; i < files->label_count; i++)
        if (!add_label(&text, sql, files->labels[i], err))
            return false;
    if ((*text_of(text.sources) && !add_sources(&text, sql, err)) ||
        (files->words && !add_words(&text, sql, files->words, err)))
        return false;
    selection->project_condition = sqlite3_mprintf("TRUE%s", text_of(text.project));
    selection->condition = sqlite3_mprintf("TRUE%s%s", text_of(text.project), text_of(text.series));
    return selection->condition && selection->project_condition ? count_series(selection, sql, err)
                                                                : error_no_memory(err);
}

void series_selection_deinit(struct series_selection *selection)
{
    sqlite3_free(selection->condition);
    sqlite3_free(selection->project_condition);
}
