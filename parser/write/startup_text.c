// The start-up's part of the findings' report for people.
#include "parser/base/escape.h"
#include "parser/write/findings_page.h"
#include "parser/write/markdown.h"
#include "parser/write/text_table.h"

#include <stdio.h>

enum { TITLE_WIDTH = -26 };

static const char *const state_titles[STATE_COUNT] = {"", "Running", "Runnable", "Sleeping", "I/O"};

static struct short_text time_or_dash(bool is_known, uint64_t ns)
{
    return is_known ? format_duration(ns) : (struct short_text){"-"};
}

static void write_phase_cell(const struct page *page, int width, const char *text)
{
    if (page->is_markdown)
        write_format(page->out, width < 0 ? "| %s |" : " %s |", text);
    else
        write_cell(page->out, width, text);
}

// The four states take the place of the CPU time where they are known.
static void write_phase_header(const struct page *page)
{
    const bool has_states = page->findings->has_states;
    write_phase_cell(page, TITLE_WIDTH, "Phase");
    write_phase_cell(page, PAGE_TIME_WIDTH, "Wall");
    for (enum sched_state state = STATE_RUNNING; has_states && state < STATE_COUNT; state++)
        write_phase_cell(page, PAGE_TIME_WIDTH, state_titles[state]);
    if (!has_states)
        write_phase_cell(page, PAGE_TIME_WIDTH, "CPU");
    if (page->is_markdown)
        write_format(page->out, " |\n|---|--:|--:|%s---|", has_states ? "--:|--:|--:|" : "");
    write_char(page->out, '\n');
}

static void write_phase(const struct page *page, const char *title, const struct phase *phase,
                        const char *activity)
{
    static const char *const remarks[] = {"missing from the recording", "only partly recorded", ""};
    const struct index_metadata *metadata = &page->selection->index->metadata;
    bool is_known = phase->status != PHASE_MISSING;
    // A warm or a hot start has no use for some phases.
    if (!is_known && index_is_system_trace(page->selection->index))
        return;
    const bool has_states = page->findings->has_states;
    write_phase_cell(page, TITLE_WIDTH, title);
    write_phase_cell(page, PAGE_TIME_WIDTH,
                     time_or_dash(is_known && metadata->has_wall, phase->time.wall_ns).text);
    for (enum sched_state state = STATE_RUNNING; has_states && state < STATE_COUNT; state++)
        write_phase_cell(page, PAGE_TIME_WIDTH,
                         time_or_dash(phase->states.ns[state], phase->states.ns[state]).text);
    if (!has_states)
        write_phase_cell(page, PAGE_TIME_WIDTH,
                         time_or_dash(is_known && metadata->has_cpu, phase->time.cpu_ns).text);
    const char *remark = remarks[phase->status];
    if (*activity || *remark)
        write_unescaped(page->out, page->is_markdown ? " " : "  ");
    if (*activity)
        write_report_name(page->out, activity, page->is_markdown, true);
    write_format(page->out, "%s%s%s\n", *activity && *remark ? ", " : "", remark,
                 page->is_markdown ? " |" : "");
}

static void write_activities(const struct page *page, const struct startup *startup)
{
    const char *launch = phase_rules[PHASE_LAUNCH_ACTIVITY].title;
    const char *resume = phase_rules[PHASE_RESUME_ACTIVITY].title;
    for (size_t i = 0; i < startup->activity_count; i++) {
        const struct startup_activity *activity = &startup->activities[i];
        write_phase(page, launch, &activity->launch, activity->name);
        if (activity->resume.status != PHASE_MISSING || i + 1 == startup->activity_count)
            write_phase(page, resume, &activity->resume, activity->name);
    }
    if (!startup->activity_count) {
        write_phase(page, launch, &startup->phases[PHASE_LAUNCH_ACTIVITY], "");
        write_phase(page, resume, &startup->phases[PHASE_RESUME_ACTIVITY], "");
    }
}

static void write_display_times(const struct page *page, const struct system_launch *launch)
{
    write_format(page->out, "%sA %s start: %s to initial display", page->is_markdown ? "" : "  ",
                 launch_kind_names[launch->kind],
                 format_duration(launch->initial_display_ns - launch->start_ns).text);
    if (launch->full_display_ns)
        write_format(page->out, ", %s to full display",
                     format_duration(launch->full_display_ns - launch->start_ns).text);
    write_unescaped(page->out, ".\n\n");
}

static void write_phases(const struct page *page)
{
    const struct startup *startup = &page->findings->startup;
    if (startup->whole.status == PHASE_MISSING) {
        page_write_heading(page, "Start-up");
        write_format(page->out, "%sThis selection holds no launch of the app.\n",
                     page->is_markdown ? "" : "  ");
        return;
    }
    struct place range = startup->whole.place;
    char heading[160];
    (void)snprintf(heading, sizeof heading, "Start-up: %s, from %s to %s%s",
                   format_duration(range.to_ns - range.from_ns).text,
                   format_duration(range.from_ns).text, format_duration(range.to_ns).text,
                   startup->whole.status == PHASE_PARTIAL ? " (only a part of the launch)" : "");
    page_write_heading(page, heading);
    if (startup->system)
        write_display_times(page, startup->system);
    write_phase_header(page);
    for (enum phase_kind kind = 0; kind < PHASE_COUNT; kind++) {
        if (kind == PHASE_LAUNCH_ACTIVITY)
            write_activities(page, startup);
        else if (kind != PHASE_RESUME_ACTIVITY && phase_applies(kind, page->selection->index))
            write_phase(page, phase_rules[kind].title, &startup->phases[kind], "");
    }
    if (page->findings->has_states)
        write_phase(page, "The whole launch", &startup->whole, "");
}

static void write_launch_costs(const struct page *page, const struct heaviest *costs)
{
    if (costs->count)
        page_write_heading(page, "Largest costs of the launch, by self time");
    for (size_t i = 0; i < costs->count; i++) {
        page_start_item(page, costs->items[i].share.time_ns);
        page_write_section(page, &costs->items[i]);
        page_write_states(page, &costs->items[i].states);
    }
}

void page_write_startup(const struct page *page)
{
    write_phases(page);
    write_launch_costs(page, &page->findings->startup.costs);
}
