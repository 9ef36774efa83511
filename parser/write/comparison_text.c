// A comparison for people: in a terminal, and as a comment on a pull request.
#include "parser/base/escape.h"
#include "parser/write/comparison_reports.h"
#include "parser/write/comparison_words.h"
#include "parser/write/markdown.h"
#include "parser/write/text_table.h"

#include <stdio.h>

enum { COLUMN_COUNT = 7, MAX_ONE_SIDED = 5 };

struct page {
    const struct comparison *comparison;
    struct writer *out;
    bool is_markdown;
};

static void write_name(const struct page *page, const char *name, bool is_in_table)
{
    if (page->is_markdown)
        write_markdown_code(page->out, name, is_in_table);
    else
        write_terminal_text(page->out, name);
}

static void write_method(const struct page *page, uint32_t method, bool is_in_table)
{
    const struct runs *runs = page->comparison->runs;
    write_unescaped(page->out, runs->methods.items[method].is_thread ? "thread " : "");
    write_name(page, method_name(runs, method), is_in_table);
}

// "from 1.00 ms to 2.00 ms (+100.0%)"
static void write_from_to(const struct page *page, uint32_t method, enum measure measure)
{
    const struct change *change = &page->comparison->methods[method].of[measure];
    write_format(
        page->out, "from %s to %s (%s)", format_value(measure, change->medians[SIDE_BASE]).text,
        format_value(measure, change->medians[SIDE_HEAD]).text, format_percent_change(change).text);
}

static void write_verdict(const struct page *page)
{
    static const char *const titles[] = {"No regression", "Regressed", "Inconclusive"};
    const struct comparison *comparison = page->comparison;
    write_format(page->out, page->is_markdown ? "## %s\n\n%s\n" : "%s. %s\n",
                 titles[comparison->verdict], explain_verdict(comparison).text);
    for (size_t i = 0; i < comparison->cause_count; i++) {
        static const char *const subjects[] = {"calls", "self time", "total time"};
        const struct cause *cause = &comparison->causes[i];
        write_format(page->out, "%s%s", i ? "" : "\n", page->is_markdown ? "- " : "  ");
        write_method(page, cause->method, false);
        write_format(page->out, "%s%s went ", page->is_markdown ? ": " : "\n    ",
                     subjects[cause->measure]);
        write_from_to(page, cause->method, cause->measure);
        if (cause->app_caller != NONE) {
            write_unescaped(page->out, ", below ");
            write_method(page, cause->app_caller, false);
        }
        write_char(page->out, '\n');
    }
}

static void write_overall(const struct page *page)
{
    const struct runs *runs = page->comparison->runs;
    write_format(page->out, "\nIn all, %s time outside idle went ",
                 runs->clock == CLOCK_CPU ? "CPU" : clock_names[runs->clock]);
    write_from_to(page, WHOLE, MEASURE_TOTAL);
    if (counts_calls(runs)) {
        write_unescaped(page->out, ", and calls ");
        write_from_to(page, WHOLE, MEASURE_CALLS);
    }
    write_format(page->out, ".\nMedians of %zu base and %zu head %s.%s\n",
                 runs->sides[SIDE_BASE].count, runs->sides[SIDE_HEAD].count,
                 runs->sides[SIDE_HEAD].count == 1 ? "run" : "runs",
                 counts_calls(runs) ? " Tracing every call inflates the times." : "");
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        for (size_t i = 0; i < runs->sides[side].count; i++) {
            struct run_flag flag = flag_of_run(&runs->sides[side].items[i]);
            if (!flag.code)
                continue;
            write_format(page->out, "\n%s The %s run ",
                         page->is_markdown ? "> **Warning:**" : "Warning:", side_names[side]);
            write_name(page, runs->sides[side].items[i].name, false);
            write_format(page->out, " %s\n", flag.message);
        }
    }
}

