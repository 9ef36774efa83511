// Series for people: in a terminal, and as GitHub's Markdown. The steps come first, newest on top.
#include "parser/base/escape.h"
#include "parser/write/markdown.h"
#include "parser/write/text_table.h"
#include "parser/write/trend_reports.h"
#include "parser/write/trend_words.h"

#include <math.h>

enum { SPARKLINE_BUILDS = 30 };

// GitHub refuses a comment of more than 65,536 characters. Rows stop at these sizes.
enum { MARKDOWN_BUDGETS_BYTES = 15000, MARKDOWN_STEPS_BYTES = 35000, MARKDOWN_BYTES = 55000 };

struct listed_step {
    const struct trend_series *series;
    const struct trend_step *step;
};

struct step_list {
    struct listed_step *items;
    size_t count;
    size_t worse_count;
};

static void step_list_deinit(struct step_list *list)
{
    free(list->items);
}

static const struct trend_build *build_of(const struct listed_step *listed)
{
    return &listed->series->builds.items[listed->step->found.index];
}

static enum trend_direction direction_of(const struct listed_step *listed)
{
    return trend_direction_of(listed->series->is_lower_better, &listed->step->found);
}

// Builds that have no time, as files do not, go by how many have followed them.
static int compare_newest_first(const void *left, const void *right)
{
    const struct listed_step *a = left;
    const struct listed_step *b = right;
    int order =
        compare_u64((uint64_t)build_of(b)->recorded_at_ms, (uint64_t)build_of(a)->recorded_at_ms);
    if (!order && !build_of(a)->recorded_at_ms)
        order = compare_u64(a->series->builds.count - a->step->found.index,
                            b->series->builds.count - b->step->found.index);
    order = order ?: (a->series > b->series) - (a->series < b->series);
    return order ?: (a->step < b->step) - (a->step > b->step);
}

static bool step_list_init(struct step_list *list, const struct trends *trends, struct error *err)
{
    size_t count = 0;
    for (size_t i = 0; i < trends->series.count; i++)
        count += trends->series.items[i].steps.count;
    if (!(list->items = allocate(count, sizeof *list->items, err)))
        return false;
    for (size_t i = 0; i < trends->series.count; i++) {
        const struct trend_series *series = &trends->series.items[i];
        for (size_t step = 0; step < series->steps.count; step++) {
            list->items[list->count] = (struct listed_step){series, &series->steps.items[step]};
            list->worse_count += direction_of(&list->items[list->count++]) == TREND_WORSE;
        }
    }
    qsort(list->items, count, sizeof *list->items, compare_newest_first);
    return true;
}

static void write_summary(struct writer *out, const struct trends *trends,
                          const struct step_list *steps)
{
    if (!trends->series.count) {
        write_unescaped(out, "No series matches.\n");
        return;
    }
    write_format(out, "%s step%s in %s series",
                 steps->count ? format_count(steps->count).text : "No",
                 steps->count == 1 ? "" : "s", format_count(trends->series.count).text);
    if (steps->count)
        write_format(out, "; %s for the worse",
                     steps->worse_count ? format_count(steps->worse_count).text : "none");
    write_char(out, '.');
    size_t short_count = 0;
    for (size_t i = 0; i < trends->series.count; i++)
        short_count += trend_is_too_short(&trends->series.items[i]);
    if (short_count)
        write_format(
            out,
            " %s series cannot be judged yet: that takes %d builds on the same device software.",
            format_count(short_count).text, SCAN_MIN_BUILDS);
    write_char(out, '\n');
}

// The newest medians as bars. They span at least a tenth of the level, so that calm looks calm.
static size_t write_sparkline(struct writer *out, const struct trend_series *series)
{
    static const char *const bars[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    const size_t count = min_u64(series->builds.count, SPARKLINE_BUILDS);
    const struct trend_build *builds = series->builds.items + series->builds.count - count;
    double least = INFINITY;
    double most = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        least = fmin(least, builds[i].median);
        most = fmax(most, builds[i].median);
    }
    const double span = fmax(most - least, fabs(most) / 10);
    for (size_t i = 0; i < count; i++) {
        double height = (builds[i].median - least) / span; // NaN if all are 0, which fmax() drops.
        write_unescaped(out, bars[(size_t)fmin(fmax(8 * height, 0), 7)]);
    }
    return count;
}

static struct short_text format_latest(const struct trend_series *series)
{
    return format_trend_value(series->builds.items[series->builds.count - 1].median, series->unit);
}

