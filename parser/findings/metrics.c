#include "parser/findings/metrics.h"

#include "parser/base/units.h"
#include "parser/findings/findings.h"

#include <ctype.h>
#include <stdio.h>

struct meter {
    const struct index *index;
    const char *benchmark;
    struct measurements *list;
    struct error *err;
};

bool frame_samples_init(struct frame_samples *samples, const struct index *index,
                        const struct query *query, struct error *err)
{
    *samples = (struct frame_samples){0};
    for (uint32_t i = 0; i < index->counts[SECTION_FRAMES]; i++) {
        const struct system_frame *frame = &index->frames[i];
        if (!query_holds_frame(query, frame))
            continue;
        if (!array_push(&samples->durations_ms, err,
                        (double)frame_cpu_duration_ns(frame) / NS_PER_MS) ||
            (frame->has_overrun &&
             !array_push(&samples->overruns_ms, err, (double)frame->overrun_ns / NS_PER_MS)))
            return false;
    }
    return true;
}

void frame_samples_deinit(struct frame_samples *samples)
{
    free(samples->durations_ms.items);
    free(samples->overruns_ms.items);
}

// "first_frame" is added as "firstFrameMs".
static bool add_time(const struct meter *meter, const char *words, uint64_t time_ns)
{
    char name[64];
    size_t length = 0;
    for (const char *at = words; *at; at++)
        name[length++] = (char)(*at == '_' ? toupper((unsigned char)*++at) : *at);
    (void)snprintf(name + length, sizeof name - length, "Ms");
    return measurements_add(meter->list, meter->benchmark, name, "ms", (double)time_ns / NS_PER_MS,
                            meter->err);
}

static bool add_launches(const struct meter *meter, const struct query *query)
{
    for (uint32_t i = 0; i < meter->index->counts[SECTION_LAUNCHES]; i++) {
        const struct system_launch *launch = &meter->index->launches[i];
        if (launch->initial_display_ns <= query->from_ns || launch->start_ns >= query->to_ns)
            continue;
        if (!add_time(meter, "time_to_initial_display",
                      launch->initial_display_ns - launch->start_ns) ||
            (launch->full_display_ns &&
             !add_time(meter, "time_to_full_display", launch->full_display_ns - launch->start_ns)))
            return false;
    }
    return true;
}

static bool add_frames(const struct meter *meter, const struct query *query)
{
    if (!index_with_source(meter->index, SOURCE_SECTIONS))
        return true;
    CLEANUP(frame_samples_deinit) struct frame_samples frames = {0};
    return frame_samples_init(&frames, meter->index, query, meter->err) &&
           measurements_add(meter->list, meter->benchmark, "frameCount", "count",
                            (double)frames.durations_ms.count, meter->err) &&
           measurements_add_samples(meter->list, meter->benchmark, "frameDurationCpuMs", "ms",
                                    frames.durations_ms.items, frames.durations_ms.count,
                                    meter->err) &&
           measurements_add_samples(meter->list, meter->benchmark, "frameOverrunMs", "ms",
                                    frames.overruns_ms.items, frames.overruns_ms.count, meter->err);
}

static bool add_startup(const struct meter *meter, const struct startup *startup,
                        enum clock_kind clock)
{
    if (startup->whole.status != PHASE_MISSING &&
        !add_time(meter, "launch", startup->whole.time.wall_ns))
        return false;
    for (enum phase_kind kind = 0; kind < PHASE_COUNT; kind++)
        if (startup->phases[kind].status == PHASE_RECORDED &&
            !add_time(meter, phase_rules[kind].name,
                      times_on_clock(clock, startup->phases[kind].time)))
            return false;
    return true;
}

// A rule that found nothing measures 0, so that a series shows the build in which its cost appears.
static bool add_rule(const struct meter *meter, const struct findings *findings,
                     const struct rule *rule, enum clock_kind clock)
{
    uint64_t time_ns = 0;
    for (size_t i = 0; i < findings->count; i++)
        if (findings->items[i].rule == rule)
            time_ns = times_on_clock(clock, findings->items[i].time);
    return add_time(meter, rule->name, time_ns);
}

static bool add_rules(const struct meter *meter, const struct findings *findings,
                      enum clock_kind clock)
{
    for (const struct rule *rule = cost_rules; rule < cost_rules + COST_RULE_COUNT; rule++)
        if (rule_patterns(rule, meter->index) && !add_rule(meter, findings, rule, clock))
            return false;
    bool shows_untraced = meter->index->source == SOURCE_SECTIONS && findings->has_states;
    return add_rule(meter, findings, &slow_frame_rule, clock) &&
           add_rule(meter, findings, &long_stretch_rule, clock) &&
           (!shows_untraced || add_rule(meter, findings, &untraced_rule, clock)) &&
           add_time(meter, unexplained_rule.name, findings->unexplained_ns);
}

// A recording that failed would otherwise enter its series as a build that took no time.
static bool check_has_times(const struct index *index, struct error *err)
{
    if (index->metadata.warnings[WARNING_NO_TIMES])
        return error_set(err, ERROR_NO_MATCH, "no_records", "The trace has no records with times.");
    return index->metadata.record_count || index->counts[SECTION_LAUNCHES] ||
           index->counts[SECTION_FRAMES] ||
           error_set(err, ERROR_NO_MATCH, "no_records", "The trace has no records.");
}

bool metrics_measure(const struct index *index, const struct query *query, const char *benchmark,
                     struct measurements *list, struct error *err)
{
    if (!check_has_times(index, err))
        return false;
    const struct meter meter = {findings_index(index, query), benchmark, list, err};
    struct query resolved = *query;
    CLEANUP(selection_deinit) struct selection selection = {0};
    struct findings findings;
    if (!launch_resolve_range(meter.index, &resolved, err) ||
        !selection_init(&selection, meter.index, &resolved, DEFAULT_MAIN_THREAD, err) ||
        !findings_init_times(&findings, &selection, err))
        return false;
    return add_launches(&meter, &resolved) && add_frames(&meter, &resolved) &&
           add_time(&meter, "busy", findings.busy_ns) &&
           add_startup(&meter, &findings.startup, selection.clock) &&
           (!findings.thread || add_rules(&meter, &findings, selection.clock));
}
