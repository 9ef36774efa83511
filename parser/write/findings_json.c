// Findings as JSON.
#include "parser/findings/findings.h"
#include "parser/write/report.h"
#include "parser/write/shown_rows.h"
#include "parser/write/used_frames.h"
#include "parser/write/viewer_link.h"
#include "parser/write/writers.h"

static const char *const status_names[] = {"missing", "partial", "recorded"};

struct reply {
    struct json json;
    const struct selection *selection;
    const struct findings *findings;
};

static void put_place(struct reply *reply, struct place place, const char *tab)
{
    json_put_number(&reply->json, "from_ns", place.from_ns);
    json_put_number(&reply->json, "to_ns", place.to_ns);
    json_put_literal(&reply->json, "viewer_query", "\"");
    write_viewer_query(reply->json.out, reply->selection, place, tab);
    write_char(reply->json.out, '"');
}

static void put_times(struct reply *reply, bool is_known, struct times time)
{
    const struct index_metadata *metadata = &reply->selection->index->metadata;
    json_put_number_or_null(&reply->json, "wall_ns", is_known && metadata->has_wall, time.wall_ns);
    json_put_number_or_null(&reply->json, "cpu_ns", is_known && metadata->has_cpu, time.cpu_ns);
}

static void put_states(struct reply *reply, bool is_known, const struct state_times *states)
{
    struct json *json = &reply->json;
    if (!json_has(json, "states", is_known && reply->findings->has_states))
        return;
    json_open(json, "states", '{');
    json_put_number(json, "running_ns", states->ns[STATE_RUNNING]);
    json_put_number(json, "runnable_ns", states->ns[STATE_RUNNABLE]);
    json_put_number(json, "sleeping_ns", states->ns[STATE_SLEEPING]);
    json_put_number(json, "io_ns", states->ns[STATE_IO]);
    json_close(json, '}');
}

static void put_thread(struct reply *reply, const struct index_thread *thread)
{
    struct json *json = &reply->json;
    if (!json_has(json, "thread", thread))
        return;
    json_open(json, "thread", '{');
    json_put_number(json, "id", thread->id);
    json_put_text(json, "name", selection_thread_name(reply->selection, thread));
    json_close(json, '}');
}

static void open_share(struct reply *reply, const char *key, const struct share *share)
{
    json_open_method(&reply->json, key, share->frame);
    json_put_number(&reply->json, "time_ns", share->time_ns);
    put_place(reply, share->place, "flame");
}

static void put_heavy_section(struct reply *reply, const char *key,
                              const struct heavy_section *section)
{
    open_share(reply, key, &section->share);
    json_put_text(&reply->json, "caller", section->caller ? section->caller->name : NULL);
    put_states(reply, true, &section->states);
    json_close(&reply->json, '}');
}

static void put_phase_fields(struct reply *reply, const struct phase *phase)
{
    struct json *json = &reply->json;
    bool is_known = phase->status != PHASE_MISSING;
    json_put_text(json, "status", status_names[phase->status]);
    put_times(reply, is_known, phase->time);
    put_states(reply, is_known, &phase->states);
    if (is_known) {
        put_place(reply, phase->place, "flame");
    } else {
        json_put_literal(json, "from_ns", "null");
        json_put_literal(json, "to_ns", "null");
        json_put_literal(json, "viewer_query", "null");
    }
}

static void put_phases(struct reply *reply)
{
    struct json *json = &reply->json;
    json_open(json, "startup", '[');
    for (enum phase_kind i = 0; i < PHASE_COUNT; i++) {
        if (!phase_applies(i, reply->selection->index))
            continue;
        const struct phase *phase = &reply->findings->startup.phases[i];
        json_open(json, NULL, '{');
        json_put_text(json, "phase", phase_rules[i].name);
        json_put_text(json, "title", phase_rules[i].title);
        json_put_number_or_null(
            json, "calls", phase->status != PHASE_MISSING && selection_has_calls(reply->selection),
            1);
        put_phase_fields(reply, phase);
        json_close(json, '}');
    }
    json_close(json, ']');
}