static void write_levels(struct writer *out, const struct listed_step *listed)
{
    const struct step *step = &listed->step->found;
    write_format(out, "%s → %s", format_trend_value(step->before, listed->series->unit).text,
                 format_trend_value(step->after, listed->series->unit).text);
}

typedef void name_writer(struct writer *out, const char *name);

// The likeliest build, the other suspects if there are any, and the build that undid the step.
static void write_suspects(struct writer *out, const struct listed_step *listed,
                           name_writer *write_name)
{
    const struct step *step = &listed->step->found;
    const struct trend_build *builds = listed->series->builds.items;
    write_name(out, builds[step->index].name);
    if (step->first_suspect != step->last_suspect) {
        write_unescaped(out, " (suspects: ");
        write_name(out, builds[step->first_suspect].name);
        write_unescaped(out, " to ");
        write_name(out, builds[step->last_suspect].name);
        write_char(out, ')');
    }
    if (listed->step->undone_by) {
        write_unescaped(out, ", undone at ");
        write_name(out, listed->step->undone_by);
    }
}

static void write_subtitle(struct writer *out, const struct trend_series *series,
                           name_writer *write_name)
{
    const struct trend_title subtitle = trend_subtitle(series);
    if (*subtitle.text) {
        write_unescaped(out, " on ");
        write_name(out, subtitle.text);
    }
}

static void write_text_step(struct writer *out, const struct listed_step *listed)
{
    write_cell(out, -7, trend_direction_name(direction_of(listed)) ?: "changed");
    write_cell(out, 9, format_step_change(&listed->step->found, listed->series->unit).text);
    write_format(out, "  %s", trend_title(listed->series).text);
    write_subtitle(out, listed->series, write_terminal_text);
    write_format(out, "\n%22s", "");
    write_levels(out, listed);
    write_unescaped(out, " at ");
    write_suspects(out, listed, write_terminal_text);
    if (listed->step->cause) {
        write_format(out, "\n%22s", "");
        write_terminal_text(out, listed->step->cause);
    }
    write_char(out, '\n');
}

static bool is_same_heading(const struct trend_series *a, const struct trend_series *b)
{
    return strcmp(a->benchmark ?: "", b->benchmark ?: "") == 0 &&
           strcmp(trend_subtitle(a).text, trend_subtitle(b).text) == 0;
}

static void write_text_heading(struct writer *out, const struct trend_series *series)
{
    write_char(out, '\n');
    write_terminal_text(out, series->benchmark ?: "Traces");
    write_subtitle(out, series, write_terminal_text);
    write_char(out, '\n');
    for (size_t i = 0; i < series->builds.count; i++) {
        const struct trend_build *build = &series->builds.items[i];
        if (!build->restart)
            continue;
        write_unescaped(out, "  Detection restarted at ");
        write_terminal_text(out, build->name);
        write_unescaped(out, ": ");
        write_terminal_text(out, build->restart);
        write_char(out, '\n');
    }
    write_format(out, "      Latest  Builds  %-*s  Metric\n", SPARKLINE_BUILDS, "Trend");
}

bool write_trends_text(const struct trends *trends, struct writer *out, struct error *err)
{
    CLEANUP(step_list_deinit) struct step_list steps = {0};
    if (!step_list_init(&steps, trends, err))
        return false;
    write_summary(out, trends, &steps);
    write_unescaped(out, steps.count ? "\n" : "");
    for (size_t i = 0; i < steps.count; i++)
        write_text_step(out, &steps.items[i]);
    for (size_t i = 0; i < trends->series.count; i++) {
        const struct trend_series *series = &trends->series.items[i];
        if (!i || !is_same_heading(series, series - 1))
            write_text_heading(out, series);
        write_cell(out, 10, format_latest(series).text);
        write_cell(out, 6, format_count(series->builds.count).text);
        write_unescaped(out, "  ");
        const size_t width = write_sparkline(out, series);
        write_format(out, "%*s  ", (int)(SPARKLINE_BUILDS - width), "");
        write_terminal_text(out, series->metric);
        write_unescaped(out, series->has_stopped ? " (stopped)\n" : "\n");
    }
    return true;
}

static void write_markdown_name(struct writer *out, const char *name)
{
    write_markdown_code(out, name, true);
}

