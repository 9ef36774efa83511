// Adds and removes the rows of a source: its build, labels, series and measurements.
#include "server/store/history/budgets.h"
#include "server/store/history/triage.h"

#include <xxhash.h>

// Builds of the same millisecond are ordered by their names if those are numbers, and else come
// last, in the order of their arrival.
#define FIRST_UNNUMBERED_TIE_BREAK 1000000000000000000LL

static long long tie_break_of(const char *name, row_number build)
{
    uint64_t number = 0;
    bool is_number = name[0] != '0' && span_to_u64(span_of(name), 10, &number) &&
                     number < (uint64_t)FIRST_UNNUMBERED_TIE_BREAK;
    return is_number ? (long long)number : FIRST_UNNUMBERED_TIE_BREAK + build;
}

// Sets `*build_out` to 0 if the build has this source already, for the same device.
static bool find_build(struct sql *sql, const struct source_row *source, row_number *build_out,
                       struct error *err)
{
    const struct build_name *name = &source->build;
    CLEANUP(rows_deinit) struct rows known = {0};
    if (!sql_query(sql, &known, err,
                   "SELECT number, (SELECT count(*) FROM sources WHERE file_id = %Q"
                   "  AND build = builds.number AND device = %Q)"
                   " FROM builds WHERE name = %Q AND project = %Q AND branch = %Q",
                   source->file_id, source->device, name->build, name->project, name->branch))
        return false;
    *build_out = rows_number(&known, 0, 1) ? 0 : rows_integer(&known, 0, 0);
    return known.count ||
           (table_next_number(sql, "builds", build_out, err) &&
            sql_run(sql, err, "INSERT INTO builds VALUES (%lld, %Q, %Q, %Q, %lld, %lld)",
                    *build_out, name->build, name->project, name->branch, source->recorded_at_ms,
                    tie_break_of(name->build, *build_out)));
}

static bool insert_source(struct sql *sql, const struct source_row *source, row_number build,
                          row_number *number_out, struct error *err)
{
    if (!table_next_number(sql, "sources", number_out, err) ||
        !sql_run(sql, err,
                 "INSERT INTO sources VALUES (%lld, %Q, %lld, %lld, %Q, %Q, %Q, %Q, 0, %lld)",
                 *number_out, source->file_id, build, source->recorded_at_ms, source->benchmark,
                 source->device, source->hardware, source->profiler, source->results_hash))
        return false;
    CLEANUP(sql_list_deinit) struct sql_list labels = {0};
    const char *key;
    json_t *value;
    json_object_foreach (source->labels, key, value)
        sql_list_add(&labels, "(%lld, %Q, %Q)", *number_out, key, json_string_value(value));
    return !labels.count ||
           sql_run(sql, err, "INSERT INTO source_labels VALUES %s", sql_list_text(&labels));
}

// The numbers of the rows that a source's entries refer to, by a unique text of those rows.
struct row_numbers {
    const char *table;
    const char *column;
    struct string_set texts;
    ARRAY(uint32_t) text_of_entry;
    row_number *numbers; // For each text; 0 while it has no row.
    row_number next;
};

static void row_numbers_deinit(struct row_numbers *rows)
{
    string_set_deinit(&rows->texts);
    free(rows->text_of_entry.items);
    free(rows->numbers);
}

static bool row_numbers_want(struct row_numbers *rows, const char *text, struct error *err)
{
    uint32_t number = string_set_add(&rows->texts, span_of(text), err);
    return number != NO_INDEX && array_push(&rows->text_of_entry, err, number);
}

static bool row_numbers_look_up(struct row_numbers *rows, struct sql *sql, struct error *err)
{
    CLEANUP(sql_list_deinit) struct sql_list texts = {0};
    for (uint32_t i = 0; i < rows->texts.starts.count; i++)
        sql_list_add(&texts, "%Q", string_set_at(&rows->texts, i).start);
    CLEANUP(rows_deinit) struct rows found = {0};
    rows->numbers = allocate(texts.count, sizeof *rows->numbers, err);
    if (!rows->numbers ||
        !sql_query(sql, &found, err, "SELECT %s, number FROM %s WHERE %s IN (%s)", rows->column,
                   rows->table, rows->column, sql_list_text(&texts)))
        return false;
    for (size_t row = 0; row < found.count; row++) {
        uint32_t text = string_set_find(&rows->texts, span_of(rows_text(&found, row, 0)));
        rows->numbers[text] = rows_integer(&found, row, 1);
    }
    return found.count == texts.count || table_next_number(sql, rows->table, &rows->next, err);
}

// Returns true if the entry's row is new, and the caller must insert it.
static bool row_numbers_get(struct row_numbers *rows, size_t entry, row_number *number_out)
{
    row_number *number = &rows->numbers[rows->text_of_entry.items[entry]];
    bool is_new = !*number;
    *number_out = *number = is_new ? rows->next++ : *number;
    return is_new;
}

