// A comparison of benchmark results for people: in a terminal, and as a comment on a pull request.
#include "parser/write/comparison_reports.h"
#include "parser/write/comparison_words.h"
#include "parser/write/markdown.h"
#include "parser/write/results_reports.h"
#include "parser/write/results_words.h"
#include "parser/write/shown_rows.h"
#include "parser/write/text_table.h"
#include "parser/write/trend_words.h"

#include <stdio.h>

enum { COLUMN_COUNT = 6 };

struct page {
    const struct results_comparison *comparison;
    struct writer *out;
    bool is_markdown;
    const char *url;
};

static void write_name(const struct page *page, const char *name, bool is_in_table)
{
    write_report_name(page->out, name, page->is_markdown, is_in_table);
}

static bool has_several_devices(const struct results_comparison *comparison)
{
    const char *first = comparison->files[SIDE_HEAD].items[0].device.text;
    for (enum side side = 0; side < SIDE_COUNT; side++)
        for (size_t i = 0; i < comparison->files[side].count; i++)
            if (strcmp(comparison->files[side].items[i].device.text, first) != 0)
                return true;
    return false;
}

static void write_benchmark(const struct page *page, struct measurement_key key, bool is_in_table)
{
    write_name(page, short_benchmark_name(key.benchmark), is_in_table);
    if (*key.device && has_several_devices(page->comparison)) {
        write_unescaped(page->out, " on ");
        write_name(page, key.device, is_in_table);
    }
}

static void write_explanation(const struct page *page, const struct explanation *explanation)
{
    const struct comparison *traces = &explanation->comparison;
    write_unescaped(page->out, page->is_markdown ? "\n**" : "\n");
    write_benchmark(page, explanation->key, false);
    write_format(page->out, "%s %s", page->is_markdown ? ":**" : ":",
                 explanation_describe(explanation).text);
    if (page->url && explanation->page_query && explanation->failure.kind == ERROR_NONE) {
        write_format(page->out, " [Flame graph](%s/compare?", page->url);
        write_unescaped(page->out, explanation->page_query);
        write_char(page->out, ')');
    }
    write_char(page->out, '\n');
    if (explanation->failure.kind == ERROR_NONE)
        write_comparison_causes(traces,
                                traces->causes.count ? &traces->causes : &traces->largest_changes,
                                page->is_markdown, page->out);
}

static void write_explanations(const struct page *page)
{
    const struct results_comparison *comparison = page->comparison;
    bool has_any = false;
    for (size_t i = 0; i < comparison->explanation_count; i++) {
        has_any |= comparison->explanations[i].is_compared;
        if (comparison->explanations[i].is_compared)
            write_explanation(page, &comparison->explanations[i]);
    }
    if (comparison->explanation_count && !has_any)
        write_unescaped(page->out,
                        "\nTo see the cause, give each side the benchmark's whole output "
                        "folder, with its traces.\n");
}

// Leaves the row open for the names.
static void write_cells(const struct page *page, const char *const cells[COLUMN_COUNT])
{
    static const int widths[COLUMN_COUNT] = {-12, 10, 10, 10, 8, 24};
    write_open_row(page->out, page->is_markdown, widths, cells, COLUMN_COUNT);
}

static void write_row(const struct page *page, const struct metric_change *change)
{
    struct short_text medians[SIDE_COUNT] = {{"-"}, {"-"}};
    for (enum side side = 0; side < SIDE_COUNT; side++)
        if (change->sides[side])
            medians[side] = format_trend_value(change->medians[side], change->unit);
    struct short_text difference = {"-"};
    if (metric_change_has_both(change))
        difference = format_metric_difference(metric_change_difference(change), change->unit);
    char interval[80] = "-";
    if (change->has_interval)
        (void)snprintf(interval, sizeof interval, "%s to %s",
                       format_metric_difference(change->low, change->unit).text,
                       format_metric_difference(change->high, change->unit).text);
    write_cells(page,
                (const char *[]){metric_outcome_names[change->outcome], medians[SIDE_BASE].text,
                                 medians[SIDE_HEAD].text, difference.text,
                                 format_metric_percent(change).text, interval});
    write_benchmark(page, change->key, true);
    write_unescaped(page->out, page->is_markdown ? " | " : " ");
    write_name(page, change->key.name, true);
    write_unescaped(page->out, page->is_markdown ? " |\n" : "\n");
}

static void write_table(const struct page *page)
{
    const struct query *query = page->comparison->query;
    const size_t count = page->comparison->rows.count;
    const struct shown_rows rows = shown_rows(count, query);
    if (query->search && !count)
        write_unescaped(page->out, "\nNo metric matches the search.\n");
    if (rows.first == rows.end)
        return;
    write_char(page->out, '\n');
    write_cells(page, (const char *[]){"Outcome", "Base", "Head", "Change", "", "Interval"});
    write_unescaped(page->out, page->is_markdown
                                   ? "Benchmark | Metric |\n|---|--:|--:|--:|--:|--:|---|---|\n"
                                   : "Benchmark and metric\n");
    for (size_t i = rows.first; i < rows.end; i++)
        write_row(page, &page->comparison->rows.items[i]);
    size_t counts[METRIC_OUTCOME_COUNT] = {0};
    for (size_t i = rows.end; i < count; i++)
        counts[page->comparison->rows.items[i].outcome]++;
    char rest[300] = "";
    for (enum metric_outcome outcome = 0; outcome < METRIC_OUTCOME_COUNT; outcome++)
        if (counts[outcome])
            text_join(rest, ", ", "%s %s%s", format_count(counts[outcome]).text,
                      outcome == METRIC_NO_DIRECTION ? "with " : "", metric_outcome_names[outcome]);
    if (*rest)
        write_format(page->out, "\nNot shown: %s.\n", rest);
}

static void write_scope(const struct page *page)
{
    write_char(page->out, '\n');
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        const size_t others = page->comparison->files[side].count - 1;
        write_format(page->out, "The %s is ", side_names[side]);
        write_name(page, page->comparison->files[side].items[0].name, false);
        if (others)
            write_format(page->out, " and %zu more", others);
        write_unescaped(page->out, ".\n");
    }
    write_format(page->out, "%s\n", results_describe_scope(page->comparison).text);
}

static void write_page(const struct page *page)
{
    const struct results_comparison *comparison = page->comparison;
    write_format(page->out, page->is_markdown ? "## %s\n\n%s\n" : "%s. %s\n",
                 verdict_titles[comparison->verdict], results_describe_verdict(comparison).text);
    write_explanations(page);
    const struct comparison_warnings warnings = results_warnings(comparison);
    for (size_t i = 0; i < warnings.count; i++)
        write_format(page->out, page->is_markdown ? "\n> **Warning:** %s\n" : "\nWarning: %s\n",
                     warnings.items[i].message.text);
    write_table(page);
    write_scope(page);
}

void write_results_comparison_text(const struct results_comparison *comparison, struct writer *out)
{
    write_page(&(struct page){comparison, out, false, NULL});
}

void write_results_comparison_markdown(const struct results_comparison *comparison,
                                       const char *public_url, struct writer *out)
{
    write_page(&(struct page){comparison, out, true, public_url});
}