static void write_markdown_series_cell(struct writer *out, const struct trend_series *series)
{
    write_unescaped(out, "| ");
    write_markdown_name(out, trend_title(series).text);
    write_subtitle(out, series, write_markdown_name);
    write_unescaped(out, " | ");
}

static void write_rest(struct writer *out, size_t count)
{
    if (count)
        write_format(out, "\n%s more did not fit. The JSON and the CSV have all.\n",
                     format_count(count).text);
}

static void write_markdown_steps(struct writer *out, const struct step_list *steps)
{
    bool has_causes = false;
    for (size_t i = 0; i < steps->count; i++)
        has_causes |= steps->items[i].step->cause != NULL;
    write_format(out, "\n| Series | Step | Level | Build |%s\n|---|---|---|---|%s\n",
                 has_causes ? " Cause |" : "", has_causes ? "---|" : "");
    size_t row = 0;
    for (; row < steps->count && writer_offset(out) < MARKDOWN_STEPS_BYTES; row++) {
        const struct listed_step *listed = &steps->items[row];
        const enum step_status status = listed->step->triage.status;
        const char *stress = direction_of(listed) == TREND_WORSE && status == STEP_OPEN ? "**" : "";
        write_markdown_series_cell(out, listed->series);
        write_format(out, "%s%s %s%s", stress,
                     format_step_change(&listed->step->found, listed->series->unit).text,
                     trend_direction_name(direction_of(listed)) ?: "changed", stress);
        if (status != STEP_OPEN)
            write_format(out, ", %s", step_status_names[status]);
        write_unescaped(out, " | ");
        write_levels(out, listed);
        write_unescaped(out, " | ");
        write_suspects(out, listed, write_markdown_name);
        write_unescaped(out, has_causes ? " | " : "");
        if (listed->step->cause)
            write_markdown_prose(out, listed->step->cause);
        write_unescaped(out, " |\n");
    }
    write_rest(out, steps->count - row);
}

// Series over their budget need not have a step, so they could be far down in the last table.
static void write_markdown_budgets(struct writer *out, const struct trends *trends)
{
    size_t count = 0;
    size_t shown_count = 0;
    for (size_t i = 0; i < trends->series.count; i++) {
        const struct trend_series *series = &trends->series.items[i];
        if (!series->budget_count || !trend_exceeds(series, series->budgets))
            continue;
        if (!count++)
            write_unescaped(out,
                            "\n| Over its budget | Latest | Budget | Build |\n|---|--:|--:|---|\n");
        if (writer_offset(out) >= MARKDOWN_BUDGETS_BYTES)
            continue;
        shown_count++;
        write_markdown_series_cell(out, series);
        write_format(out, "**%s** | %s | ", format_latest(series).text,
                     format_trend_value(series->budgets->max, series->unit).text);
        write_markdown_name(out, series->builds.items[series->builds.count - 1].name);
        write_unescaped(out, " |\n");
    }
    write_rest(out, count - shown_count);
}

static void write_markdown_series(struct writer *out, const struct trends *trends)
{
    write_unescaped(out, "\n| Series | Latest | Trend | Last build |\n|---|--:|---|---|\n");
    size_t row = 0;
    for (; row < trends->series.count && writer_offset(out) < MARKDOWN_BYTES; row++) {
        const struct trend_series *series = &trends->series.items[row];
        write_markdown_series_cell(out, series);
        write_unescaped(out, format_latest(series).text);
        if (series->budget_count)
            write_format(out, " (budget %s)",
                         format_trend_value(series->budgets->max, series->unit).text);
        write_unescaped(out, " | ");
        write_sparkline(out, series);
        write_unescaped(out, " | ");
        write_markdown_name(out, series->builds.items[series->builds.count - 1].name);
        write_unescaped(out, series->has_stopped ? " **stopped** |\n" : " |\n");
    }
    const struct trend_page *page = &trends->page;
    write_rest(out, (page->is_known ? page->total - page->offset : trends->series.count) - row);
}

bool write_trends_markdown(const struct trends *trends, struct writer *out, struct error *err)
{
    CLEANUP(step_list_deinit) struct step_list steps = {0};
    if (!step_list_init(&steps, trends, err))
        return false;
    write_unescaped(out, "### Benchmark trends\n\n");
    write_summary(out, trends, &steps);
    write_markdown_budgets(out, trends);
    if (steps.count)
        write_markdown_steps(out, &steps);
    if (trends->series.count)
        write_markdown_series(out, trends);
    return true;
}
