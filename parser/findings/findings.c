#include "parser/findings/findings.h"

#include "parser/base/units.h"
#include "parser/findings/finding_steps.h"
#include "parser/query/early_stop.h"

#include <stdarg.h>
#include <stdio.h>

void findings_add_note(struct findings *findings, const char *code, const char *format, ...)
{
    struct note *note = &findings->notes[findings->note_count++];
    note->code = code;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(note->message, sizeof note->message, format, arguments);
    va_end(arguments);
}

static bool ranks_before(enum clock_kind clock, const struct finding *a, const struct finding *b)
{
    if (a->rule->is_in_background != b->rule->is_in_background)
        return b->rule->is_in_background;
    return times_on_clock(clock, a->time) > times_on_clock(clock, b->time);
}

void findings_insert(struct findings *findings, enum clock_kind clock,
                     const struct finding *finding)
{
    if (!times_on_clock(clock, finding->time))
        return;
    size_t place = findings->count++;
    for (; place && ranks_before(clock, finding, &findings->items[place - 1]); place--)
        findings->items[place] = findings->items[place - 1];
    findings->items[place] = *finding;
}

struct finding finding_start(const struct selection *selection, const struct rule *rule)
{
    bool has_own_advice = rule->section_advice && selection->index->source == SOURCE_SECTIONS;
    return (struct finding){.rule = rule,
                            .advice = has_own_advice ? rule->section_advice : rule->advice,
                            .thread = selection_thread(selection, 0)};
}

bool finding_explain(struct finding *finding, struct ledger *ledger, struct error *err)
{
    ledger_add_up(ledger);
    return blame_init(&finding->blame, ledger, BLAME_CALLEES, err) &&
           breakdown_init_heaviest(&finding->breakdown, ledger, err);
}

static void add_general_notes(struct findings *findings, const struct selection *selection)
{
    const struct index *index = selection->index;
    if (index_is_system_trace(index) && !index_has_states(index, findings->thread->id))
        findings_add_note(
            findings, "no_thread_states",
            "The trace has no scheduler events, so it cannot tell running from waiting. "
            "Record with the category sched.");
    if (index->counts[SECTION_LAUNCHES] > 1)
        findings_add_note(
            findings, "several_launches",
            "The trace holds %s launches. This is about the first that ends in the selected "
            "range.",
            format_count(index->counts[SECTION_LAUNCHES]).text);
    if (selection->mode == MODE_INSTRUMENTED && index->source != SOURCE_SECTIONS)
        findings_add_note(
            findings, "inflated_times",
            "Tracing every call inflates these times, most of all in code with many small "
            "calls. Confirm them with a sampled trace.");
    if (selection->mode == MODE_SAMPLED)
        findings_add_note(
            findings, "sampled",
            "Times are estimates from samples. Short calls can be missed, and frames or "
            "messages in a row can look like one.");
    if (selection_find_early_stop(selection) != WARNING_COUNT)
        findings_add_note(findings, "incomplete",
                          "The recording stopped early, so later work is missing.");
    uint64_t rootless_count = selection->index->metadata.warnings[WARNING_ROOTLESS_STACKS];
    if (rootless_count)
        findings_add_note(
            findings, "rootless_stacks",
            "%.1f%% of the stacks lack their outer frames. Each breaks up the phase, frame or "
            "stretch that it falls in, so these can look shorter than they were.",
            100.0 * (double)rootless_count / (double)selection->index->metadata.record_count);
    if (selection->threads.count > 1)
        findings_add_note(findings, "one_thread",
                          "Findings are about one thread: the first of the %s selected.",
                          format_count(selection->threads.count).text);
    if (!findings->thread->is_main)
        findings_add_note(findings, "not_main_thread",
                          "This is not the main thread, so these costs may be harmless.");
}

const struct index *findings_index(const struct index *index, const struct query *query)
{
    bool has_milestones = index->counts[SECTION_LAUNCHES] || index->counts[SECTION_FRAMES];
    const struct index *sections = index_with_source(index, SOURCE_SECTIONS);
    return query->source == SOURCE_DEFAULT && has_milestones && sections ? sections : index;
}

static bool find_all(struct findings *findings, const struct selection *selection,
                     struct error *err)
{
    const struct query *query = selection->query;
    if (query->transforms.count || query->categories || query->search)
        return error_set(err, ERROR_USAGE, "bad_parameter",
                         "Findings need whole stacks: leave out transform, category and search.");
    if (!selection->threads.count)
        return true;

    CLEANUP(scope_deinit) struct scope scope = {0};
    if (!scope_init(&scope, selection, query->from_ns, query->to_ns, err))
        return false;
    findings->thread = selection_thread(selection, 0);
    findings->has_states = selection_has_states(selection);
    add_general_notes(findings, selection);
    CLEANUP(ledger_deinit) struct ledger ledger = {0};
    return startup_init(&findings->startup, &scope.selection, err) &&
           ledger_init(&ledger, &scope, err) && findings_add_costs(findings, &ledger, err) &&
           findings_add_slow_calls(findings, &scope.selection, err) &&
           findings_add_unexplained(findings, &ledger, err) && cancel_check(err);
}

bool findings_init(struct findings *findings, const struct selection *selection, struct error *err)
{
    *findings = (struct findings){0};
    return find_all(findings, selection, err);
}

bool findings_init_times(struct findings *findings, const struct selection *selection,
                         struct error *err)
{
    *findings = (struct findings){.has_times_only = true};
    return find_all(findings, selection, err);
}
