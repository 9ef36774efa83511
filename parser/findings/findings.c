#include "parser/findings/findings.h"

#include "parser/base/units.h"
#include "parser/findings/blame.h"
#include "parser/findings/message_loop.h"
#include "parser/findings/startup.h"
#include "parser/query/early_stop.h"

#include <stdarg.h>
#include <stdio.h>

// Eight million steps for each of the two searches.
enum { LONGEST_BUDGET_BLOCKS = 16384 };

__attribute__((format(printf, 3, 4))) static void
add_note(struct findings *findings, const char *code, const char *format, ...)
{
    struct note *note = &findings->notes[findings->note_count++];
    note->code = code;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(note->message, sizeof note->message, format, arguments);
    va_end(arguments);
}

static void add_general_notes(struct findings *findings, const struct selection *selection)
{
    if (selection->mode == MODE_INSTRUMENTED)
        add_note(findings, "inflated_times",
                 "Tracing every call inflates these times, most of all in code with many small "
                 "calls. Confirm them with a sampled trace.");
    if (selection->mode == MODE_SAMPLED)
        add_note(findings, "sampled",
                 "Times are estimates from samples. Short calls can be missed, and frames or "
                 "messages in a row can look like one.");
    if (find_early_stop(selection) != WARNING_COUNT)
        add_note(findings, "incomplete", "The recording stopped early, so later work is missing.");
    if (selection->threads.count > 1)
        add_note(findings, "one_thread",
                 "Findings are about one thread: the first of the %s selected.",
                 format_count(selection->threads.count).text);
    if (!findings->thread->is_main)
        add_note(findings, "not_main_thread",
                 "This is not the main thread, so these costs may be harmless.");
}

static void keep_if_any(struct findings *findings, const struct scope *scope,
                        const struct finding *finding)
{
    enum clock_kind clock = scope->selection.clock;
    uint64_t time_ns = on_clock(clock, finding->time);
    if (!time_ns)
        return;
    size_t place = findings->count++;
    for (; place && on_clock(clock, findings->items[place - 1].time) < time_ns; place--)
        findings->items[place] = findings->items[place - 1];
    findings->items[place] = *finding;
}

static bool add_costs(struct findings *findings, const struct scope *scope, struct error *err)
{
    for (size_t i = 0; i < COST_RULE_COUNT; i++) {
        struct finding finding = {0};
        if (!blame_matches(scope, &cost_rules[i], &finding, err))
            return false;
        keep_if_any(findings, scope, &finding);
    }
    return true;
}

static bool add_longest(struct findings *findings, const struct scope *scope,
                        const struct rule *rule, const struct watch *watch, struct error *err)
{
    struct finding finding = {.rule = rule, .calls = 1};
    if (!find_longest_calls(watch, LONGEST_BUDGET_BLOCKS, &finding.longest, err))
        return false;
    if (finding.longest.unsearched_ns)
        add_note(findings, "partly_searched",
                 "%s: the trace is too long to search in full, so one of up to %s may be missing. "
                 "A shorter range is searched in full.",
                 rule->title, format_duration(finding.longest.unsearched_ns).text);
    if (!finding.longest.count)
        return true;

    struct watched_call call = finding.longest.items[0];
    CLEANUP(scope_deinit) struct scope inner = {0};
    if (!scope_init(&inner, &scope->selection, call.start_ns, call.end_ns, err) ||
        !blame_everything(&inner, &finding, err))
        return false;
    finding.time = (struct times){call.end_ns - call.start_ns, call.cpu_ns};
    finding.place.from_ns = call.start_ns;
    finding.place.to_ns = call.end_ns;
    keep_if_any(findings, scope, &finding);
    return true;
}

static uint64_t busy_ns(const struct scope *scope)
{
    const struct tree *tree = &scope->tree;
    struct times busy = {0};
    for (uint32_t i = 1; i < tree->count;) {
        bool is_idle = frame_at(scope, i)->category == CATEGORY_IDLE;
        if (!is_idle)
            add_times(&busy, tree->nodes[i].self);
        i = is_idle ? tree->nodes[i].end : i + 1;
    }
    return on_clock(scope->selection.clock, busy);
}

bool find_findings(const struct selection *selection, struct findings *findings_out,
                   struct error *err)
{
    const struct query *query = selection->query;
    if (query->transforms.count || query->categories || query->search)
        return error_set(err, ERROR_USAGE, "bad_parameter",
                         "Findings need whole stacks: leave out transform, category and search.");
    *findings_out = (struct findings){0};
    if (!selection->threads.count)
        return true;

    CLEANUP(scope_deinit) struct scope scope = {0};
    CLEANUP(watch_deinit) struct watch frames = {0};
    CLEANUP(watch_deinit) struct watch stretches = {0};
    if (!scope_init(&scope, selection, query->from_ns, query->to_ns, err))
        return false;
    findings_out->thread = selected_thread(selection, 0);
    findings_out->busy_ns = busy_ns(&scope);
    add_general_notes(findings_out, selection);
    return find_phases(&scope, findings_out->phases, err) && add_costs(findings_out, &scope, err) &&
           watch_methods(&frames, &scope, slow_frame_rule.methods, err) &&
           add_longest(findings_out, &scope, &slow_frame_rule, &frames, err) &&
           watch_outside_loop(&stretches, &scope, err) &&
           add_longest(findings_out, &scope, &long_stretch_rule, &stretches, err);
}