// IS_TIED_SOURCE, in C.
static bool is_tied(const struct source_row *source)
{
    return !source->results_hash && *source->hardware;
}

static const char *series_profiler_of(const struct source_row *source)
{
    return is_tied(source) ? TIED_PROFILER : source->profiler;
}

static struct content_id series_id_of(const struct source_row *source,
                                      const struct source_entry *entry)
{
    const char *const key[] = {
        source->build.project, source->build.branch, entry->benchmark,          entry->metric,
        source->device,        source->hardware,     series_profiler_of(source)};
    return id_of_texts(key, COUNT_OF(key));
}

static bool insert_values(struct sql *sql, const char *table, const struct sql_list *values,
                          struct error *err)
{
    return !values->count ||
           sql_run(sql, err, "INSERT INTO %s VALUES %s", table, sql_list_text(values));
}

static bool insert_measurements(struct sql *sql, const struct source_row *source, row_number number,
                                struct sql_list *series_out, struct error *err)
{
    CLEANUP(row_numbers_deinit) struct row_numbers all_series = {.table = "series", .column = "id"};
    CLEANUP(row_numbers_deinit)
    struct row_numbers all_conditions = {.table = "conditions", .column = "description"};
    const struct source_entry *entries = source->entries.items;
    for (size_t i = 0; i < source->entries.count; i++)
        if (!row_numbers_want(&all_series, series_id_of(source, &entries[i]).text, err) ||
            !row_numbers_want(&all_conditions, entries[i].conditions, err))
            return false;
    if (!row_numbers_look_up(&all_series, sql, err) ||
        !row_numbers_look_up(&all_conditions, sql, err))
        return false;

    CLEANUP(sql_list_deinit) struct sql_list new_series = {0};
    CLEANUP(sql_list_deinit) struct sql_list new_conditions = {0};
    CLEANUP(sql_list_deinit) struct sql_list measurements = {0};
    uint64_t series_hash = 0; // A sum, so that their order does not matter.
    for (size_t i = 0; i < source->entries.count; i++) {
        const struct source_entry *entry = &entries[i];
        row_number series;
        row_number conditions;
        if (row_numbers_get(&all_series, i, &series))
            sql_list_add(&new_series, "(%lld, %Q, %Q, %Q, %Q, %Q, %Q, %Q, %Q, %Q, %u, 0, 0, 0, 0)",
                         series, series_id_of(source, entry).text, source->build.project,
                         source->build.branch, entry->benchmark, entry->metric, entry->unit,
                         source->device, source->hardware, series_profiler_of(source),
                         trend_metric_rank(entry->metric));
        if (row_numbers_get(&all_conditions, i, &conditions))
            sql_list_add(&new_conditions, "(%lld, %Q)", conditions, entry->conditions);
        sql_list_add(&measurements, "(%lld, %lld, %lld, %Q)", number, series, conditions,
                     entry->runs);
        sql_list_add(series_out, "%lld", series);
        series_hash += XXH3_64bits(&series, sizeof series);
    }
    return insert_values(sql, "series", &new_series, err) &&
           insert_values(sql, "conditions", &new_conditions, err) &&
           insert_values(sql, "measurements", &measurements, err) &&
           sql_run(sql, err, "UPDATE sources SET series_hash = %lld WHERE number = %lld",
                   (long long)(series_hash >> 1), number);
}

// A result file is stored after its traces, and so speaks for their series too.
static bool check_budgets(struct sql *sql, const struct source_row *source, row_number build,
                          struct sql_list *series, struct error *err)
{
    if (is_tied(source) || !series->count)
        return true;
    CLEANUP(rows_deinit) struct rows of_traces = {0};
    if (source->results_hash &&
        !sql_query(sql, &of_traces, err,
                   "SELECT DISTINCT series FROM sources JOIN measurements ON source = number"
                   " WHERE build = %lld AND device = %Q AND hardware = %Q AND " IS_TIED_SOURCE,
                   build, source->device, source->hardware))
        return false;
    sql_list_add_numbers(series, &of_traces);
    return table_raise_budget_alert(sql, build, source->build, series, err);
}

bool table_add_source(struct sql *sql, const struct source_row *source,
                      struct history_change *change, struct error *err)
{
    row_number build = 0;
    if (!find_build(sql, source, &build, err))
        return false;
    if (!build)
        return true;
    uint64_t is_copy = 0;
    if (source->results_hash &&
        !sql_number(sql, &is_copy, err,
                    "SELECT 1 FROM sources WHERE results_hash = %lld AND build = %lld"
                    " AND device = %Q LIMIT 1",
                    source->results_hash, build, source->device))
        return false;
    change->sources += !is_copy;
    row_number number = 0;
    CLEANUP(sql_list_deinit) struct sql_list series = {0};
    return insert_source(sql, source, build, &number, err) &&
           (!source->entries.count || insert_measurements(sql, source, number, &series, err)) &&
           table_update_build(sql, build, &series, change, err) &&
           (change->is_quiet || check_budgets(sql, source, build, &series, err));
}

