// The findings of a merged set: as JSON with the names of one trace's, and for people.
#include "parser/merge/merged_findings.h"
#include "parser/write/caption.h"
#include "parser/write/findings_page.h"
#include "parser/write/markdown.h"
#include "parser/write/set_parts.h"
#include "parser/write/shown_rows.h"
#include "parser/write/text_table.h"
#include "parser/write/used_frames.h"
#include "parser/write/writers.h"

enum { TITLE_WIDTH = -26 };

static void put_times(struct json *json, const struct tree *tree,
                      const struct merged_finding *finding)
{
    json_put_text(json, "title", finding->title);
    json_put_number(json, "time_ns", finding->time_ns);
    json_put_number_or_null(json, "wall_ns", tree->timing.has_wall, finding->time.wall_ns);
    json_put_number_or_null(json, "cpu_ns", tree->timing.has_cpu, finding->time.cpu_ns);
    json_put_spread(json, &finding->spread);
}

static void put_phase(struct json *json, const char *key, const struct tree *tree,
                      const struct merged_finding *phase)
{
    json_open(json, key, '{');
    json_put_text(json, "phase", phase->rule);
    put_times(json, tree, phase);
    json_put_number(json, "partial_traces", phase->calls);
    json_close(json, '}');
}

static void put_shares(struct json *json, const char *key, const struct merged_shares *shares)
{
    json_open(json, key, '[');
    for (size_t i = 0; i < shares->count; i++) {
        json_open_method(json, NULL, shares->items[i].frame);
        json_put_number(json, "time_ns", shares->items[i].time_ns);
        json_put_spread(json, &shares->items[i].spread);
        json_close(json, '}');
    }
    json_close(json, ']');
}

static void put_finding(struct json *json, const struct tree *tree,
                        const struct merged_finding *finding)
{
    json_open(json, NULL, '{');
    json_put_text(json, "rule", finding->rule);
    put_times(json, tree, finding);
    json_put_number_or_null(json, "calls", tree_has_calls(tree) && finding->calls, finding->calls);
    json_put_text(json, "advice", finding->advice);
    put_shares(json, "blame", &finding->blame);
    put_shares(json, "methods", &finding->inside);
    json_close(json, '}');
}

bool write_merged_findings_json(const struct tree *tree, const struct query *query,
                                struct writer *out, struct error *err)
{
    CLEANUP(merged_findings_deinit) struct merged_findings findings = {0};
    struct json json = {.out = out};
    if (!merged_findings_init(&findings, tree->merged, err))
        return false;
    json_open(&json, NULL, '{');
    if (!json_put_set(&json, tree, err))
        return false;
    json_put_text(&json, "source", source_names[tree->merged->set->setup.source]);
    json_put_text(&json, "clock", clock_names[tree->timing.clock]);
    json_put_text(&json, "mode", mode_names[tree->timing.mode]);
    json_put_number(&json, "busy_ns", findings.busy.time_ns);
    if (json_has(&json, "launch", findings.launch.rule))
        put_phase(&json, "launch", tree, &findings.launch);
    json_open(&json, "startup", '[');
    for (enum phase_kind kind = 0; kind < PHASE_COUNT; kind++)
        if (findings.phases[kind].rule)
            put_phase(&json, NULL, tree, &findings.phases[kind]);
    json_close(&json, ']');
    json_put_number(&json, "finding_count", findings.list.count);
    json_open(&json, "findings", '[');
    const struct shown_rows rows = shown_rows(findings.list.count, query);
    for (size_t i = rows.first; i < rows.end; i++)
        put_finding(&json, tree, &findings.list.items[i]);
    write_unescaped(out, "]}\n");
    return true;
}

static void write_phase(const struct page *page, const struct tree *tree,
                        const struct merged_finding *phase)
{
    if (!phase->rule)
        return;
    const struct spread *spread = &phase->spread;
    if (page->is_markdown) {
        write_format(page->out, "| %s | %s | %s | %s | ", phase->title,
                     format_share(spread->traces, tree->merged->set->trace_count).text,
                     format_duration(spread->p50_ns).text, format_duration(spread->p90_ns).text);
    } else {
        write_cell(page->out, TITLE_WIDTH, phase->title);
        write_spread_cells(page->out, tree, spread);
    }
    if (phase->calls)
        write_format(page->out, "%sonly partly recorded in %s", page->is_markdown ? "" : "  ",
                     format_count(phase->calls).text);
    write_unescaped(page->out, page->is_markdown ? " |\n" : "\n");
}

