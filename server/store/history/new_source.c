// Turns a file's labels, device and measurements into a source's row.
#include "server/store/history/tables.h"

#include "parser/results/metric_names.h"
#include "parser/trends/hardware.h"
#include "parser/trends/restart.h"

// These say where a source belongs, or differ between the traces of one build.
static const char *const unshown_labels[] = {"project", "branch",    "device",
                                             "build",   "benchmark", "iteration"};

static const char *label_or(json_t *labels, const char *key, const char *otherwise)
{
    const char *value = json_string_value(json_object_get(labels, key));
    return value && *value ? value : otherwise;
}

// Fills in what the labels say. The caller frees `row->labels`.
static bool apply_labels(struct source_row *row, json_t *labels, const char *unnamed_build,
                         const char *model, struct error *err)
{
    row->build =
        (struct build_name){label_or(labels, "project", ""), label_or(labels, "branch", ""),
                            label_or(labels, "build", unnamed_build)};
    row->device = label_or(labels, "device", model);
    row->labels = labels ? json_copy(labels) : json_object();
    for (size_t i = 0; i < COUNT_OF(unshown_labels); i++)
        json_object_del(row->labels, unshown_labels[i]);
    return row->labels || error_no_memory(err);
}

struct new_source {
    struct source_row row;
    struct trends texts; // Only for trends_keep_text().
};

static void new_source_deinit(struct new_source *source)
{
    json_decref(source->row.labels);
    free(source->row.entries.items);
    trends_deinit(&source->texts);
}

// A condition that is left out is no change.
static struct conditions conditions_for(const struct history_source *source,
                                        const struct measurement *measurement)
{
    if (!source->results || source->measurements != &source->results->measurements)
        return (struct conditions){""};
    struct results results = *source->results;
    if (strcasecmp(label_or(source->labels, "ignore_cpu_lock", ""), "true") == 0)
        results.context[CONTEXT_CPU_LOCKED] = NULL;
    return conditions_of(&results, results_benchmark_of(source->results, measurement));
}

static bool add_entry(struct new_source *fresh, const struct history_source *source,
                      const struct measurement *measurement, const char *metric, struct error *err)
{
    const char *benchmark = measurements_text(source->measurements, measurement->benchmark);
    struct source_entry entry = {
        .benchmark = *benchmark ? benchmark : fresh->row.benchmark,
        .unit = measurement->unit,
    };
    CLEANUP(sql_list_deinit) struct sql_list runs = {0};
    for (size_t i = 0; i < measurement->runs.count; i++)
        sql_list_add(&runs, "%s", format_real(measurement->runs.items[i]).text);
    return trends_keep_text(&fresh->texts, metric, &entry.metric, err) &&
           trends_keep_text(&fresh->texts, sql_list_text(&runs), &entry.runs, err) &&
           trends_keep_text(&fresh->texts, conditions_for(source, measurement).text,
                            &entry.conditions, err) &&
           array_push(&fresh->row.entries, err, entry);
}

// Makes a copy of a result file join the build that has the file. `found_out` keeps the name.
static bool join_build_of_copy(struct sql *sql, struct source_row *row, struct rows *found_out,
                               struct error *err)
{
    if (!sql_query(sql, found_out, err,
                   "SELECT name FROM sources CROSS JOIN builds WHERE results_hash = %lld"
                   " AND device = %Q AND builds.number = build AND project = %Q AND branch = %Q"
                   " ORDER BY sources.number LIMIT 1",
                   row->results_hash, row->device, row->build.project, row->build.branch))
        return false;
    if (found_out->count)
        row->build.build = rows_text(found_out, 0, 0);
    return true;
}

