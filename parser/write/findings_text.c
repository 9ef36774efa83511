// Findings for people: in a terminal, and in Markdown.
#include "parser/write/findings_page.h"
#include "parser/write/shown_rows.h"
#include "parser/write/text_table.h"
#include "parser/write/writers.h"

#include <stdio.h>

enum { MAX_CALLERS = 2 };

static bool has_sections(const struct page *page)
{
    return page->selection->index->source == SOURCE_SECTIONS;
}

static void write_caption(const struct page *page)
{
    const struct selection *selection = page->selection;
    const struct query *query = selection->query;
    if (query->range == RANGE_STARTUP)
        write_format(page->out, "Start-up of %s · ",
                     format_duration(query->to_ns - query->from_ns).text);
    page_write_name(page, selection_thread_name(selection, page->findings->thread));
    if (query->from_ns || query->to_ns != END_OF_TIME)
        write_format(page->out, " · %s to %s", format_duration(query->from_ns).text,
                     format_duration(max_u64(selection_end_ns(selection), query->from_ns)).text);
    write_format(page->out, " · %s of %s time outside idle",
                 format_duration(page->findings->busy_ns).text,
                 selection->clock == CLOCK_CPU ? "CPU" : clock_names[selection->clock]);
    if (has_sections(page))
        write_unescaped(page->out, " · sections");
    else if (selection->mode != MODE_UNKNOWN)
        write_format(page->out, " · %s", mode_names[selection->mode]);
    write_char(page->out, '\n');
}

// Starts a line below a finding's title, at depth 0, or below such a line, at depth 1.
static void start_detail(const struct page *page, int depth)
{
    write_format(page->out, page->is_markdown ? "  %*s- " : PAGE_INDENT "%*s", 2 * depth, "");
}

// Such as "47.5 ms from com.example.Prices.lookUp".
static void write_share(const struct page *page, int depth, uint64_t time_ns, const char *relation,
                        const struct frame *frame, const char *remark)
{
    start_detail(page, depth);
    write_format(page->out, "%s %s ", format_duration(time_ns).text, relation);
    page_write_name(page, frame->name);
    write_format(page->out, "%s\n", remark);
}

// The app's frames further out on the stack of the first to blame.
static void write_callers(const struct page *page, const struct blame *blame)
{
    size_t written = 0;
    for (size_t i = 0; i < blame->stack_count && written < MAX_CALLERS; i++) {
        const struct frame *frame = blame->stack[i];
        if (frame->category != CATEGORY_APP || strstr(frame->name, ".access$") ||
            strcmp(frame->name, blame->methods[0].share.frame->name) == 0)
            continue;
        start_detail(page, 1);
        write_unescaped(page->out, "called from ");
        page_write_name(page, frame->name);
        write_char(page->out, '\n');
        written++;
    }
}

static void write_blame(const struct page *page, const struct blame *blame)
{
    const struct share *shared = &blame->shared_caller;
    if (shared->frame)
        write_share(page, 0, shared->time_ns, "through", shared->frame, "");
    for (size_t i = 0; i < blame->count; i++) {
        const struct blamed_method *method = &blame->methods[i];
        write_share(page, 0, method->share.time_ns, "from", method->share.frame, "");
        if (method->inner.frame)
            write_share(page, 1, method->inner.time_ns, "of it in", method->inner.frame, "");
        if (i == 0)
            write_callers(page, blame);
    }
    if (!blame->count && !has_sections(page)) {
        start_detail(page, 0);
        write_unescaped(page->out, "The app's own code holds little or none of this time.\n");
    }
}

static void write_breakdown(const struct page *page, const struct breakdown *breakdown)
{
    for (size_t i = 0; i < breakdown->count; i++) {
        const struct breakdown_method *method = &breakdown->methods[i];
        write_share(page, 0, method->time_ns, "in", method->frame,
                    method->is_by_framework ? ", which the framework calls by itself" : "");
    }
}

static void write_peers(const struct page *page, const struct finding *finding)
{
    const bool is_binder = finding->rule->wait_kinds == 1 << WAIT_BINDER;
    for (size_t i = 0; i < finding->peers.count; i++) {
        const struct peer *peer = &finding->peers.items[i];
        if (!peer->id && !*peer->name)
            continue;
        start_detail(page, 0);
        write_format(page->out, "%s %s by ", format_duration(peer->wall_ns).text,
                     is_binder ? "served" : "held");
        if (*peer->name)
            page_write_name(page, peer->name);
        else
            write_format(page->out, "%s %u", is_binder ? "process" : "thread", peer->id);
        if (*peer->method) {
            write_unescaped(page->out, " in ");
            page_write_name(page, peer->method);
        }
        write_char(page->out, '\n');
    }
}