static void write_startup(const struct page *page, const struct tree *tree,
                          const struct merged_findings *findings)
{
    if (!findings->launch.rule)
        return;
    page_write_heading(page, "Start-up");
    if (page->is_markdown) {
        write_unescaped(page->out, "| Phase | Traces | P50 | P90 | |\n|---|--:|--:|--:|---|\n");
    } else {
        write_cell(page->out, TITLE_WIDTH, "Phase");
        write_spread_heading(page->out);
        write_char(page->out, '\n');
    }
    for (enum phase_kind kind = 0; kind < PHASE_COUNT; kind++)
        write_phase(page, tree, &findings->phases[kind]);
    write_phase(page, tree, &findings->launch);
}

static void start_detail(const struct page *page)
{
    write_unescaped(page->out, page->is_markdown ? "  - " : PAGE_INDENT);
}

static void write_traces(const struct page *page, const struct tree *tree,
                         const struct spread *spread)
{
    write_format(page->out, ", in %s of %s traces\n", format_count(spread->traces).text,
                 format_count(tree->merged->set->trace_count).text);
}

static void write_shares(const struct page *page, const struct tree *tree,
                         const struct merged_shares *shares, const char *relation)
{
    for (const struct merged_share *share = shares->items; share < shares->items + shares->count;
         share++) {
        start_detail(page);
        write_format(page->out, "%s %s ", format_duration(share->spread.p50_ns).text, relation);
        page_write_name(page, share->frame->name);
        write_traces(page, tree, &share->spread);
    }
}

static void write_finding(const struct page *page, const struct tree *tree,
                          const struct merged_finding *finding)
{
    const struct spread *spread = &finding->spread;
    page_start_item(page, spread->p50_ns);
    write_unescaped(page->out, finding->title);
    write_traces(page, tree, spread);
    start_detail(page);
    write_format(page->out, "P90 %s, %s in all. Slowest: %s in ",
                 format_duration(spread->p90_ns).text, format_duration(finding->time_ns).text,
                 format_duration(spread->slowest_ns).text);
    page_write_name(page, spread->slowest_trace);
    write_char(page->out, '\n');
    write_shares(page, tree, &finding->blame, "from");
    write_shares(page, tree, &finding->inside, "in");
    start_detail(page);
    write_format(page->out, "%s\n", finding->advice);
}

// A terminal has these on standard error, but a page that is pasted somewhere must carry them.
static bool write_left_out(const struct page *page, const struct merged_set *set, struct error *err)
{
    CLEANUP(set_notes_deinit) set_notes notes = {0};
    if (!set_notes_init_left_out(&notes, set, err))
        return false;
    for (size_t i = 0; i < notes.count; i++) {
        write_format(page->out, "\n> %s left out, such as ",
                     format_count(notes.items[i].trace_count).text);
        page_write_name(page, notes.items[i].ids[0]);
        write_unescaped(page->out, ": ");
        write_markdown_prose(page->out, notes.items[i].message);
        write_char(page->out, '\n');
    }
    return true;
}

static bool write_page(const struct page *page, const struct tree *tree, const struct query *query,
                       struct error *err)
{
    CLEANUP(merged_findings_deinit) struct merged_findings findings = {0};
    if (!merged_findings_init(&findings, tree->merged, err))
        return false;
    const struct setup setup = tree->merged->set->setup;
    const enum clock_kind clock = tree->timing.clock;
    write_format(page->out, "%s · P50 of %s of %s time outside idle · %s\n",
                 caption_of_set(tree->merged).text,
                 format_duration(findings.busy.spread.p50_ns).text,
                 clock == CLOCK_CPU ? "CPU" : clock_names[clock],
                 setup.source == SOURCE_SECTIONS ? "sections" : mode_names[setup.mode]);
    write_startup(page, tree, &findings);
    page_write_heading(page, "Findings, with the P50 of the traces that have each");
    const struct shown_rows rows = shown_rows(findings.list.count, query);
    for (size_t i = rows.first; i < rows.end; i++) {
        write_unescaped(page->out, i == rows.first || page->is_markdown ? "" : "\n");
        write_finding(page, tree, &findings.list.items[i]);
    }
    if (!findings.list.count)
        write_format(page->out, "%sNone of the known costs is in this selection.\n",
                     page->is_markdown ? "" : "  ");
    return !page->is_markdown || write_left_out(page, tree->merged->set, err);
}

bool write_merged_findings_text(const struct tree *tree, const struct query *query,
                                struct writer *out, struct error *err)
{
    return write_page(&(struct page){.out = out}, tree, query, err);
}

bool write_merged_findings_markdown(const struct tree *tree, const struct query *query,
                                    struct writer *out, struct error *err)
{
    return write_page(&(struct page){.out = out, .is_markdown = true}, tree, query, err);
}