bool history_add(struct sql *sql, const struct history_source *source,
                 struct history_change *change, struct error *err)
{
    const bool names_build = label_or(source->labels, "build", NULL) != NULL;
    uint64_t is_known = 0;
    if (!names_build && !sql_number(sql, &is_known, err,
                                    "SELECT 1 FROM sources JOIN builds ON builds.number = build"
                                    " WHERE file_id = %Q AND project = %Q AND branch = %Q"
                                    " AND device = coalesce(%Q, device) LIMIT 1",
                                    source->id.text, label_or(source->labels, "project", ""),
                                    label_or(source->labels, "branch", ""),
                                    label_or(source->labels, "device", NULL)))
        return false;
    if (is_known)
        return true;
    const struct results *results = source->results;
    const bool is_trace = !results || source->measurements != &results->measurements;
    CLEANUP(new_source_deinit)
    struct new_source fresh = {
        .row = {
            .file_id = source->id.text,
            .recorded_at_ms = sql_count(source->recorded_at_ms),
            .benchmark = is_trace ? label_or(source->labels, "benchmark", "") : "",
            .profiler = source->profiler ?: "",
            .results_hash = is_trace ? 0 : (long long)(results->hash >> 1 | 1),
        }};
    const char *model = results ? results->context[CONTEXT_MODEL] ?: "" : "";
    const struct hardware hardware = results ? hardware_of(results) : (struct hardware){""};
    fresh.row.hardware = hardware.text;
    CLEANUP(rows_deinit) struct rows copied = {0};
    if (!apply_labels(&fresh.row, source->labels, source->unnamed_build, model, err) ||
        (!is_trace && !names_build && !join_build_of_copy(sql, &fresh.row, &copied, err)))
        return false;
    for (size_t i = 0; source->measurements && i < source->measurements->items.count; i++) {
        const struct measurement *measurement = &source->measurements->items.items[i];
        if (!add_entry(&fresh, source, measurement,
                       measurements_text(source->measurements, measurement->name), err))
            return false;
    }
    return table_add_source(sql, &fresh.row, change, err);
}

// Without the result file at hand, the series that results have given stand for it.
static bool list_metrics_of_results(struct sql *sql, const struct results *results,
                                    const struct source_row *row, struct string_set *names_out,
                                    struct error *err)
{
    for (size_t i = 0; results && i < results->measurements.items.count; i++) {
        const struct measurement_key key =
            measurements_key(&results->measurements, &results->measurements.items.items[i]);
        if (strcmp(key.benchmark, row->benchmark) == 0 &&
            string_set_add(names_out, span_of(key.name), err) == NO_INDEX)
            return false;
    }
    CLEANUP(rows_deinit) struct rows rows = {0};
    if (!results && !sql_query(sql, &rows, err,
                               "SELECT metric FROM series WHERE benchmark = %Q AND device = %Q"
                               " AND project = %Q AND branch = %Q AND hardware = %Q"
                               " AND " IS_LISTED_SERIES,
                               row->benchmark, row->device, row->build.project, row->build.branch,
                               row->hardware))
        return false;
    for (size_t i = 0; i < rows.count; i++)
        if (string_set_add(names_out, span_of(rows_text(&rows, i, 0)), err) == NO_INDEX)
            return false;
    return true;
}

static bool measure_tied_source(struct sql *sql, const struct tied_trace *trace, row_number build,
                                row_number number, struct error *err)
{
    CLEANUP(stored_source_deinit) struct stored_source old = {0};
    CLEANUP(string_set_deinit) struct string_set of_results = {0};
    if (!stored_source_init(&old, sql, number, err) ||
        !list_metrics_of_results(sql, trace->results, &old.row, &of_results, err))
        return false;
    // Method tracing leaves a system trace of its extra iteration too, which is no run.
    const bool is_profiled = *old.row.profiler;
    if (is_profiled && trace->has_only_sections)
        return true;
    CLEANUP(new_source_deinit) struct new_source fresh = {.row = old.row};
    json_incref(fresh.row.labels);
    memset(&fresh.row.entries, 0, sizeof fresh.row.entries);
    const struct history_source source = {.measurements = trace->measurements};
    for (size_t i = 0; i < trace->measurements->items.count; i++) {
        const struct measurement *measurement = &trace->measurements->items.items[i];
        char metric[MAX_METRIC_NAME_BYTES] = "";
        text_join(metric, "", "%s%s", is_profiled ? PROFILED_PREFIX : "",
                  measurements_text(trace->measurements, measurement->name));
        if (string_set_find(&of_results, span_of(metric)) == NO_INDEX &&
            !add_entry(&fresh, &source, measurement, metric, err))
            return false;
    }
    return table_replace_measurements(sql, build, number, &fresh.row, err);
}

