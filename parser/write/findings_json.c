// Findings as JSON.
#include "parser/write/findings_reports.h"
#include "parser/write/json.h"

#include <ctype.h>
#include <inttypes.h>

static const char *const status_names[] = {"missing", "partial", "recorded"};

struct reply {
    struct json json;
    const struct selection *selection;
    const struct findings *findings;
};

static void write_url_text(struct writer *out, const char *text)
{
    for (; *text; text++)
        if (isalnum((uint8_t)*text) || strchr("._-,", *text))
            write_char(out, *text);
        else
            write_format(out, "%%%02X", (uint8_t)*text);
}

// What follows "/t/ID?" in a link to the place. None of it needs escaping in JSON.
static void put_place(struct reply *reply, struct place place, const char *tab)
{
    const struct query *query = reply->selection->query;
    struct writer *out = reply->json.out;
    json_put_number(&reply->json, "from_ns", place.from_ns);
    json_put_number(&reply->json, "to_ns", place.to_ns);
    json_key(&reply->json, "viewer_query");
    write_format(out, "\"tab=%s&thread=%" PRIu32 "&from_ns=%" PRIu64 "&to_ns=%" PRIu64, tab,
                 reply->findings->thread->id, place.from_ns, place.to_ns);
    if (place.key)
        write_format(out, "&select=%" PRIu64, place.key);
    if (place.is_below_idle)
        write_unescaped(out, "&hide_idle=false");
    if (query->clock != CLOCK_DEFAULT)
        write_format(out, "&clock=%s", clock_names[query->clock]);
    if (query->mode != MODE_UNKNOWN)
        write_format(out, "&mode=%s", mode_names[query->mode]);
    for (size_t i = 0; i < query->apps.count; i++) {
        write_unescaped(out, "&app=");
        write_url_text(out, query->apps.items[i]);
    }
    write_char(out, '"');
}

static void put_times(struct reply *reply, bool is_known, struct times time)
{
    const struct index_facts *facts = &reply->selection->index->facts;
    json_put_number_or_null(&reply->json, "wall_ns", is_known && facts->has_wall, time.wall_ns);
    json_put_number_or_null(&reply->json, "cpu_ns", is_known && facts->has_cpu, time.cpu_ns);
}

static void put_phase(struct reply *reply, const struct rule *rule, const struct phase *phase)
{
    struct json *json = &reply->json;
    bool is_known = phase->status != PHASE_MISSING;
    json_open(json, NULL, '{');
    json_put_text(json, "phase", rule->name);
    json_put_text(json, "title", rule->title);
    json_put_text(json, "status", status_names[phase->status]);
    put_times(reply, is_known, phase->time);
    json_put_number_or_null(json, "calls", is_known && has_calls(reply->selection), phase->calls);
    if (is_known) {
        put_place(reply, phase->place, "flame");
    } else {
        json_put_literal(json, "from_ns", "null");
        json_put_literal(json, "to_ns", "null");
        json_put_literal(json, "viewer_query", "null");
    }
    json_close(json, '}');
}

static void put_shares(struct reply *reply, const char *key, const struct shares *shares,
                       bool with_places)
{
    struct json *json = &reply->json;
    json_open(json, key, '[');
    for (const struct share *share = shares->items; share < shares->items + shares->count;
         share++) {
        json_open(json, NULL, '{');
        json_put_text(json, "name", share->frame->name);
        json_put_text(json, "signature", share->frame->signature);
        json_put_number(json, "time_ns", share->time_ns);
        if (with_places)
            put_place(reply, share->place, "flame");
        json_close(json, '}');
    }
    json_close(json, ']');
}

static void put_longest(struct reply *reply, const struct longest_calls *calls)
{
    json_open(&reply->json, "longest", '[');
    for (const struct watched_call *call = calls->items; call < calls->items + calls->count;
         call++) {
        json_open(&reply->json, NULL, '{');
        put_times(reply, true, (struct times){call->end_ns - call->start_ns, call->cpu_ns});
        put_place(reply, (struct place){.from_ns = call->start_ns, .to_ns = call->end_ns},
                  "timeline");
        json_close(&reply->json, '}');
    }
    json_close(&reply->json, ']');
}

static void put_finding(struct reply *reply, const struct finding *finding)
{
    struct json *json = &reply->json;
    json_open(json, NULL, '{');
    json_put_text(json, "rule", finding->rule->name);
    json_put_text(json, "title", finding->rule->title);
    json_put_number(json, "time_ns", on_clock(reply->selection->clock, finding->time));
    put_times(reply, true, finding->time);
    json_put_number_or_null(json, "calls", has_calls(reply->selection), finding->calls);
    json_put_text(json, "advice", finding->rule->advice);
    put_shares(reply, "blame", &finding->blamed, true);
    put_shares(reply, "methods", &finding->methods, false);
    put_longest(reply, &finding->longest);
    json_open(json, "stack", '[');
    for (size_t i = 0; i < finding->stack_count; i++)
        json_put_text(json, NULL, finding->stack[i]->name);
    json_close(json, ']');
    put_place(reply, finding->place, "flame");
    json_close(json, '}');
}

static void put_context(struct reply *reply)
{
    struct json *json = &reply->json;
    const struct findings *findings = reply->findings;
    if (findings->thread) {
        json_open(json, "thread", '{');
        json_put_number(json, "id", findings->thread->id);
        json_put_text(json, "name", thread_name(reply->selection, findings->thread));
        json_close(json, '}');
    } else {
        json_put_literal(json, "thread", "null");
    }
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

static bool write_findings_json(const struct selection *selection, struct writer *out,
                                struct error *err)
{
    struct findings findings;
    if (!find_findings(selection, &findings, err))
        return false;
    struct reply reply = {{.out = out}, selection, &findings};
    json_open(&reply.json, NULL, '{');
    put_context(&reply);
    json_open(&reply.json, "startup", '[');
    for (size_t i = 0; i < PHASE_COUNT; i++)
        put_phase(&reply, &phase_rules[i], &findings.phases[i]);
    json_close(&reply.json, ']');
    json_put_number(&reply.json, "finding_count", findings.count);
    json_open(&reply.json, "findings", '[');
    for (size_t i = first_shown(&findings, selection->query);
         i < end_of_shown(&findings, selection->query); i++)
        put_finding(&reply, &findings.items[i]);
    write_unescaped(out, "]}\n");
    return true;
}

const struct report findings_report = {.name = "findings",
                                       .content_type = "application/json",
                                       .reads_timeline = true,
                                       .write = write_findings_json};
