// Series as JSON, whole or as an overview.
#include "parser/base/timestamp.h"
#include "parser/trends/sides.h"
#include "parser/write/json.h"
#include "parser/write/trend_reports.h"
#include "parser/write/trend_words.h"

static const char *direction_of(const struct trend_series *series, const struct trend_step *step)
{
    return trend_direction_name(trend_direction_of(series->is_lower_better, &step->found));
}

static void put_labels(struct json *json, const struct trend_build *build)
{
    json_open(json, "labels", '{');
    for (size_t i = 0; i < build->label_count; i++) {
        json_put_text(json, NULL, build->labels[i].name);
        write_char(json->out, ':');
        write_json_string(json->out, build->labels[i].value);
    }
    json_close(json, '}');
}

static void put_time(struct json *json, const struct trend_build *build)
{
    if (json_has(json, "recorded_at", build->recorded_at_ms))
        json_put_text(json, "recorded_at", format_timestamp((uint64_t)build->recorded_at_ms).text);
}

static void put_build(struct json *json, const struct trend_build *build)
{
    json_open(json, NULL, '{');
    json_put_text(json, "build", build->name);
    put_time(json, build);
    json_put_real(json, "median", build->median);
    json_open(json, "runs", '[');
    for (size_t i = 0; i < build->run_count; i++)
        json_put_real(json, NULL, build->runs[i]);
    json_close(json, ']');
    put_labels(json, build);
    json_put_text(json, "restart", build->restart);
    if (build->traces) {
        json_open(json, "traces", '[');
        for (size_t i = 0; i < build->trace_count; i++)
            json_put_text(json, NULL, build->traces[i].id);
        json_close(json, ']');
    }
    json_close(json, '}');
}

static void put_side(struct json *json, const char *key, const struct step_side *side)
{
    json_open(json, key, '[');
    for (size_t i = 0; i < side->count; i++)
        json_put_text(json, NULL, side->traces[i]->id);
    json_close(json, ']');
}

// The parameters of the comparison that the step leads to.
static void put_comparison(struct json *json, const struct trend_series *series,
                           const struct trend_step *step)
{
    struct step_sides sides;
    if (!json_has(json, "compare", step_sides_find(series, step, &sides)))
        return;
    json_open(json, "compare", '{');
    put_side(json, "base", &sides.before);
    put_side(json, "head", &sides.after);
    if (step->needs_all_threads)
        json_put_text(json, "thread", "all");
    json_close(json, '}');
}

static void put_triage(struct json *json, const struct trend_step *step)
{
    json_put_text(json, "status", step_status_names[step->triage.status]);
    json_put_text(json, "comment", step->triage.comment);
    if (json_has(json, "triaged_at", step->triage.changed_at_ms))
        json_put_text(json, "triaged_at", format_timestamp(step->triage.changed_at_ms).text);
    json_put_text(json, "undone_by", step->undone_by);
    if (!json_has(json, "commits", step->commits.base))
        return;
    json_open(json, "commits", '{');
    json_put_text(json, "base", step->commits.base);
    json_put_text(json, "head", step->commits.head);
    json_put_text(json, "url", step->commits.url);
    json_close(json, '}');
}

static void put_step_size(struct json *json, const struct trend_series *series,
                          const struct trend_step *step)
{
    const struct step *found = &step->found;
    json_put_text(json, "id", step->id);
    json_put_text(json, "build", series->builds.items[found->index].name);
    json_put_text(json, "direction", direction_of(series, step));
    json_put_real(json, "change_percent", step_change_percent(found));
    json_put_text(json, "change", format_step_change(found, series->unit).text);
    json_put_real(json, "before", found->before);
    json_put_real(json, "after", found->after);
    json_put_text(json, "cause", step->cause);
    put_triage(json, step);
}

static void put_step(struct json *json, const struct trend_series *series,
                     const struct trend_step *step)
{
    const struct step *found = &step->found;
    json_open(json, NULL, '{');
    put_step_size(json, series, step);
    json_put_number(json, "index", found->index);
    json_put_number(json, "first_suspect", found->first_suspect);
    json_put_number(json, "last_suspect", found->last_suspect);
    json_put_number(json, "found_at", found->found_at);
    if (series->builds.items[found->index].traces)
        put_comparison(json, series, step);
    json_close(json, '}');
}

static void put_series_name(struct json *json, const struct trend_series *series)
{
    json_put_text(json, "id", series->id);
    json_put_text(json, "title", trend_title(series).text);
    json_put_text(json, "project", series->project);
    json_put_text(json, "benchmark", series->benchmark);
    json_put_text(json, "metric", series->metric);
    json_put_text(json, "unit", series->unit);
    json_put_text(json, "device", series->device);
    json_put_text(json, "variant", series->variant);
    json_put_text(json, "branch", series->branch);
    json_put_flag(json, "lower_is_better", series->is_lower_better);
}