static void write_late_frame(const struct page *page, const struct late_frame *late)
{
    page_start_item(page, frame_cpu_duration_ns(late->frame));
    write_format(page->out, "Frame at %s", format_duration(late->frame->ui_start_ns).text);
    if (late->frame->has_overrun)
        write_format(page->out, ", %s late",
                     format_duration((uint64_t)late->frame->overrun_ns).text);
    write_char(page->out, '\n');
    start_detail(page, 0);
    if (!late->thread) {
        write_unescaped(page->out,
                        "The app's threads were in time, so the GPU or the compositor was late.\n");
        return;
    }
    page_write_name(page, selection_thread_name(page->selection, late->thread));
    write_format(page->out, " spent %s in ", format_duration(late->cause.share.time_ns).text);
    page_write_section(page, &late->cause);
    page_write_states(page, &late->cause.states);
}

static void write_late_frames(const struct page *page, const struct late_frames *frames)
{
    char heading[100];
    (void)snprintf(heading, sizeof heading, "Late frames: %s of %s",
                   format_count(frames->late_count).text, format_count(frames->frame_count).text);
    if (frames->frame_count)
        page_write_heading(page, heading);
    for (size_t i = 0; i < frames->count; i++)
        write_late_frame(page, &frames->items[i]);
}

static void write_overruns(const struct page *page, const struct longest_calls *frames)
{
    start_detail(page, 0);
    if (frames->is_complete)
        write_format(page->out, "%s of %s", format_count(frames->overrun_count).text,
                     format_count(frames->total_count).text);
    else
        write_format(page->out, "At least %s", format_count(frames->overrun_count).text);
    uint64_t count = frames->is_complete ? frames->total_count : frames->overrun_count;
    write_format(page->out, " frame%s took longer than %s.\n", count == 1 ? "" : "s",
                 format_duration(FRAME_DEADLINE_NS).text);
}

static void write_next_longest(const struct page *page, const struct longest_calls *calls)
{
    if (calls->count < 2)
        return;
    start_detail(page, 0);
    for (size_t i = 1; i < calls->count; i++)
        write_format(page->out, "%s%s at %s", i == 1 ? "Next: " : ", ",
                     format_duration(calls->items[i].end_ns - calls->items[i].start_ns).text,
                     format_duration(calls->items[i].start_ns).text);
    write_char(page->out, '\n');
}

static void write_finding(const struct page *page, const struct finding *finding)
{
    uint64_t time_ns = times_on_clock(page->selection->clock, finding->time);
    if (page->is_markdown) {
        write_format(page->out, "- **%s: %s**", finding->rule->title,
                     format_duration(time_ns).text);
    } else {
        write_cell(page->out, PAGE_TIME_WIDTH, format_duration(time_ns).text);
        write_format(page->out, "  %s", finding->rule->title);
    }
    if (finding_is_one_call(finding))
        write_format(page->out, ", at %s", format_duration(finding->blame.place.from_ns).text);
    else if (selection_has_calls(page->selection) && finding->calls)
        write_format(page->out, ", in %s call%s", format_count(finding->calls).text,
                     finding->calls == 1 ? "" : "s");
    if (finding->thread != page->findings->thread) {
        write_unescaped(page->out, ", on ");
        page_write_name(page, selection_thread_name(page->selection, finding->thread));
    }
    write_char(page->out, '\n');
    page_write_states(page, &finding->states);
    if (finding->rule == &slow_frame_rule && !page->findings->frames.frame_count)
        write_overruns(page, &finding->longest);
    write_peers(page, finding);
    write_blame(page, &finding->blame);
    write_breakdown(page, &finding->breakdown);
    write_next_longest(page, &finding->longest);
    start_detail(page, 0);
    write_format(page->out, "%s\n", finding->advice);
}

static bool write_page(const struct selection *selection, bool is_markdown, struct writer *out,
                       struct error *err)
{
    struct findings findings;
    if (!findings_init(&findings, selection, err))
        return false;
    if (!findings.thread) {
        write_unescaped(out, "No findings: the trace has no records.\n");
        return true;
    }
    struct page page = {selection, &findings, out, is_markdown};
    write_caption(&page);
    page_write_startup(&page);
    write_late_frames(&page, &findings.frames);
    page_write_heading(&page, "Findings");
    const struct shown_rows rows = shown_rows(findings.count, selection->query);
    for (size_t i = rows.first; i < rows.end; i++) {
        write_unescaped(out, i == rows.first || is_markdown ? "" : "\n");
        write_finding(&page, &findings.items[i]);
    }
    if (!findings.count)
        write_format(out, "%sNone of the known costs is in this selection.\n",
                     is_markdown ? "" : "  ");
    for (size_t i = 0; i < findings.note_count; i++)
        write_format(out, "\n%s%s\n", is_markdown ? "> " : "Note: ", findings.notes[i].message);
    return true;
}

bool write_findings_text(const struct selection *selection, struct writer *out, struct error *err)
{
    return write_page(selection, false, out, err);
}

bool write_findings_markdown(const struct selection *selection, struct writer *out,
                             struct error *err)
{
    return write_page(selection, true, out, err);
}
