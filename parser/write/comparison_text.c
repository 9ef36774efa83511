// A comparison for people: in a terminal, and as a comment on a pull request.
#include "parser/base/escape.h"
#include "parser/write/comparison_reports.h"
#include "parser/write/comparison_warnings.h"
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
    write_report_name(page->out, name, page->is_markdown, is_in_table);
}

static void write_method(const struct page *page, uint32_t method, bool is_in_table)
{
    const struct runs *runs = page->comparison->runs;
    write_unescaped(page->out, runs->merge.frames.items[method].is_thread ? "thread " : "");
    write_name(page, runs_frame(runs, method).name, is_in_table);
}

static const struct change *changes_of(const struct page *page, uint32_t method)
{
    return page->comparison->changes.methods[method].of;
}

static void write_cause(const struct page *page, const struct cause *cause)
{
    static const char *const subjects[] = {"calls", "self time", "total time"};
    const struct change *own = changes_of(page, cause->method);
    write_unescaped(page->out, page->is_markdown ? "- " : "  ");
    write_method(page, cause->method, false);
    write_unescaped(page->out, page->is_markdown ? ": " : "\n    ");
    if (cause->measure == MEASURE_CALLS && !own[MEASURE_CALLS].medians[SIDE_BASE])
        write_format(page->out, "new code that takes %s",
                     format_duration(own[MEASURE_TOTAL].medians[SIDE_HEAD]).text);
    else
        write_format(page->out, "%s went %s", subjects[cause->measure],
                     format_from_to(cause->measure, &own[cause->measure]).text);
    if (cause->app_caller != NO_INDEX) {
        write_unescaped(page->out, ", below ");
        write_method(page, cause->app_caller, false);
    }
    write_char(page->out, '\n');
}

// `title` may be NULL.
static void write_causes(const struct page *page, const char *title, const struct causes *causes)
{
    if (!causes->count)
        return;
    if (title)
        write_format(page->out, page->is_markdown ? "\n**%s**\n\n" : "\n%s:\n", title);
    else
        write_char(page->out, '\n');
    for (size_t i = 0; i < causes->count; i++)
        write_cause(page, &causes->items[i]);
}

void write_comparison_causes(const struct comparison *comparison, const struct causes *causes,
                             bool is_markdown, struct writer *out)
{
    write_causes(&(struct page){comparison, out, is_markdown}, NULL, causes);
}

static void write_verdict(const struct page *page)
{
    const struct comparison *comparison = page->comparison;
    write_format(page->out, page->is_markdown ? "## %s\n\n%s\n" : "%s. %s\n",
                 verdict_titles[comparison->verdict], comparison_describe_verdict(comparison).text);
    write_causes(page, NULL, &comparison->causes);
    write_causes(page, "Largest changes, which may be noise", &comparison->largest_changes);
    write_causes(page, "Improved", &comparison->improvements);
}

static void write_overall(const struct page *page)
{
    const struct change *whole = changes_of(page, WHOLE);
    write_format(page->out, "\nIn all, the time went %s",
                 format_from_to(MEASURE_TOTAL, &whole[MEASURE_TOTAL]).text);
    if (runs_count_calls(page->comparison->runs))
        write_format(page->out, ", and calls %s",
                     format_from_to(MEASURE_CALLS, &whole[MEASURE_CALLS]).text);
    write_format(page->out, ".\n%s\n", comparison_describe_scope(page->comparison).text);
}

static void start_warning(const struct page *page)
{
    write_unescaped(page->out, page->is_markdown ? "\n> **Warning:** " : "\nWarning: ");
}

// Those that count come first, and then those that were left out.
static struct run_warning warning_at(const struct runs *runs, enum side side, size_t number,
                                     const struct run **run_out)
{
    const size_t count = runs->sides[side].count;
    *run_out = number < count ? &runs->sides[side].items[number]
                              : &runs->left_out[side].items[number - count];
    return run_warning(*run_out, number >= count);
}

// Names the first few runs with each warning, and counts the rest.
static void write_run_warnings(const struct page *page, enum side side)
{
    enum { MAX_CODES = 32, MAX_NAMED_RUNS = 5 };
    const struct runs *runs = page->comparison->runs;
    const char *codes[MAX_CODES] = {0};
    size_t counts[MAX_CODES] = {0};
    for (size_t i = 0; i < runs->sides[side].count + runs->left_out[side].count; i++) {
        const struct run *run;
        const struct run_warning warning = warning_at(runs, side, i, &run);
        if (!warning.code)
            continue;
        size_t place = 0;
        while (place < MAX_CODES - 1 && codes[place] && strcmp(codes[place], warning.code) != 0)
            place++;
        codes[place] = warning.code;
        if (++counts[place] > MAX_NAMED_RUNS)
            continue;
        start_warning(page);
        write_format(page->out, "The %s run ", side_names[side]);
        write_name(page, run->name, false);
        // A failure's message can quote the file.
        if (run->failure && page->is_markdown) {
            write_unescaped(page->out, " was left out: ");
            write_name(page, run->failure->message, false);
            write_char(page->out, '\n');
        } else {
            write_format(page->out, " %s\n", warning.message);
        }
    }
    for (size_t place = 0; place < MAX_CODES; place++) {
        if (counts[place] <= MAX_NAMED_RUNS)
            continue;
        start_warning(page);
        write_format(page->out, "In all, %s runs of the %s have the warning ",
                     format_count(counts[place]).text, side_names[side]);
        write_name(page, codes[place], false);
        write_unescaped(page->out, ". The JSON form names each.\n");
    }
}

