// Findings for people: in a terminal, and in Markdown.
#include "parser/base/escape.h"
#include "parser/write/findings_reports.h"
#include "parser/write/markdown.h"
#include "parser/write/text_table.h"

enum { TITLE_WIDTH = -24, TIME_WIDTH = 9, MAX_CALLERS = 3 };

#define INDENT "             "

struct page {
    const struct selection *selection;
    const struct findings *findings;
    struct writer *out;
    bool is_markdown;
};

static void write_name(const struct page *page, const char *name)
{
    if (page->is_markdown)
        write_markdown_code(page->out, name, false);
    else
        write_terminal_text(page->out, name);
}

static void write_heading(const struct page *page, const char *heading)
{
    write_format(page->out, page->is_markdown ? "\n### %s\n\n" : "\n%s\n", heading);
}

static void write_caption(const struct page *page)
{
    const struct selection *selection = page->selection;
    const struct query *query = selection->query;
    write_name(page, thread_name(selection, page->findings->thread));
    if (query->from_ns || query->to_ns != END_OF_TIME)
        write_format(page->out, " · %s to %s", format_duration(query->from_ns).text,
                     format_duration(max_u64(selection_end_ns(selection), query->from_ns)).text);
    write_format(page->out, " · %s of %s time outside idle",
                 format_duration(page->findings->busy_ns).text,
                 selection->clock == CLOCK_CPU ? "CPU" : clock_names[selection->clock]);
    if (selection->mode != MODE_UNKNOWN)
        write_format(page->out, " · %s", mode_names[selection->mode]);
    write_char(page->out, '\n');
}

// The title, the wall time, the CPU time and a remark.
static void write_phase_row(const struct page *page, const char *const cells[4])
{
    if (page->is_markdown) {
        write_format(page->out, "| %s | %s | %s | %s |\n", cells[0], cells[1], cells[2], cells[3]);
        return;
    }
    write_cell(page->out, TITLE_WIDTH, cells[0]);
    write_cell(page->out, TIME_WIDTH, cells[1]);
    write_cell(page->out, TIME_WIDTH, cells[2]);
    write_format(page->out, "%s%s\n", *cells[3] ? "  " : "", cells[3]);
}

static struct short_text time_or_dash(bool is_known, uint64_t ns)
{
    return is_known ? format_duration(ns) : (struct short_text){"-"};
}

static const char *remark_on(const struct phase *phase)
{
    bool is_spread = phase->time.wall_ns < phase->place.to_ns - phase->place.from_ns;
    if (phase->status == PHASE_MISSING)
        return "missing from the recording";
    if (phase->status == PHASE_PARTIAL)
        return is_spread ? "in several calls, only partly recorded" : "only partly recorded";
    return is_spread ? "in several calls" : "";
}

static void write_phases(const struct page *page)
{
    const struct index_facts *facts = &page->selection->index->facts;
    const struct phase *phases = page->findings->phases;
    size_t missing_count = 0;
    for (size_t i = 0; i < PHASE_COUNT; i++)
        missing_count += phases[i].status == PHASE_MISSING;
    write_heading(page, "Start-up");
    if (missing_count == PHASE_COUNT) {
        write_format(page->out, "%sEvery phase is missing from the recording.\n",
                     page->is_markdown ? "" : "  ");
        return;
    }
    write_phase_row(page, (const char *[]){"Phase", "Wall", "CPU", ""});
    if (page->is_markdown)
        write_unescaped(page->out, "|---|--:|--:|---|\n");
    for (size_t i = 0; i < PHASE_COUNT; i++) {
        bool is_known = phases[i].status != PHASE_MISSING;
        struct short_text wall = time_or_dash(is_known && facts->has_wall, phases[i].time.wall_ns);
        struct short_text cpu = time_or_dash(is_known && facts->has_cpu, phases[i].time.cpu_ns);
        write_phase_row(page, (const char *[]){phase_rules[i].title, wall.text, cpu.text,
                                               remark_on(&phases[i])});
    }
}

static void start_detail(const struct page *page)
{
    write_unescaped(page->out, page->is_markdown ? "  - " : INDENT);
}

