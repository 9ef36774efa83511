// Series as CSV.
#include "parser/base/escape.h"
#include "parser/base/timestamp.h"
#include "parser/write/trend_reports.h"

#include <math.h>

struct row {
    const struct trend_series *series;
    const struct trend_build *build;
    const struct trend_step *step; // The one that begins at this build, or NULL.
};

static int compare_by_time(const void *left, const void *right)
{
    const struct row *a = left;
    const struct row *b = right;
    if (a->build->recorded_at_ms != b->build->recorded_at_ms)
        return a->build->recorded_at_ms < b->build->recorded_at_ms ? -1 : 1;
    if (a->series != b->series)
        return a->series < b->series ? -1 : 1;
    return (a->build > b->build) - (a->build < b->build);
}

static void write_text_cell(struct writer *out, const char *text)
{
    write_char(out, ',');
    if (text && *text)
        write_csv_field(out, text);
}

static void write_real_cell(struct writer *out, double value)
{
    write_char(out, ',');
    if (isfinite(value))
        write_real(out, value);
}

static void write_row(struct writer *out, const struct row *row)
{
    const struct trend_series *series = row->series;
    const struct trend_build *build = row->build;
    if (build->recorded_at_ms)
        write_unescaped(out, format_timestamp((uint64_t)build->recorded_at_ms).text);
    const char *texts[] = {series->project, series->branch, series->device, series->benchmark,
                           series->metric,  series->unit,   build->name};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        write_text_cell(out, texts[i]);
    double least = NAN;
    double most = NAN;
    for (size_t i = 0; i < build->run_count; i++) {
        least = fmin(least, build->runs[i]);
        most = fmax(most, build->runs[i]);
    }
    write_real_cell(out, build->median);
    write_real_cell(out, least);
    write_real_cell(out, most);
    write_text_cell(out, row->step ? trend_direction_name(trend_direction_of(
                                         series->is_lower_better, &row->step->found))
                                         ?: "changed"
                                   : NULL);
    write_real_cell(out, row->step ? step_change_percent(&row->step->found) : NAN);
    write_text_cell(out, build->restart);
    write_text_cell(out, series->variant);
    write_char(out, '\n');
}

// The rows are in order of time, without which Grafana refuses a table of several series.
bool write_trends_csv(const struct trends *trends, struct writer *out, struct error *err)
{
    size_t count = 0;
    for (size_t i = 0; i < trends->series.count; i++)
        count += trends->series.items[i].builds.count;
    CLEANUP(free_pointer) struct row *rows = allocate(count, sizeof *rows, err);
    if (!rows)
        return false;
    struct row *first = rows;
    for (size_t i = 0; i < trends->series.count; i++) {
        const struct trend_series *series = &trends->series.items[i];
        for (size_t build = 0; build < series->builds.count; build++)
            first[build] = (struct row){series, &series->builds.items[build], NULL};
        for (size_t step = 0; step < series->steps.count; step++)
            first[series->steps.items[step].found.index].step = &series->steps.items[step];
        first += series->builds.count;
    }
    qsort(rows, count, sizeof *rows, compare_by_time);
    write_unescaped(out, "recorded_at,project,branch,device,benchmark,metric,unit,build,median,min,"
                         "max,step,change_percent,restart,variant\n");
    for (size_t i = 0; i < count && !writer_failed(out); i++)
        write_row(out, &rows[i]);
    return true;
}