static void put_activity(struct reply *reply, const struct startup_activity *activity)
{
    struct json *json = &reply->json;
    json_open(json, NULL, '{');
    json_put_text(json, "name", *activity->name ? activity->name : NULL);
    json_open(json, "launch", '{');
    put_phase_fields(reply, &activity->launch);
    json_close(json, '}');
    json_open(json, "resume", '{');
    put_phase_fields(reply, &activity->resume);
    json_close(json, '}');
    json_close(json, '}');
}

static void put_launch(struct reply *reply)
{
    struct json *json = &reply->json;
    const struct startup *startup = &reply->findings->startup;
    if (!json_has(json, "launch", startup->whole.status != PHASE_MISSING))
        return;
    json_open(json, "launch", '{');
    put_phase_fields(reply, &startup->whole);
    const struct system_launch *system = startup->system;
    json_put_text(json, "kind", system ? launch_kind_names[system->kind] : NULL);
    if (json_has(json, "time_to_initial_display_ns", system))
        json_put_number(json, "time_to_initial_display_ns",
                        system->initial_display_ns - system->start_ns);
    if (json_has(json, "time_to_full_display_ns", system && system->full_display_ns))
        json_put_number(json, "time_to_full_display_ns",
                        system->full_display_ns - system->start_ns);
    json_open(json, "costs", '[');
    for (size_t i = 0; i < startup->costs.count; i++)
        put_heavy_section(reply, NULL, &startup->costs.items[i]);
    json_close(json, ']');
    json_open(json, "activities", '[');
    for (size_t i = 0; i < startup->activity_count; i++)
        put_activity(reply, &startup->activities[i]);
    json_close(json, ']');
    json_close(json, '}');
}

static void put_share_or_null(struct reply *reply, const char *key, const struct share *share)
{
    if (!json_has(&reply->json, key, share->frame))
        return;
    open_share(reply, key, share);
    json_close(&reply->json, '}');
}

static void put_blame(struct reply *reply, const struct blame *blame)
{
    struct json *json = &reply->json;
    json_open(json, "blame", '[');
    for (size_t i = 0; i < blame->count; i++) {
        open_share(reply, NULL, &blame->methods[i].share);
        put_share_or_null(reply, "inner", &blame->methods[i].inner);
        json_close(json, '}');
    }
    json_close(json, ']');
    put_share_or_null(reply, "shared_caller", &blame->shared_caller);
    json_open(json, "stack", '[');
    for (size_t i = 0; i < blame->stack_count; i++)
        json_put_text(json, NULL, blame->stack[i]->name);
    json_close(json, ']');
    json_put_number(json, "from_ns", blame->place.from_ns);
    json_put_number(json, "to_ns", blame->place.to_ns);
}

static void put_breakdown(struct json *json, const struct breakdown *breakdown)
{
    json_open(json, "methods", '[');
    for (size_t i = 0; i < breakdown->count; i++) {
        json_open_method(json, NULL, breakdown->methods[i].frame);
        json_put_number(json, "time_ns", breakdown->methods[i].time_ns);
        if (breakdown->methods[i].is_by_framework)
            json_put_flag(json, "by_framework", true);
        json_close(json, '}');
    }
    json_close(json, ']');
}

static void put_longest(struct reply *reply, const struct longest_calls *calls)
{
    json_open(&reply->json, "longest", '[');
    for (const struct call_span *call = calls->items; call < calls->items + calls->count; call++) {
        json_open(&reply->json, NULL, '{');
        put_times(reply, true, (struct times){call->end_ns - call->start_ns, call->cpu_ns});
        put_place(reply, (struct place){.from_ns = call->start_ns, .to_ns = call->end_ns},
                  "timeline");
        json_close(&reply->json, '}');
    }
    json_close(&reply->json, ']');
}

static void put_peers(struct reply *reply, const struct peers *peers)
{
    struct json *json = &reply->json;
    json_open(json, "peers", '[');
    for (const struct peer *peer = peers->items; peer < peers->items + peers->count; peer++) {
        json_open(json, NULL, '{');
        json_put_number_or_null(json, "id", peer->id, peer->id);
        json_put_text(json, "name", *peer->name ? peer->name : NULL);
        json_put_text(json, "method", *peer->method ? peer->method : NULL);
        json_put_number(json, "wall_ns", peer->wall_ns);
        json_put_number(json, "calls", peer->calls);
        put_place(reply, peer->longest, "timeline");
        json_close(json, '}');
    }
    json_close(json, ']');
}

