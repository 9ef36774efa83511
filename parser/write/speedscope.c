// speedscope's own format: a profile of opens and closes for each thread.
#include "parser/query/call_walk.h"
#include "parser/write/used_frames.h"
#include "parser/write/writers.h"

static bool put_profile(struct json *json, const struct selection *selection, size_t thread,
                        struct used_frames *used, struct error *err)
{
    CLEANUP(call_walk_deinit) struct call_walk walk = {0};
    if (!call_walk_init(&walk, selection, thread, err))
        return false;
    json_open(json, NULL, '{');
    json_put_text(json, "type", "evented");
    json_put_text(json, "name",
                  selection_thread_name(selection, selection_thread(selection, thread)));
    json_put_text(json, "unit", "nanoseconds");
    json_open(json, "events", '[');
    uint64_t start_ns = END_OF_TIME;
    struct call_edge edge = {0};
    while (!writer_failed(json->out) && call_walk_next(&walk, &edge)) {
        start_ns = min_u64(start_ns, edge.at_ns);
        json_open(json, NULL, '{');
        json_put_literal(json, "type", edge.opens ? "\"O\"" : "\"C\"");
        json_put_number(json, "frame", used_frames_add(used, edge.frame));
        json_put_number(json, "at", edge.at_ns);
        json_close(json, '}');
    }
    json_close(json, ']');
    json_put_number(json, "startValue", min_u64(start_ns, edge.at_ns));
    json_put_number(json, "endValue", edge.at_ns);
    json_close(json, '}');
    return span_walk_succeeded(&walk.spans, err);
}

bool write_speedscope(const struct selection *selection, struct writer *out, struct error *err)
{
    CLEANUP(used_frames_deinit) struct used_frames used = {0};
    if (!used_frames_init(&used, &selection->frames, err))
        return false;
    struct json json = {.out = out};
    json_open(&json, NULL, '{');
    json_put_text(&json, "$schema", "https://www.speedscope.app/file-format-schema.json");
    json_put_text(&json, "exporter", "artflame " ARTFLAME_VERSION);
    if (selection->query->title)
        json_put_text(&json, "name", selection->query->title);
    json_put_number(&json, "activeProfileIndex", 0);
    json_open(&json, "profiles", '[');
    for (size_t i = 0; i < selection->threads.count; i++)
        if (!put_profile(&json, selection, i, &used, err))
            return false;
    json_close(&json, ']');

    json_open(&json, "shared", '{');
    json_open(&json, "frames", '[');
    for (size_t i = 0; i < used.list.count && !writer_failed(out); i++) {
        json_open(&json, NULL, '{');
        json_put_text(&json, "name", used.list.items[i].name);
        json_close(&json, '}');
    }
    write_unescaped(out, "]}}\n");
    return true;
}
