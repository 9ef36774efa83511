// Findings about one call: the slowest frame, and the longest stretch of work.
#include "parser/base/units.h"
#include "parser/findings/finding_steps.h"
#include "parser/findings/message_loop.h"

// Eight million steps for each of the two searches.
enum { LONGEST_BUDGET_BLOCKS = 16384 };

static bool blame_range(struct finding *finding, const struct selection *selection, uint32_t thread,
                        struct place range, struct error *err)
{
    CLEANUP(scope_deinit) struct scope scope = {0};
    CLEANUP(ledger_deinit) struct ledger ledger = {0};
    if (!scope_init_thread(&scope, selection, thread, range.from_ns, range.to_ns, err) ||
        !ledger_init(&ledger, &scope, err))
        return false;
    ledger_count_all_work(&ledger);
    ledger_add_up(&ledger);
    return ledger.totals_ns[0] ? finding_explain(finding, &ledger, err)
                               : scope_place(&scope, 0, &finding->blame.place, err);
}

// Explains all that the thread does in the range, which is one frame or stretch.
static bool explain_range(const struct findings *findings, struct finding *finding,
                          const struct selection *selection, uint32_t thread, struct place range,
                          struct error *err)
{
    if (!findings->has_times_only && !blame_range(finding, selection, thread, range, err))
        return false;
    finding->calls = 1;
    finding->thread = &selection->index->threads[thread];
    finding->states =
        index_state_times(selection->index, finding->thread->id, range.from_ns, range.to_ns);
    finding->blame.place.from_ns = range.from_ns;
    finding->blame.place.to_ns = range.to_ns;
    return true;
}

// Where RenderThread's draws are known, the slowest frame is the one that was latest.
static bool add_latest_frame(struct findings *findings, const struct selection *selection,
                             struct error *err)
{
    const struct late_frames *frames = &findings->frames;
    if (!frames->count)
        return true;
    const struct late_frame *worst = frames->items;
    const struct place range = worst->place;
    const struct index_thread *thread = worst->thread ? worst->thread : findings->thread;
    struct finding finding = finding_start(selection, &slow_frame_rule);
    if (!explain_range(findings, &finding, selection,
                       (uint32_t)(thread - selection->index->threads), range, err))
        return false;
    finding.time = (struct times){range.to_ns - range.from_ns, finding.states.ns[STATE_RUNNING]};
    finding.longest = (struct longest_calls){{{range.from_ns, range.to_ns, finding.time.cpu_ns}},
                                             .count = 1,
                                             .total_count = frames->frame_count,
                                             .overrun_count = frames->late_count,
                                             .is_complete = true};
    if (!worst->thread)
        finding.advice = "The GPU or the compositor was late: draw fewer layers and effects.";
    else if (!thread->is_main)
        finding.advice =
            "RenderThread took longest: upload smaller bitmaps, and draw fewer layers.";
    findings_insert(findings, selection->clock, &finding);
    return true;
}

static bool add_longest(struct findings *findings, const struct rule *rule,
                        const struct call_set *set, struct error *err)
{
    struct finding finding = finding_start(set->selection, rule);
    if (!call_set_find_longest(set, FRAME_DEADLINE_NS, LONGEST_BUDGET_BLOCKS, &finding.longest,
                               err))
        return false;
    if (finding.longest.unsearched_ns)
        findings_add_note(
            findings, "partly_searched",
            "%s: the trace is too long to search in full, so one of up to %s may be missing. "
            "A shorter range is searched in full.",
            rule->title, format_duration(finding.longest.unsearched_ns).text);
    struct call_span call = finding.longest.items[0];
    finding.time = (struct times){call.end_ns - call.start_ns, call.cpu_ns};
    // A system trace's times are not inflated, so what fits into a frame is no problem.
    bool is_harmless =
        set->selection->index->source == SOURCE_SECTIONS && !finding.longest.overrun_count;
    if (is_harmless || !times_on_clock(set->selection->clock, finding.time))
        return true;
    const struct index *index = set->selection->index;
    if (index_is_system_trace(index) && selection_has_calls(set->selection) &&
        call.end_ns >= index->metadata.duration_ns)
        findings_add_note(
            findings, "unfinished",
            "%s: it lasts until the recording ends. If only its end marker was lost, it was "
            "shorter than it looks.",
            rule->title);
    struct place range = {.from_ns = call.start_ns, .to_ns = call.end_ns};
    if (!explain_range(findings, &finding, set->selection, set->selection->threads.items[0], range,
                       err))
        return false;
    findings_insert(findings, set->selection->clock, &finding);
    return true;
}

static bool add_slowest_frame(struct findings *findings, const struct selection *selection,
                              struct error *err)
{
    if (!late_frames_init(&findings->frames, selection, err))
        return false;
    if (findings->frames.frame_count)
        return add_latest_frame(findings, selection, err);
    CLEANUP(call_set_deinit) struct call_set frames = {0};
    return call_set_init_frames(&frames, selection, err) &&
           add_longest(findings, &slow_frame_rule, &frames, err);
}

bool findings_add_slow_calls(struct findings *findings, const struct selection *selection,
                             struct error *err)
{
    CLEANUP(call_set_deinit) struct call_set stretches = {0};
    return add_slowest_frame(findings, selection, err) &&
           call_set_init_stretches(&stretches, selection, err) &&
           add_longest(findings, &long_stretch_rule, &stretches, err);
}
