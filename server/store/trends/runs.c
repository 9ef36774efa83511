#include "server/store/trends/runs.h"

// Takes the next of a point's sources.
static bool next_source(struct span *rest, uint64_t *source_out)
{
    return rest->length && span_to_u64(span_split(rest, ','), 10, source_out);
}

bool sources_collect(struct span sources, struct id_map *numbers, struct error *err)
{
    for (uint64_t source = 0; next_source(&sources, &source);)
        if (!id_map_at(numbers, source, 0, err))
            return false;
    return true;
}

void source_labels_deinit(struct source_labels *labels)
{
    id_map_deinit(&labels->first_label);
    rows_deinit(&labels->rows);
}

bool source_labels_init(struct source_labels *labels, struct sql *sql, const struct id_map *sources,
                        struct trends *trends, struct error *err)
{
    const struct rows *rows = &labels->rows;
    CLEANUP(sql_list_deinit) struct sql_list test = {0};
    sql_list_test_numbers(&test, sources);
    if (!sql_query(sql, &labels->rows, err,
                   "SELECT source, key, value FROM source_labels WHERE source %s"
                   " ORDER BY source, key",
                   sql_list_text(&test)))
        return false;
    CLEANUP(free_pointer) struct trend_label *all = allocate(rows->count, sizeof *all, err);
    if (!all)
        return false;
    for (uint32_t row = 0; row < rows->count; row++)
        if (!id_map_at(&labels->first_label, rows_number(rows, row, 0), row, err) ||
            !trends_keep_text(trends, rows_text(rows, row, 1), &all[row].name, err) ||
            !trends_keep_text(trends, rows_text(rows, row, 2), &all[row].value, err))
            return false;
    labels->labels = trends_keep(trends, all, rows->count * sizeof *all, err);
    return labels->labels != NULL;
}

static bool has_label(const struct trend_label *labels, size_t count, const char *name)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(labels[i].name, name) == 0)
            return true;
    return false;
}

// The sources of a build mostly have the same keys, and then nothing is copied.
static bool add_labels(struct trend_build *build, const struct trend_label *added, size_t count,
                       struct trends *trends, struct error *err)
{
    size_t kept_count = 0;
    for (size_t i = 0; i < build->label_count; i++)
        kept_count += !has_label(added, count, build->labels[i].name);
    if (kept_count) {
        CLEANUP(free_pointer)
        struct trend_label *all = allocate(kept_count + count, sizeof *all, err);
        if (!all)
            return false;
        for (size_t i = 0, place = 0; i < build->label_count; i++)
            if (!has_label(added, count, build->labels[i].name))
                all[place++] = build->labels[i];
        memcpy(all + kept_count, added, count * sizeof *all);
        added = trends_keep(trends, all, (kept_count + count) * sizeof *all, err);
    }
    build->labels = added;
    build->label_count = added ? kept_count + count : 0;
    return added != NULL;
}

bool source_labels_apply(const struct source_labels *labels, struct span sources,
                         struct trend_build *build, struct trends *trends, struct error *err)
{
    for (uint64_t source = 0; next_source(&sources, &source);) {
        const uint32_t first = id_map_get(&labels->first_label, source);
        size_t end = first;
        while (end < labels->rows.count && rows_number(&labels->rows, end, 0) == source)
            end++;
        if (end > first && !add_labels(build, labels->labels + first, end - first, trends, err))
            return false;
    }
    return true;
}

static bool read_labels(struct sql *sql, const struct stretch *stretches, size_t count,
                        struct trends *trends, struct source_labels *labels_out, struct error *err)
{
    CLEANUP(id_map_deinit) struct id_map seen = {0};
    for (const struct stretch *stretch = stretches; stretch < stretches + count; stretch++)
        for (size_t i = 0; i < stretch->count; i++)
            if (!sources_collect(stretch->points[i].sources, &seen, err))
                return false;
    return source_labels_init(labels_out, sql, &seen, trends, err);
}

// The measurements of one series.
struct measured {
    struct rows rows;
    struct id_map row_of_source;
};

static void measured_deinit(struct measured *measured)
{
    rows_deinit(&measured->rows);
    id_map_deinit(&measured->row_of_source);
}

static bool measured_init(struct measured *measured, struct sql *sql, const struct stretch *stretch,
                          struct error *err)
{
    uint64_t least = UINT64_MAX;
    uint64_t most = 0;
    for (size_t i = 0; i < stretch->count; i++) {
        uint64_t source = 0;
        for (struct span rest = stretch->points[i].sources; next_source(&rest, &source);) {
            least = min_u64(least, source);
            most = max_u64(most, source);
        }
    }
    if (!sql_query(sql, &measured->rows, err,
                   "SELECT source, runs FROM measurements WHERE series = %lld"
                   " AND source BETWEEN %lld AND %lld",
                   stretch->series, sql_count(least), sql_count(most)))
        return false;
    for (uint32_t row = 0; row < measured->rows.count; row++)
        if (!id_map_at(&measured->row_of_source, rows_number(&measured->rows, row, 0), row, err))
            return false;
    return true;
}

// A build that was run again has the runs of all its sources.
static bool read_series(struct sql *sql, const struct stretch *stretch,
                        const struct source_labels *labels, struct trend_series *series,
                        struct trends *trends, struct error *err)
{
    CLEANUP(measured_deinit) struct measured measured = {0};
    CLEANUP(real_list_deinit) real_list runs = {0};
    if (!measured_init(&measured, sql, stretch, err))
        return false;
    for (size_t i = 0; i < stretch->count; i++) {
        struct trend_build *build = &series->builds.items[i];
        uint64_t source = 0;
        runs.count = 0;
        for (struct span rest = stretch->points[i].sources; next_source(&rest, &source);) {
            const uint32_t row = id_map_get(&measured.row_of_source, source);
            if (!real_list_parse(&runs, rows_text(&measured.rows, row, 1), err))
                return false;
        }
        build->run_count = runs.count;
        build->runs = trends_keep(trends, runs.items, runs.count * sizeof *runs.items, err);
        if (!build->runs ||
            !source_labels_apply(labels, stretch->points[i].sources, build, trends, err))
            return false;
    }
    return true;
}

bool runs_read(struct sql *sql, const struct stretch *stretches, struct trend_series *series,
               size_t count, struct trends *trends, struct error *err)
{
    CLEANUP(source_labels_deinit) struct source_labels labels = {0};
    if (!read_labels(sql, stretches, count, trends, &labels, err))
        return false;
    for (size_t i = 0; i < count; i++)
        if (!read_series(sql, &stretches[i], &labels, &series[i], trends, err))
            return false;
    return true;
}