bool table_replace_measurements(struct sql *sql, row_number build, row_number number,
                                const struct source_row *source, struct error *err)
{
    CLEANUP(rows_deinit) struct rows removed = {0};
    if (!sql_query(sql, &removed, err,
                   "DELETE FROM measurements WHERE source = %lld RETURNING series", number))
        return false;
    CLEANUP(sql_list_deinit) struct sql_list series = {0};
    sql_list_add_numbers(&series, &removed);
    CLEANUP(history_change_deinit) struct history_change change = {.is_quiet = true};
    return insert_measurements(sql, source, number, &series, err) &&
           table_update_build(sql, build, &series, &change, err);
}

static bool remove_from_build(struct sql *sql, row_number build, const struct sql_list *sources,
                              struct history_change *change, struct error *err)
{
    const char *numbers = sql_list_text(sources);
    CLEANUP(rows_deinit) struct rows measured = {0};
    if (!sql_query(sql, &measured, err,
                   "SELECT DISTINCT series FROM measurements WHERE source IN (%s)", numbers))
        return false;
    CLEANUP(sql_list_deinit) struct sql_list series = {0};
    sql_list_add_numbers(&series, &measured);
    change->sources += sources->count;
    return sql_run(sql, err,
                   "DELETE FROM measurements WHERE source IN (%s);"
                   "DELETE FROM source_labels WHERE source IN (%s);"
                   "DELETE FROM sources WHERE number IN (%s)",
                   numbers, numbers, numbers) &&
           table_update_build(sql, build, &series, change, err) &&
           table_forget_announced_steps(sql, &series, err);
}

bool table_remove_source(struct sql *sql, row_number build, row_number source,
                         struct history_change *change, struct error *err)
{
    CLEANUP(sql_list_deinit) struct sql_list sources = {0};
    sql_list_add(&sources, "%lld", source);
    return remove_from_build(sql, build, &sources, change, err);
}

// The rows are those of `sources`, in the order of their builds: the build, then the number.
static bool remove_sources(struct sql *sql, const struct rows *rows, struct history_change *change,
                           struct error *err)
{
    for (size_t row = 0; row < rows->count;) {
        const row_number build = rows_integer(rows, row, 0);
        CLEANUP(sql_list_deinit) struct sql_list sources = {0};
        for (; row < rows->count && rows_integer(rows, row, 0) == build; row++)
            sql_list_add(&sources, "%lld", rows_integer(rows, row, 1));
        if (!remove_from_build(sql, build, &sources, change, err))
            return false;
    }
    return true;
}

bool history_remove_source(struct sql *sql, const struct content_id *id,
                           struct history_change *change, struct error *err)
{
    CLEANUP(rows_deinit) struct rows rows = {0};
    return sql_query(sql, &rows, err,
                     "SELECT build, number FROM sources WHERE file_id = %Q ORDER BY build",
                     id->text) &&
           remove_sources(sql, &rows, change, err);
}

bool history_remove_build(struct sql *sql, struct build_name name, content_id_list *sources_out,
                          struct history_change *change, struct error *err)
{
    CLEANUP(rows_deinit) struct rows rows = {0};
    if (!sql_query(sql, &rows, err,
                   "SELECT build, number, file_id FROM sources WHERE build IN (SELECT number"
                   "  FROM builds WHERE name = %Q AND project = coalesce(%Q, project)"
                   "  AND branch = coalesce(%Q, branch)) ORDER BY build, file_id",
                   name.build, name.project, name.branch))
        return false;
    for (size_t row = 0; row < rows.count; row++) {
        struct content_id id;
        // A file can be a source for several devices.
        const bool is_listed =
            row && strcmp(rows_text(&rows, row, 2), rows_text(&rows, row - 1, 2)) == 0;
        if (!is_listed && content_id_parse(span_of(rows_text(&rows, row, 2)), &id) &&
            !array_push(sources_out, err, id))
            return false;
    }
    return remove_sources(sql, &rows, change, err);
}

bool history_has_source(struct sql *sql, const struct content_id *id, bool *has_out,
                        struct error *err)
{
    uint64_t count = 0;
    if (!sql_number(sql, &count, err, "SELECT count(*) FROM sources WHERE file_id = %Q", id->text))
        return false;
    *has_out = count != 0;
    return true;
}