// Leaves the row open for its last cell.
static void write_cells(const struct page *page, const char *const cells[COLUMN_COUNT])
{
    static const int widths[COLUMN_COUNT] = {-9, -7, 9, 9, 10, 8, 22};
    for (size_t i = 0; i < COLUMN_COUNT; i++)
        if (page->is_markdown)
            write_format(page->out, "| %s ", cells[i]);
        else
            write_cell(page->out, widths[i], cells[i]);
    write_unescaped(page->out, page->is_markdown ? "| " : "  ");
}

static void write_row(const struct page *page, uint32_t method)
{
    enum measure measure = telling_measure(page->comparison, method);
    const struct change *changes = page->comparison->methods[method].of;
    if (changes[measure].outcome < OUTCOME_IMPROVED && counts_calls(page->comparison->runs) &&
        change_of(&changes[MEASURE_CALLS]))
        measure = MEASURE_CALLS;
    const struct change *change = &changes[measure];
    char interval[80] = "-";
    if (change->has_interval)
        (void)snprintf(interval, sizeof interval, "%s to %s",
                       format_signed(measure, change->low_ns).text,
                       format_signed(measure, change->high_ns).text);
    write_cells(page, (const char *[]){outcome_names[change->outcome], measure_names[measure],
                                       format_value(measure, change->medians[SIDE_BASE]).text,
                                       format_value(measure, change->medians[SIDE_HEAD]).text,
                                       format_signed(measure, change_of(change)).text,
                                       format_percent_change(change).text, interval});
    write_method(page, method, true);
    write_unescaped(page->out, page->is_markdown ? " |\n" : "\n");
}

static bool differs(const struct page *page, uint32_t method)
{
    const struct method_changes *changes = &page->comparison->methods[method];
    return overall_outcome(changes) >= OUTCOME_IMPROVED || change_of(&changes->of[MEASURE_SELF]) ||
           (counts_calls(page->comparison->runs) && change_of(&changes->of[MEASURE_CALLS]));
}

static void write_table(const struct page *page, uint64_t limit)
{
    struct ranking list = page->comparison->ranked;
    if (!list.count || !differs(page, list.items[0]))
        return;
    write_char(page->out, '\n');
    write_cells(page,
                (const char *[]){"Outcome", "Measure", "Base", "Head", "Change", "", "Interval"});
    write_unescaped(page->out, page->is_markdown ? "Method |\n|---|---|--:|--:|--:|--:|--:|---|\n"
                                                 : "Method\n");
    for (size_t i = 0; i < shown_count(list, limit) && differs(page, list.items[i]); i++)
        write_row(page, list.items[i]);
}

static void write_one_sided(const struct page *page, const char *title, struct ranking list,
                            enum side side, uint64_t limit)
{
    if (!list.count)
        return;
    write_format(page->out, page->is_markdown ? "\n**%s: %s**\n\n" : "\n%s: %s\n", title,
                 format_count(list.count).text);
    for (size_t i = 0; i < shown_count(list, min_u64(limit, MAX_ONE_SIDED)); i++) {
        struct short_text total = format_duration(
            page->comparison->methods[list.items[i]].of[MEASURE_TOTAL].medians[side]);
        if (page->is_markdown)
            write_format(page->out, "- %s in", total.text);
        else
            write_cell(page->out, 9, total.text);
        write_unescaped(page->out, page->is_markdown ? " " : "  ");
        write_method(page, list.items[i], false);
        write_char(page->out, '\n');
    }
}

static void write_page(const struct page *page, uint64_t limit)
{
    write_verdict(page);
    write_overall(page);
    write_table(page, limit);
    write_one_sided(page, "New methods", page->comparison->added, SIDE_HEAD, limit);
    write_one_sided(page, "Vanished methods", page->comparison->vanished, SIDE_BASE, limit);
}

void write_comparison_text(const struct comparison *comparison, uint64_t limit, struct writer *out)
{
    write_page(&(struct page){comparison, out, false}, limit);
}

void write_comparison_markdown(const struct comparison *comparison, uint64_t limit,
                               struct writer *out)
{
    write_page(&(struct page){comparison, out, true}, limit);
}
