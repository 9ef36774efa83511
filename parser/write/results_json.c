// A comparison of benchmark results as JSON.
#include "parser/write/comparison_reports.h"
#include "parser/write/comparison_words.h"
#include "parser/write/results_reports.h"
#include "parser/write/results_words.h"
#include "parser/write/shown_rows.h"

static void put_text_or_null(struct json *json, const char *key, const char *text)
{
    json_put_text(json, key, *text ? text : NULL);
}

static void put_real_or_null(struct json *json, const char *key, bool is_known, double value)
{
    if (json_has(json, key, is_known))
        json_put_real(json, key, value);
}

static void put_files(struct json *json, const struct results_comparison *comparison,
                      enum side side)
{
    json_open(json, side_names[side], '[');
    for (size_t i = 0; i < comparison->files[side].count; i++) {
        const struct compared_file *file = &comparison->files[side].items[i];
        json_open(json, NULL, '{');
        json_put_text(json, "name", file->name);
        if (*file->id)
            json_put_text(json, "id", file->id);
        put_text_or_null(json, "device", file->device.text);
        json_put_flag(json, "left_out", file->duplicate != DUPLICATE_NONE);
        json_close(json, '}');
    }
    json_close(json, ']');
}

static void put_metric(struct json *json, const struct metric_change *change)
{
    static const struct measurement no_runs;
    json_open(json, NULL, '{');
    json_put_text(json, "benchmark", change->key.benchmark);
    put_text_or_null(json, "device", change->key.device);
    json_put_text(json, "name", change->key.name);
    put_text_or_null(json, "unit", change->unit);
    json_put_text(json, "outcome", metric_outcome_names[change->outcome]);
    for (enum side side = 0; side < SIDE_COUNT; side++)
        put_real_or_null(json, side_names[side], change->sides[side], change->medians[side]);
    put_real_or_null(json, "change", metric_change_has_both(change),
                     metric_change_difference(change));
    json_put_real(json, "change_percent", metric_change_percent(change));
    put_real_or_null(json, "low", change->has_interval, change->low);
    put_real_or_null(json, "high", change->has_interval, change->high);
    put_real_or_null(json, "p", change->has_interval, change->p);
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        const struct measurement *own = change->sides[side] ? change->sides[side] : &no_runs;
        JSON_COLUMN(json, side == SIDE_BASE ? "base_runs" : "head_runs", own->runs, json_put_real,
                    *item);
    }
    json_close(json, '}');
}

static void put_explanation(struct json *json, const struct explanation *explanation)
{
    static const struct causes none;
    const struct comparison *traces = &explanation->comparison;
    const bool has_failed = explanation->failure.kind != ERROR_NONE;
    json_open(json, NULL, '{');
    json_put_text(json, "benchmark", explanation->key.benchmark);
    put_text_or_null(json, "device", explanation->key.device);
    json_put_text(json, "source",
                  has_failed ? NULL : source_names[runs_at(&explanation->runs, 0)->source]);
    json_put_text(json, "summary", explanation_describe(explanation).text);
    json_put_causes(json, "causes", traces, has_failed ? &none : &traces->causes);
    json_put_causes(json, "largest_changes", traces, has_failed ? &none : &traces->largest_changes);
    if (explanation->page_query)
        json_put_text(json, "query", explanation->page_query);
    json_close(json, '}');
}

void write_results_comparison_json(const struct results_comparison *comparison, struct writer *out)
{
    const struct query *query = comparison->query;
    const size_t runs_needed = results_comparison_runs_needed(comparison);
    const struct comparison_warnings warnings = results_warnings(comparison);
    struct json json = {.out = out};
    json_open(&json, NULL, '{');
    json_put_text(&json, "verdict", verdict_names[comparison->verdict]);
    json_put_text(&json, "reason", results_describe_verdict(comparison).text);
    json_put_text(&json, "scope", results_describe_scope(comparison).text);
    json_put_text(&json, "source", "results");
    json_put_comparison_warnings(&json, &warnings);
    json_put_number_or_null(&json, "runs_needed", runs_needed, runs_needed);
    json_put_gate(&json, &query->gate);
    put_files(&json, comparison, SIDE_BASE);
    put_files(&json, comparison, SIDE_HEAD);
    json_open(&json, "explanations", '[');
    for (size_t i = 0; i < comparison->explanation_count; i++)
        if (comparison->explanations[i].is_compared)
            put_explanation(&json, &comparison->explanations[i]);
    json_close(&json, ']');
    json_put_number(&json, "metric_count", comparison->rows.count);
    json_open(&json, "metrics", '[');
    const struct shown_rows rows = shown_rows(comparison->rows.count, query);
    for (size_t i = rows.first; i < rows.end; i++)
        put_metric(&json, &comparison->rows.items[i]);
    write_unescaped(out, "]}\n");
}