static void write_warnings(const struct page *page)
{
    const struct comparison_warnings warnings = comparison_warnings(page->comparison);
    for (size_t i = 0; i < warnings.count; i++) {
        start_warning(page);
        bool names_options =
            !page->is_markdown && strcmp(warnings.items[i].code, "shrunk_names") == 0;
        write_format(page->out, "%s%s\n", warnings.items[i].message.text,
                     names_options ? " Use --base-mapping and --head-mapping." : "");
    }
    for (enum side side = 0; side < SIDE_COUNT; side++)
        write_run_warnings(page, side);
}

// Leaves the row open for its last cell.
static void write_cells(const struct page *page, const char *const cells[COLUMN_COUNT])
{
    static const int widths[COLUMN_COUNT] = {-9, -7, 9, 9, 10, 8, 22};
    write_open_row(page->out, page->is_markdown, widths, cells, COLUMN_COUNT);
}

static void write_row(const struct page *page, uint32_t method)
{
    const struct comparison *comparison = page->comparison;
    const enum measure measure =
        ranking_measure(&comparison->changes, comparison->query->order, method);
    const struct change *change = &changes_of(page, method)[measure];
    char interval[80] = "-";
    if (change->has_interval)
        (void)snprintf(interval, sizeof interval, "%s to %s",
                       format_signed(measure, change->low_ns).text,
                       format_signed(measure, change->high_ns).text);
    write_cells(page, (const char *[]){outcome_names[change->outcome], measure_names[measure],
                                       format_value(measure, change->medians[SIDE_BASE]).text,
                                       format_value(measure, change->medians[SIDE_HEAD]).text,
                                       format_signed(measure, change_difference(change)).text,
                                       format_percent_change(change).text, interval});
    write_method(page, method, true);
    write_unescaped(page->out, page->is_markdown ? " |\n" : "\n");
}

// Unless the user sorts or searches, the table leaves out the callers and callees that only follow
// a cause, and changes too small to matter.
static bool deserves_row(const struct page *page, uint32_t method)
{
    const struct comparison *comparison = page->comparison;
    const struct method_changes *own = &comparison->changes.methods[method];
    if (comparison->query->order != ORDER_RELEVANCE || comparison->query->search)
        return true;
    if (method_changes_outcome(own) >= OUTCOME_IMPROVED)
        return !own->is_implied;
    return change_size(&own->of[MEASURE_SELF]) >=
               max_u64(comparison->changes.gate.time.absolute, 1) ||
           (runs_count_calls(comparison->runs) && change_size(&own->of[MEASURE_CALLS]));
}

static void write_heading(const struct page *page)
{
    write_char(page->out, '\n');
    write_cells(page,
                (const char *[]){"Outcome", "Measure", "Base", "Head", "Change", "", "Interval"});
    write_format(page->out, "%s%s\n",
                 runs_have_sections(page->comparison->runs) ? "Section" : "Method",
                 page->is_markdown ? " |\n|---|---|--:|--:|--:|--:|--:|---|" : "");
}

static void write_table(const struct page *page)
{
    const struct ranking list = page->comparison->rankings.all;
    const struct query *query = page->comparison->query;
    uint64_t to_skip = query->offset;
    uint64_t written = 0;
    for (size_t i = 0; i < list.count && (!query->limit || written < query->limit); i++) {
        if (!deserves_row(page, list.items[i]))
            continue;
        if (to_skip) {
            to_skip--;
            continue;
        }
        if (!written++)
            write_heading(page);
        write_row(page, list.items[i]);
    }
    if (query->search && !list.count)
        write_unescaped(page->out, "\nNo method matches the search.\n");
}

static void write_one_sided(const struct page *page, const char *title, struct ranking list,
                            enum side side)
{
    const struct query *query = page->comparison->query;
    const struct ranking shown = ranking_page(list, query);
    if (!shown.count)
        return;
    write_format(page->out, page->is_markdown ? "\n**%s: %s**\n\n" : "\n%s: %s\n", title,
                 format_count(list.count).text);
    for (size_t i = 0; i < shown.count && (!query->limit || i < MAX_ONE_SIDED); i++) {
        struct short_text total =
            format_duration(changes_of(page, shown.items[i])[MEASURE_TOTAL].medians[side]);
        if (page->is_markdown)
            write_format(page->out, "- %s in", total.text);
        else
            write_cell(page->out, 9, total.text);
        write_unescaped(page->out, page->is_markdown ? " " : "  ");
        write_method(page, shown.items[i], false);
        write_char(page->out, '\n');
    }
}

static void write_page(const struct page *page)
{
    write_verdict(page);
    write_overall(page);
    write_warnings(page);
    write_table(page);
    const bool has_sections = runs_have_sections(page->comparison->runs);
    write_one_sided(page, has_sections ? "New sections" : "New methods",
                    page->comparison->rankings.added, SIDE_HEAD);
    write_one_sided(page, has_sections ? "Vanished sections" : "Vanished methods",
                    page->comparison->rankings.vanished, SIDE_BASE);
}

void write_comparison_text(const struct comparison *comparison, struct writer *out)
{
    write_page(&(struct page){comparison, out, false});
}

void write_comparison_markdown(const struct comparison *comparison, struct writer *out)
{
    write_page(&(struct page){comparison, out, true});
}
