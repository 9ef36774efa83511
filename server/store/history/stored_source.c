// Reads a source back, to add it elsewhere: under other labels, or to another catalog.
#include "server/store/history/budgets.h"
#include "server/store/history/triage.h"

void stored_source_deinit(struct stored_source *source)
{
    json_decref(source->row.labels);
    free(source->row.entries.items);
    rows_deinit(&source->head);
    rows_deinit(&source->measurements);
}

bool stored_source_init(struct stored_source *source, struct sql *sql, row_number number,
                        struct error *err)
{
    const struct rows *head = &source->head;
    const struct rows *rows = &source->measurements;
    if (!sql_query(sql, &source->head, err,
                   "SELECT file_id, project, branch, name, sources.recorded_at_ms, benchmark,"
                   " device, hardware, profiler,"
                   " (SELECT %s FROM source_labels WHERE source = sources.number), results_hash"
                   " FROM sources JOIN builds ON builds.number = build WHERE sources.number = %lld",
                   sql->database->dialect.labels_object, number) ||
        !sql_query(sql, &source->measurements, err,
                   "SELECT benchmark, metric, unit, description, runs FROM measurements"
                   " JOIN series ON series.number = measurements.series"
                   " JOIN conditions ON conditions.number = measurements.conditions"
                   " WHERE source = %lld ORDER BY series.number",
                   number))
        return false;
    source->row = (struct source_row){
        .file_id = rows_text(head, 0, 0),
        .build = {rows_text(head, 0, 1), rows_text(head, 0, 2), rows_text(head, 0, 3)},
        .recorded_at_ms = rows_integer(head, 0, 4),
        .benchmark = rows_text(head, 0, 5),
        .device = rows_text(head, 0, 6),
        .hardware = rows_text(head, 0, 7),
        .profiler = rows_text(head, 0, 8),
        .results_hash = rows_integer(head, 0, 10),
        .labels = json_loads(rows_text(head, 0, 9), 0, NULL),
    };
    for (size_t row = 0; row < rows->count; row++) {
        struct source_entry entry = {rows_text(rows, row, 0), rows_text(rows, row, 1),
                                     rows_text(rows, row, 2), rows_text(rows, row, 3),
                                     rows_text(rows, row, 4)};
        if (!array_push(&source->row.entries, err, entry))
            return false;
    }
    return source->row.labels || error_no_memory(err);
}

static bool copy_source(struct sql *from, row_number number, struct database *to, struct error *err)
{
    CLEANUP(stored_source_deinit) struct stored_source source = {0};
    CLEANUP(history_change_deinit) struct history_change change = {.is_quiet = true};
    if (!stored_source_init(&source, from, number, err))
        return false;
    CLEANUP(sql_release) struct sql *sql = sql_begin(to, SQL_WRITER, err);
    return sql && table_add_source(sql, &source.row, &change, err) && sql_commit(sql, err);
}

// In the builds' order, each is added at the end of its series, which is the least work.
bool history_copy(struct database *from, struct database *to, struct error *err)
{
    CLEANUP(sql_release) struct sql *sql = sql_begin(from, SQL_SCANNER, err);
    CLEANUP(rows_deinit) struct rows sources = {0};
    if (!sql || !sql_query(sql, &sources, err,
                           "SELECT sources.number FROM sources JOIN builds ON builds.number = build"
                           " ORDER BY builds.recorded_at_ms, tie_break, build,"
                           " sources.recorded_at_ms, sources.number"))
        return false;
    for (size_t row = 0; row < sources.count; row++)
        if (!copy_source(sql, rows_integer(&sources, row, 0), to, err))
            return false;
    return table_copy_triage(sql, to, err) && table_copy_budgets(sql, to, err);
}
