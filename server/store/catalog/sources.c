#include "server/store/catalog/tables.h"

// An upload measures its own trace. The background does so only if the upload has not by then.
enum { UPLOAD_MEASURING_MS = 10 * 60 * 1000 };

static const char *label_of(const json_t *labels, const char *key)
{
    const json_t *value = json_object_get(labels, key);
    return json_string_length(value) ? json_string_value(value) : NULL;
}

static struct short_text build_upload_default_name(const struct build_upload *upload)
{
    struct short_text name = {""};
    text_join(name.text, "", "%.*s", SHORT_ID_DIGITS, upload->id.text);
    return name;
}

static bool is_trace_on_its_own(const struct stored_file *file)
{
    return file->kind == &trace_kind && !file->results_id.text[0] &&
           label_of(file->labels, "benchmark");
}

bool stored_file_is_measured_trace(const struct stored_file *file)
{
    return file->results_id.text[0] || is_trace_on_its_own(file);
}

// A file that is uploaded again keeps its labels. But two builds, or two phones, can have equal
// results, such as counts of allocations, and each must get them.
static bool names_other_place(const json_t *sent_labels, const struct stored_file *file)
{
    static const char *const keys[] = {"project", "branch", "build", "device"};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        const json_t *sent = json_object_get(sent_labels, keys[i]);
        const json_t *stored = json_object_get(file->labels, keys[i]);
        if (sent && stored && !json_equal(sent, stored))
            return true;
    }
    return false;
}

bool table_is_source_elsewhere(const struct stored_file *file, const json_t *sent_labels)
{
    return (file->kind == &results_kind || stored_file_is_measured_trace(file)) &&
           names_other_place(sent_labels, file);
}

// An upload that names no build may have files that are in one already.
static bool note_build_name(struct sql *sql, const struct history_source *added,
                            const struct file_source *source, struct error *err)
{
    CLEANUP(rows_deinit) struct rows builds = {0};
    free(source->upload->build_name);
    source->upload->build_name = NULL;
    if (!sql_query(sql, &builds, err,
                   "SELECT name, build FROM sources JOIN builds ON builds.number = build"
                   " WHERE file_id = %Q AND name = coalesce(%Q, name) AND project = %Q"
                   " AND branch = %Q ORDER BY sources.number",
                   added->id.text, label_of(source->sent_labels, "build"),
                   label_of(added->labels, "project") ?: "",
                   label_of(added->labels, "branch") ?: ""))
        return false;
    source->upload->build_number = rows_number(&builds, 0, 1);
    return rows_copy(&builds, 0, 0, &source->upload->build_name, err);
}

static bool add_source(struct sql *sql, const struct stored_file *file,
                       const struct file_source *source, const struct measurements *measurements,
                       const char *unnamed_build, struct error *err)
{
    bool is_elsewhere = names_other_place(source->sent_labels, file);
    json_auto_t *labels = json_copy(is_elsewhere ? source->sent_labels : file->labels);
    const char *benchmark = source->benchmark ?: label_of(file->labels, "benchmark");
    if (!labels || (benchmark && json_object_set_new(labels, "benchmark", json_string(benchmark))))
        return error_no_memory(err);
    struct history_source added = {
        .id = file->id,
        .recorded_at_ms = is_elsewhere ? source->upload->recorded_at_ms : file->recorded_at_ms,
        .labels = labels,
        .unnamed_build = unnamed_build,
        .results = source->results,
        .measurements = measurements,
        .profiler = source->profiler,
    };
    return history_add(sql, &added, &source->upload->change, err) &&
           note_build_name(sql, &added, source, err);
}

static bool is_read_alike(const struct stored_file *a, const struct stored_file *b)
{
    return content_id_equals(&a->mapping, &b->mapping) && strcmp(a->app ?: "", b->app ?: "") == 0;
}

bool table_set_measuring_due(struct sql *sql, const struct content_id *id, uint64_t after_ms,
                             struct error *err)
{
    return sql_run(sql, err, "UPDATE files SET measure_after_ms = %lld WHERE id = %Q",
                   sql_count(after_ms), id->text);
}

bool table_follow_change(struct sql *sql, const struct stored_file *before,
                         const struct stored_file *after, struct build_upload *upload,
                         struct error *err)
{
    CLEANUP(history_change_deinit) struct history_change own_change = {0};
    struct history_change *change = upload ? &upload->change : &own_change;
    if (is_trace_on_its_own(before) && !is_trace_on_its_own(after))
        return history_remove_source(sql, &after->id, change, err);
    if (stored_file_is_measured_trace(after) &&
        (!stored_file_is_measured_trace(before) || !is_read_alike(before, after)) &&
        !table_set_measuring_due(sql, &after->id,
                                 upload ? calendar_now_ms() + UPLOAD_MEASURING_MS : 0, err))
        return false;
    return !stored_file_has_moved(before, after) ||
           history_move_source(sql, &after->id, before->labels, after->labels,
                               after->recorded_at_ms, change, err);
}

bool table_add_result_source(struct sql *sql, const struct stored_file *file,
                             const struct file_source *source, struct error *err)
{
    return add_source(sql, file, source, source->benchmark ? NULL : &source->results->measurements,
                      build_upload_default_name(source->upload).text, err);
}