static void put_late_frame(struct reply *reply, const struct late_frame *late)
{
    struct json *json = &reply->json;
    json_open(json, NULL, '{');
    json_put_number(json, "start_ns", late->frame->ui_start_ns);
    json_put_number(json, "duration_ns", frame_cpu_duration_ns(late->frame));
    json_put_number_or_null(json, "overrun_ns", late->frame->has_overrun,
                            (uint64_t)late->frame->overrun_ns);
    put_place(reply, late->place, "timeline");
    put_thread(reply, late->thread);
    if (json_has(json, "cause", late->thread))
        put_heavy_section(reply, "cause", &late->cause);
    json_close(json, '}');
}

static void put_frames(struct reply *reply)
{
    struct json *json = &reply->json;
    const struct late_frames *frames = &reply->findings->frames;
    if (!json_has(json, "frames", frames->frame_count))
        return;
    json_open(json, "frames", '{');
    json_put_number(json, "count", frames->frame_count);
    json_put_number(json, "late_count", frames->late_count);
    json_open(json, "worst", '[');
    for (size_t i = 0; i < frames->count; i++)
        put_late_frame(reply, &frames->items[i]);
    json_close(json, ']');
    json_close(json, '}');
}

static void put_finding(struct reply *reply, const struct finding *finding)
{
    struct json *json = &reply->json;
    json_open(json, NULL, '{');
    json_put_text(json, "rule", finding->rule->name);
    json_put_text(json, "title", finding->rule->title);
    json_put_number(json, "time_ns", times_on_clock(reply->selection->clock, finding->time));
    put_times(reply, true, finding->time);
    put_states(reply, true, &finding->states);
    put_thread(reply, finding->thread);
    json_put_number_or_null(json, "calls",
                            selection_has_calls(reply->selection) &&
                                (finding->rule->methods || finding->rule->sections),
                            finding->calls);
    json_put_text(json, "advice", finding->advice);
    put_blame(reply, &finding->blame);
    json_put_literal(json, "viewer_query", "\"");
    write_finding_query(json->out, reply->selection, finding);
    write_char(json->out, '"');
    put_breakdown(json, &finding->breakdown);
    put_peers(reply, &finding->peers);
    put_longest(reply, &finding->longest);
    if (finding->rule == &slow_frame_rule) {
        const struct longest_calls *frames = &finding->longest;
        json_put_number_or_null(json, "frame_count", frames->is_complete, frames->total_count);
        json_put_number(json, "overrun_count", frames->overrun_count);
    }
    json_close(json, '}');
}

static void put_context(struct reply *reply)
{
    struct json *json = &reply->json;
    const struct findings *findings = reply->findings;
    put_thread(reply, findings->thread);
    json_put_text(json, "source", source_names[reply->selection->index->source]);
    json_put_text(json, "clock", clock_names[reply->selection->clock]);
    json_put_text(json, "mode", mode_names[reply->selection->mode]);
    json_put_number(json, "busy_ns", findings->busy_ns);
    json_open(json, "notes", '[');
    for (size_t i = 0; i < findings->note_count; i++) {
        json_open(json, NULL, '{');
        json_put_text(json, "code", findings->notes[i].code);
        json_put_text(json, "message", findings->notes[i].message);
        json_close(json, '}');
    }
    json_close(json, ']');
}

bool write_findings_json(const struct selection *selection, struct writer *out, struct error *err)
{
    struct findings findings;
    if (!findings_init(&findings, selection, err))
        return false;
    struct reply reply = {{.out = out}, selection, &findings};
    json_open(&reply.json, NULL, '{');
    put_context(&reply);
    put_launch(&reply);
    put_phases(&reply);
    put_frames(&reply);
    json_put_number(&reply.json, "finding_count", findings.count);
    json_open(&reply.json, "findings", '[');
    const struct shown_rows rows = shown_rows(findings.count, selection->query);
    for (size_t i = rows.first; i < rows.end; i++)
        put_finding(&reply, &findings.items[i]);
    write_unescaped(out, "]}\n");
    return true;
}