static void put_budgets(struct json *json, const struct trend_series *series)
{
    json_open(json, "budgets", '[');
    for (size_t i = 0; i < series->budget_count; i++) {
        const struct trend_budget *budget = &series->budgets[i];
        json_open(json, NULL, '{');
        json_put_text(json, "id", budget->id);
        json_put_text(json, "budget", budget->text);
        json_put_real(json, "max", budget->max);
        json_put_flag(json, "exceeded", trend_exceeds(series, budget));
        json_close(json, '}');
    }
    json_close(json, ']');
}

static void put_series(struct json *json, const struct trend_series *series)
{
    json_open(json, NULL, '{');
    put_series_name(json, series);
    json_put_flag(json, "stopped", series->has_stopped);
    json_put_flag(json, "has_earlier_builds", series->has_earlier_builds);
    json_put_flag(json, "only_for_budgets", series->is_only_for_budgets);
    put_budgets(json, series);
    json_open(json, "builds", '[');
    for (size_t i = 0; i < series->builds.count; i++)
        put_build(json, &series->builds.items[i]);
    json_close(json, ']');
    json_open(json, "steps", '[');
    for (size_t i = 0; i < series->steps.count; i++)
        put_step(json, series, &series->steps.items[i]);
    json_close(json, ']');
    json_close(json, '}');
}

static void put_page(struct json *json, const struct trends *trends)
{
    const uint64_t next_offset = trends->page.offset + trends->series.count;
    json_put_number(json, "total", trends->page.total);
    json_put_number_or_null(json, "next_offset", next_offset < trends->page.total, next_offset);
}

bool write_trends_json(const struct trends *trends, struct writer *out, struct error *err)
{
    (void)err;
    struct json json = {.out = out};
    json_open(&json, NULL, '{');
    if (trends->page.is_known)
        put_page(&json, trends);
    json_open(&json, "series", '[');
    for (size_t i = 0; i < trends->series.count && !writer_failed(out); i++)
        put_series(&json, &trends->series.items[i]);
    write_unescaped(out, "]}\n");
    return true;
}

static void put_series_row(struct json *json, const struct trend_series *series)
{
    const struct trend_build *latest = &series->builds.items[series->builds.count - 1];
    json_open(json, NULL, '{');
    put_series_name(json, series);
    json_put_flag(json, "stopped", series->has_stopped);
    json_put_number(json, "build_count", series->stored_build_count);
    put_budgets(json, series);
    json_open(json, "latest", '{');
    json_put_text(json, "build", latest->name);
    put_time(json, latest);
    json_put_real(json, "median", latest->median);
    json_close(json, '}');
    JSON_COLUMN(json, "recent", series->builds, json_put_real, item->median);
    json_open(json, "steps", '[');
    if (series->steps.count)
        put_step(json, series, &series->steps.items[series->steps.count - 1]);
    json_close(json, ']');
    json_close(json, '}');
}

static void put_listed_step(struct json *json, const struct trend_series *series)
{
    const struct trend_step *step = &series->steps.items[0];
    const struct trend_build *builds = series->builds.items;
    json_open(json, NULL, '{');
    put_step_size(json, series, step);
    put_time(json, &builds[step->found.index]);
    put_labels(json, &builds[step->found.index]);
    json_put_text(json, "first_suspect_build", builds[step->found.first_suspect].name);
    json_put_text(json, "last_suspect_build", builds[step->found.last_suspect].name);
    json_open(json, "series", '{');
    put_series_name(json, series);
    json_close(json, '}');
    json_close(json, '}');
}

void write_trend_overview_json(const struct trend_overview *overview, struct writer *out)
{
    const struct trends *trends = &overview->series;
    struct json json = {.out = out};
    json_open(&json, NULL, '{');
    put_page(&json, trends);
    json_put_number(&json, "stopped_total", overview->stopped_total);
    json_open(&json, "series", '[');
    for (size_t i = 0; i < trends->series.count; i++)
        put_series_row(&json, &trends->series.items[i]);
    json_close(&json, ']');
    json_put_number(&json, "steps_total", overview->steps.page.total);
    json_open(&json, "steps", '[');
    for (size_t i = 0; i < overview->steps.series.count; i++)
        put_listed_step(&json, &overview->steps.series.items[i]);
    json_close(&json, ']');
    json_open(&json, "choices", '{');
    for (size_t i = 0; i < TREND_CHOICE_COUNT; i++)
        json_put_texts(&json, trend_choice_names[i], overview->choices[i].items,
                       overview->choices[i].count);
    write_unescaped(out, "}}\n");
}
