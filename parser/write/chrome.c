// Chrome's trace event format, which Perfetto opens too: a begin and an end for each call.
#include "parser/query/call_walk.h"
#include "parser/write/json.h"
#include "parser/write/writers.h"

enum { US_DECIMALS = 3 };

static void open_event(struct json *json, const char *phase, uint64_t pid,
                       const struct index_thread *thread, const char *name)
{
    json_open(json, NULL, '{');
    json_put_text(json, "ph", phase);
    json_put_number(json, "pid", pid);
    json_put_number(json, "tid", thread->id);
    json_put_text(json, "name", name);
}

static bool put_thread(struct json *json, const struct selection *selection, size_t position,
                       uint64_t pid, struct error *err)
{
    const struct index_thread *thread = selection_thread(selection, position);
    bool has_thread_clock = selection->clock == CLOCK_WALL && selection->index->metadata.has_cpu;
    CLEANUP(call_walk_deinit) struct call_walk walk = {0};
    if (!call_walk_init(&walk, selection, position, err))
        return false;
    open_event(json, "M", pid, thread, "thread_name");
    json_open(json, "args", '{');
    json_put_text(json, "name", selection_thread_name(selection, thread));
    write_unescaped(json->out, "}}\n");

    for (struct call_edge edge; !writer_failed(json->out) && call_walk_next(&walk, &edge);) {
        const struct frame *frame = &selection->frames.items[edge.frame];
        open_event(json, edge.opens ? "B" : "E", pid, thread, frame->name);
        json_put_text(json, "cat", category_names[frame->category]);
        json_key(json, "ts");
        write_decimal(json->out, edge.at_ns, US_DECIMALS);
        if (has_thread_clock) {
            json_key(json, "tts");
            write_decimal(json->out, edge.cpu_ns, US_DECIMALS);
        }
        write_unescaped(json->out, "}\n");
    }
    return span_walk_succeeded(&walk.spans, err);
}

bool write_chrome(const struct selection *selection, struct writer *out, struct error *err)
{
    uint64_t pid = index_pid(selection->index);
    struct json json = {.out = out};
    json_open(&json, NULL, '{');
    json_put_text(&json, "displayTimeUnit", "ms");
    json_open(&json, "traceEvents", '[');
    for (size_t i = 0; i < selection->threads.count; i++)
        if (!put_thread(&json, selection, i, pid, err))
            return false;
    write_unescaped(out, "]}\n");
    return true;
}