bool history_measure_tied_trace(struct sql *sql, const struct tied_trace *trace, struct error *err)
{
    CLEANUP(rows_deinit) struct rows found = {0};
    if (!sql_query(sql, &found, err,
                   "SELECT build, number FROM sources WHERE file_id = %Q AND %lld IN (0, build)"
                   " AND " IS_TIED_SOURCE,
                   trace->id.text, trace->results ? sql_count(trace->build_number) : 0))
        return false;
    for (size_t row = 0; row < found.count; row++)
        if (!measure_tied_source(sql, trace, rows_integer(&found, row, 0),
                                 rows_integer(&found, row, 1), err))
            return false;
    return true;
}

static bool is_same_place(const struct source_row *a, const struct source_row *b)
{
    return strcmp(a->build.project, b->build.project) == 0 &&
           strcmp(a->build.branch, b->build.branch) == 0 &&
           strcmp(a->build.build, b->build.build) == 0 && strcmp(a->device, b->device) == 0 &&
           strcmp(a->benchmark, b->benchmark) == 0 && a->recorded_at_ms == b->recorded_at_ms &&
           json_equal(a->labels, b->labels);
}

struct source_move {
    json_t *new_labels;
    uint64_t recorded_at_ms;
    row_number build;
    bool changes_device;
};

static bool move_source(struct sql *sql, row_number number, struct source_move move,
                        struct history_change *change, struct error *err)
{
    CLEANUP(stored_source_deinit) struct stored_source old = {0};
    if (!stored_source_init(&old, sql, number, err))
        return false;
    struct source_row row = old.row;
    row.recorded_at_ms = sql_count(move.recorded_at_ms);
    const struct hardware model = hardware_model(row.hardware);
    if (!apply_labels(&row, move.new_labels, old.row.build.build, model.text, err))
        return false;
    json_auto_t *owned_labels __attribute__((unused)) = row.labels;
    if (!move.changes_device)
        row.device = old.row.device;
    if (*row.benchmark)
        row.benchmark = label_or(move.new_labels, "benchmark", row.benchmark);
    if (is_same_place(&row, &old.row))
        return true;
    for (size_t i = 0; *row.benchmark && i < row.entries.count; i++)
        row.entries.items[i].benchmark = row.benchmark;
    return table_remove_source(sql, move.build, number, change, err) &&
           table_add_source(sql, &row, change, err);
}

// The file's own source comes first. Those for other devices in its build move along.
bool history_move_source(struct sql *sql, const struct content_id *id, json_t *old_labels,
                         json_t *new_labels, uint64_t recorded_at_ms, struct history_change *change,
                         struct error *err)
{
    CLEANUP(rows_deinit) struct rows found = {0};
    if (!sql_query(sql, &found, err,
                   "SELECT build, sources.number FROM sources JOIN builds ON builds.number = build"
                   " WHERE file_id = %Q AND project = %Q AND branch = %Q"
                   " AND name = coalesce(%Q, name)"
                   " ORDER BY device = coalesce(%Q, device) DESC, sources.number",
                   id->text, label_or(old_labels, "project", ""),
                   label_or(old_labels, "branch", ""), label_or(old_labels, "build", NULL),
                   label_or(old_labels, "device", NULL)))
        return false;
    // A tied trace's label `device` only repeats its results, unless the user has changed it.
    const bool has_new_device =
        !json_equal(json_object_get(old_labels, "device"), json_object_get(new_labels, "device"));
    for (size_t row = 0; row < found.count; row++) {
        const struct source_move move = {new_labels, recorded_at_ms, rows_integer(&found, 0, 0),
                                         .changes_device = row == 0 && has_new_device};
        if (rows_integer(&found, row, 0) == move.build &&
            !move_source(sql, rows_integer(&found, row, 1), move, change, err))
            return false;
    }
    return true;
}