// The app's frames further out on the stack of the first to blame.
static void write_callers(const struct page *page, const struct finding *finding)
{
    size_t written = 0;
    for (size_t i = 0; i < finding->stack_count && written < MAX_CALLERS; i++) {
        const struct frame *frame = finding->stack[i];
        if (frame->category != CATEGORY_APP || strstr(frame->name, ".access$") ||
            strcmp(frame->name, finding->blamed.items[0].frame->name) == 0)
            continue;
        write_unescaped(page->out, page->is_markdown ? "    - below " : INDENT "  below ");
        write_name(page, frame->name);
        write_char(page->out, '\n');
        written++;
    }
}

static void write_blame(const struct page *page, const struct finding *finding)
{
    for (size_t i = 0; i < finding->blamed.count; i++) {
        start_detail(page);
        write_format(page->out, "%s from ", format_duration(finding->blamed.items[i].time_ns).text);
        write_name(page, finding->blamed.items[i].frame->name);
        write_char(page->out, '\n');
        if (i == 0)
            write_callers(page, finding);
    }
    if (!finding->blamed.count) {
        start_detail(page);
        write_unescaped(page->out, "None of the app's own code is on these stacks.\n");
    }
}

static void write_next_longest(const struct page *page, const struct longest_calls *calls)
{
    if (calls->count < 2)
        return;
    start_detail(page);
    for (size_t i = 1; i < calls->count; i++)
        write_format(page->out, "%s%s at %s", i == 1 ? "Next: " : ", ",
                     format_duration(calls->items[i].end_ns - calls->items[i].start_ns).text,
                     format_duration(calls->items[i].start_ns).text);
    write_char(page->out, '\n');
}

static void write_finding(const struct page *page, const struct finding *finding)
{
    uint64_t time_ns = on_clock(page->selection->clock, finding->time);
    if (page->is_markdown) {
        write_format(page->out, "- **%s: %s**", finding->rule->title,
                     format_duration(time_ns).text);
    } else {
        write_cell(page->out, TIME_WIDTH, format_duration(time_ns).text);
        write_format(page->out, "  %s", finding->rule->title);
    }
    if (is_about_one_call(finding))
        write_format(page->out, ", at %s", format_duration(finding->place.from_ns).text);
    else if (has_calls(page->selection) && finding->calls)
        write_format(page->out, ", in %s call%s", format_count(finding->calls).text,
                     finding->calls == 1 ? "" : "s");
    write_char(page->out, '\n');
    write_blame(page, finding);
    write_next_longest(page, &finding->longest);
    start_detail(page);
    write_format(page->out, "%s\n", finding->rule->advice);
}

static bool write_page(const struct selection *selection, bool is_markdown, struct writer *out,
                       struct error *err)
{
    struct findings findings;
    if (!find_findings(selection, &findings, err))
        return false;
    if (!findings.thread) {
        write_unescaped(out, "No findings: the trace has no records.\n");
        return true;
    }
    struct page page = {selection, &findings, out, is_markdown};
    write_caption(&page);
    write_phases(&page);
    write_heading(&page, "Findings");
    size_t first = first_shown(&findings, selection->query);
    for (size_t i = first; i < end_of_shown(&findings, selection->query); i++) {
        write_unescaped(out, i == first || is_markdown ? "" : "\n");
        write_finding(&page, &findings.items[i]);
    }
    if (!findings.count)
        write_format(out, "%sNone of the known costs is in this selection.\n",
                     is_markdown ? "" : "  ");
    for (size_t i = 0; i < findings.note_count; i++)
        write_format(out, "\n%s%s\n", is_markdown ? "> " : "Note: ", findings.notes[i].message);
    return true;
}

static bool write_text(const struct selection *selection, struct writer *out, struct error *err)
{
    return write_page(selection, false, out, err);
}

static bool write_markdown(const struct selection *selection, struct writer *out, struct error *err)
{
    return write_page(selection, true, out, err);
}

const struct report findings_text_report = {.name = "findings",
                                            .content_type = "text/plain; charset=utf-8",
                                            .reads_timeline = true,
                                            .write = write_text};
const struct report findings_markdown_report = {.name = "findings",
                                                .content_type = "text/markdown; charset=utf-8",
                                                .reads_timeline = true,
                                                .write = write_markdown};