// The trace stays in its build, which perhaps no label names. A trace that several builds share
// keeps its numbers.
static bool replace_source(struct sql *sql, const struct stored_file *trace,
                           const struct file_source *source,
                           const struct measurements *measurements, struct error *err)
{
    CLEANUP(rows_deinit) struct rows builds = {0};
    if (trace->is_measuring_due &&
        !sql_query(sql, &builds, err,
                   "SELECT name FROM sources JOIN builds ON builds.number = build"
                   " WHERE file_id = %Q",
                   trace->id.text))
        return false;
    if (builds.count != 1)
        return add_source(sql, trace, source, measurements,
                          build_upload_default_name(source->upload).text, err);
    return history_remove_source(sql, &trace->id, &source->upload->change, err) &&
           add_source(sql, trace, source, measurements, rows_text(&builds, 0, 0), err);
}

static bool put_measurements(struct sql *sql, const struct stored_file *trace,
                             const struct file_source *source,
                             const struct measurements *measurements, struct error *err)
{
    if (!trace->results_id.text[0])
        return !is_trace_on_its_own(trace) || replace_source(sql, trace, source, measurements, err);
    const struct tied_trace tied = {.id = trace->id,
                                    .measurements = measurements,
                                    .has_only_sections = source->has_only_sections,
                                    .results = source->results,
                                    .build_number = source->upload->build_number};
    return history_measure_tied_trace(sql, &tied, err);
}

bool catalog_put_measurements(struct database *catalog, const struct stored_file *trace,
                              const struct file_source *source,
                              const struct measurements *measurements, struct error *err)
{
    CLEANUP(sql_release) struct sql *sql = sql_begin(catalog, SQL_WRITER, err);
    CLEANUP(stored_file_deinit) struct stored_file now = {0};
    if (!sql || !table_select_file(sql, &trace_kind, &trace->id, &now, err))
        return err->kind == ERROR_NOT_FOUND;
    if (!is_read_alike(trace, &now))
        return true;
    return (!measurements || put_measurements(sql, &now, source, measurements, err)) &&
           sql_run(sql, err, "UPDATE files SET measure_after_ms = NULL WHERE id = %Q",
                   trace->id.text) &&
           sql_commit(sql, err);
}

bool catalog_find_unmeasured(struct database *catalog, struct stored_file *trace_out,
                             struct error *err)
{
    CLEANUP(sql_release) struct sql *sql = sql_take(catalog, SQL_READER, err);
    CLEANUP(rows_deinit) struct rows rows = {0};
    if (!sql || !sql_query(sql, &rows, err,
                           "SELECT id FROM files WHERE measure_after_ms <= %lld"
                           " ORDER BY recorded_at_ms, sequence LIMIT 1",
                           sql_count(calendar_now_ms())))
        return false;
    if (!rows.count)
        return error_set(err, ERROR_NOT_FOUND, "not_found", "No trace waits to be measured.");
    struct content_id id;
    return table_read_id(&rows, 0, &id, err) &&
           table_select_file(sql, &trace_kind, &id, trace_out, err);
}

void removed_build_deinit(struct removed_build *build)
{
    file_list_deinit(&build->files);
}

static bool check_names_one_build(struct sql *sql, struct build_name name, struct error *err)
{
    CLEANUP(rows_deinit) struct rows found = {0};
    if (!sql_query(sql, &found, err,
                   "SELECT project, branch FROM builds WHERE name = %Q"
                   " AND project = coalesce(%Q, project) AND branch = coalesce(%Q, branch)"
                   " ORDER BY project, branch LIMIT 2",
                   name.build, name.project, name.branch))
        return false;
    if (!found.count)
        return error_set(err, ERROR_NOT_FOUND, "build_not_found",
                         "No build '%.64s' has measurements%s. It may have been deleted.",
                         name.build, name.project || name.branch ? " there" : "");
    return found.count == 1 ||
           error_set(err, ERROR_CONFLICT, "ambiguous_build",
                     "Several builds have this name, so none was deleted. Add "
                     "'project=%.40s&branch=%.40s' or 'project=%.40s&branch=%.40s', for example.",
                     rows_text(&found, 0, 0), rows_text(&found, 0, 1), rows_text(&found, 1, 0),
                     rows_text(&found, 1, 1));
}

static bool list_if_stored(struct sql *sql, const struct content_id *id,
                           struct removed_build *build, struct error *err)
{
    CLEANUP(stored_file_deinit) struct stored_file file = {0};
    if (!table_select_file(sql, &trace_kind, id, &file, err) &&
        (err->kind != ERROR_NOT_FOUND || !table_select_file(sql, &results_kind, id, &file, err)))
        return err->kind == ERROR_NOT_FOUND;
    bool is_in_other_build = false;
    if (!history_has_source(sql, id, &is_in_other_build, err))
        return false;
    if (file.pinned || is_in_other_build) {
        build->kept_count++;
        return true;
    }
    if (!array_push(&build->files.files, err, file))
        return false;
    file = (struct stored_file){0};
    return true;
}

bool catalog_remove_build(struct database *catalog, struct build_name name,
                          struct removed_build *build_out, struct error *err)
{
    CLEANUP(sql_release) struct sql *sql = sql_begin(catalog, SQL_WRITER, err);
    CLEANUP(history_change_deinit) struct history_change change = {0};
    content_id_list sources = {0};
    bool is_done = sql && check_names_one_build(sql, name, err) &&
                   history_remove_build(sql, name, &sources, &change, err);
    for (size_t i = 0; is_done && i < sources.count; i++)
        is_done = list_if_stored(sql, &sources.items[i], build_out, err);
    free(sources.items);
    return is_done && sql_commit(sql, err);
}
