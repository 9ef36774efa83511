#include "server/store/history/step_traces.h"

#include "server/store/history/tables.h"

enum { TRACE_BUILD, TRACE_ID, TRACE_PROFILER };

static bool select_traces(struct sql *sql, const struct trend_series *series, struct rows *rows_out,
                          struct error *err)
{
    const struct trend_build *builds = series->builds.items;
    return sql_query(sql, rows_out, err,
                     "SELECT builds.name, file_id, sources.profiler FROM series"
                     " CROSS JOIN points CROSS JOIN sources CROSS JOIN builds CROSS JOIN files"
                     " WHERE series.id = %Q AND points.series = series.number"
                     " AND points.recorded_at_ms BETWEEN %lld AND %lld AND " IS_TRACE_OF_POINT
                     " AND builds.number = points.build AND files.id = file_id"
                     " ORDER BY points.recorded_at_ms, points.tie_break, sources.number",
                     series->id, (long long)builds[0].recorded_at_ms,
                     (long long)builds[series->builds.count - 1].recorded_at_ms);
}

// `starts` gets the first row of each build, by its number in `names`, and then the rows' count.
static bool keep_traces(struct trends *trends, const struct rows *rows, struct trend_trace *traces,
                        struct string_set *names, size_t *starts, struct error *err)
{
    for (size_t row = 0; row < rows->count; row++) {
        const uint32_t build =
            string_set_add(names, span_of(rows_text(rows, row, TRACE_BUILD)), err);
        if (build == NO_INDEX ||
            !trends_keep_text(trends, rows_text(rows, row, TRACE_ID), &traces[row].id, err) ||
            !trends_keep_text(trends, rows_text(rows, row, TRACE_PROFILER), &traces[row].profiler,
                              err))
            return false;
        starts[build + 1] = row + 1;
    }
    return true;
}

static bool attach_to_series(struct sql *sql, struct trends *trends, struct trend_series *series,
                             struct error *err)
{
    CLEANUP(rows_deinit) struct rows rows = {0};
    if (!select_traces(sql, series, &rows, err))
        return false;
    CLEANUP(string_set_deinit) struct string_set names = {0};
    CLEANUP(free_pointer) size_t *starts = allocate(rows.count + 1, sizeof *starts, err);
    CLEANUP(free_pointer) struct trend_trace *found = allocate(rows.count, sizeof *found, err);
    if (!starts || !found || !keep_traces(trends, &rows, found, &names, starts, err))
        return false;
    const struct trend_trace *traces = trends_keep(trends, found, rows.count * sizeof *found, err);
    for (size_t i = 0; traces && i < series->builds.count; i++) {
        struct trend_build *build = &series->builds.items[i];
        const uint32_t name = string_set_find(&names, span_of(build->name));
        build->traces = name == NO_INDEX ? traces : traces + starts[name];
        build->trace_count = name == NO_INDEX ? 0 : starts[name + 1] - starts[name];
    }
    return traces != NULL;
}

bool history_attach_traces(struct sql *sql, struct trends *trends, struct error *err)
{
    for (size_t i = 0; i < trends->series.count; i++)
        if (!attach_to_series(sql, trends, &trends->series.items[i], err))
            return false;
    return true;
}

struct listed_steps {
    struct string_set ids;
    ARRAY(void *) steps; // Each a `struct trend_step`, by its number in `ids`.
    struct sql_list quoted_ids;
};

static void listed_steps_deinit(struct listed_steps *list)
{
    string_set_deinit(&list->ids);
    free(list->steps.items);
    sql_list_deinit(&list->quoted_ids);
}

static bool list_steps(struct listed_steps *list, struct trend_series *series, struct error *err)
{
    for (size_t i = 0; i < series->steps.count; i++) {
        struct trend_step *step = &series->steps.items[i];
        if (!step->id || string_set_find(&list->ids, span_of(step->id)) != NO_INDEX)
            continue;
        sql_list_add(&list->quoted_ids, "%Q", step->id);
        if (string_set_add(&list->ids, span_of(step->id), err) == NO_INDEX ||
            !array_push(&list->steps, err, step))
            return false;
    }
    return true;
}

bool history_attach_causes(struct sql *sql, struct trends *trends, struct error *err)
{
    CLEANUP(listed_steps_deinit) struct listed_steps list = {0};
    for (size_t i = 0; i < trends->series.count; i++)
        if (!list_steps(&list, &trends->series.items[i], err))
            return false;
    if (!list.steps.count)
        return true;
    CLEANUP(rows_deinit) struct rows rows = {0};
    if (!sql_query(sql, &rows, err,
                   "SELECT step, cause, profiler, needs_all_threads FROM step_causes"
                   " WHERE cause <> '' AND step IN (%s)",
                   sql_list_text(&list.quoted_ids)))
        return false;
    for (size_t row = 0; row < rows.count; row++) {
        struct trend_step *step =
            list.steps.items[string_set_find(&list.ids, span_of(rows_text(&rows, row, 0)))];
        step->needs_all_threads = rows_number(&rows, row, 3);
        if (!trends_keep_text(trends, rows_text(&rows, row, 1), &step->cause, err) ||
            !trends_keep_text(trends, rows_text(&rows, row, 2), &step->profiler, err))
            return false;
    }
    return true;
}
