// The Gecko profile format, version 11, in the shape that the Firefox Profiler's own ART importer
// gives it. The profiler upgrades it on loading.
#include "parser/base/cancel.h"
#include "parser/base/units.h"
#include "parser/query/sample_feed.h"
#include "parser/write/profiler_categories.h"
#include "parser/write/stack_table.h"
#include "parser/write/used_frames.h"
#include "parser/write/writers.h"

enum { MS_DECIMALS = 6, PREFETCH_ROWS = 16 };
enum {
    MIN_SAMPLE_BYTES = sizeof "[0,0]," - 1,
    MAX_SAMPLE_BYTES = sizeof ",[4294967295,18446744073709.551615,0,18446744073709551]",
};

struct gecko {
    const struct selection *selection;
    struct json json;
    struct sampling sampling;
    struct sample_feed feed;
    uint64_t pid;
    struct used_frames used; // By the thread being written.
};

struct sample_rows {
    struct stack_table *stacks;
    bool has_cpu;
    bool has_begun;
    uint64_t spare_cpu_ns; // What rounding to microseconds has left for the next row.
};

// Puts what follows a row's stack.
static inline char *put_row_times(char *at, struct sample_rows *rows, const struct sample *sample)
{
    at = put_decimal(at, sample->time_ns, MS_DECIMALS);
    if (!rows->has_cpu)
        return stpcpy(at, "]");
    if (!sample->cpu_ns)
        return stpcpy(at, ",0,0]");
    rows->spare_cpu_ns += sample->cpu_ns;
    at = put_u64(stpcpy(at, ",0,"), rows->spare_cpu_ns / NS_PER_US);
    rows->spare_cpu_ns %= NS_PER_US;
    return stpcpy(at, "]");
}

static char *put_rows(char *at, struct sample_rows *state, const struct sample_batch *batch)
{
    struct sample_rows rows = *state; // A copy can stay in registers while characters are stored.
    // A loop of its own lets the processor look up many stacks at once.
    uint32_t numbers[BATCH_SAMPLES];
    const size_t count = batch->count;
    for (size_t i = 0; i < count; i++)
        numbers[i] =
            stack_table_add(rows.stacks, rows.stacks->shape.node_of[batch->samples[i].node]);
    for (size_t i = 0; i < count; i++) {
        at = rows.has_begun ? stpcpy(at, ",[") : stpcpy(at, "[");
        rows.has_begun = true;
        at = put_row_times(stpcpy(put_stack(at, numbers[i]), ","), &rows, &batch->samples[i]);
    }
    *state = rows;
    return at;
}

// Nearly all of a profile is these rows, so they are put together in the writer's buffer.
static bool write_sample_rows(struct writer *out, struct sample_feed *feed,
                              struct stack_table *stacks, bool has_cpu, struct error *err)
{
    struct sample_rows rows = {.stacks = stacks, .has_cpu = has_cpu};
    const struct sample_batch *batch;
    do {
        if (!(batch = sample_feed_next(feed, err)))
            return false;
        char *at = writer_reserve(out, (size_t)BATCH_SAMPLES * MAX_SAMPLE_BYTES + MAX_NUMBER_BYTES);
        at = put_rows(at, &rows, batch);
        out->at = at;
    } while (batch->count == BATCH_SAMPLES && !writer_failed(out));
    return !writer_failed(out) || writer_finish(out, err);
}

static bool put_samples(struct gecko *gecko, struct stack_table *stacks, struct error *err)
{
    bool has_cpu = gecko->selection->index->metadata.has_cpu;
    json_open(&gecko->json, "samples", '{');
    json_put_literal(&gecko->json, "schema",
                     has_cpu ? "{\"stack\":0,\"time\":1,\"responsiveness\":2,\"threadCPUDelta\":3}"
                             : "{\"stack\":0,\"time\":1,\"responsiveness\":2}");
    json_open(&gecko->json, "data", '[');
    if (!write_sample_rows(gecko->json.out, &gecko->feed, stacks, has_cpu, err))
        return false;
    json_close(&gecko->json, ']');
    json_close(&gecko->json, '}');
    return true;
}

static void put_stack_table(struct gecko *gecko, struct stack_table *stacks)
{
    struct json *json = &gecko->json;
    json_open(json, "stackTable", '{');
    json_put_literal(json, "schema", "{\"frame\":0,\"prefix\":1}");
    json_open(json, "data", '[');
    for (size_t i = 0; i < stacks->nodes.count && !writer_failed(json->out); i++) {
        const struct tree_node *node = &stacks->shape.nodes[stacks->nodes.items[i]];
        size_t later = min_u64(i + PREFETCH_ROWS, stacks->nodes.count - 1);
        __builtin_prefetch(&stacks->shape.nodes[stacks->nodes.items[later]]);
        json_open(json, NULL, '[');
        json_put_number(json, NULL, used_frames_add(&gecko->used, node->frame));
        write_char(json->out, ',');
        write_stack(json->out, stacks, node->parent);
        json_close(json, ']');
    }
    json_close(json, ']');
    json_close(json, '}');
}

// A frame and its name have the same number.
static void put_frame_table(struct json *json, const struct used_frames *used)
{
    json_open(json, "frameTable", '{');
    json_put_literal(
        json, "schema",
        "{\"location\":0,\"implementation\":1,\"optimizations\":2,\"line\":3,\"category\":4}");
    json_open(json, "data", '[');
    for (size_t i = 0; i < used->list.count && !writer_failed(json->out); i++) {
        json_open(json, NULL, '[');
        json_put_number(json, NULL, i);
        json_put_literal(json, NULL, "null,null,null");
        json_put_number(json, NULL, used->list.items[i].category);
        json_close(json, ']');
    }
    json_close(json, ']');
    json_close(json, '}');
    JSON_COLUMN(json, "stringTable", used->list, json_put_text, item->name);
}

static bool put_thread(struct gecko *gecko, size_t position, struct error *err)
{
    const struct index_thread *thread = selection_thread(gecko->selection, position);
    struct json *json = &gecko->json;
    CLEANUP(stack_table_deinit) struct stack_table stacks = {0};
    if (!stack_table_init(&stacks, gecko->selection, position, err))
        return false;
    json_open(json, NULL, '{');
    json_put_number(json, "tid", thread->id);
    json_put_number(json, "pid", gecko->pid);
    json_put_text(json, "name", selection_thread_name(gecko->selection, thread));
    json_put_number(json, "registerTime", 0);
    json_put_literal(json, "unregisterTime", "null");
    json_put_literal(json, "markers",
                     "{\"schema\":{\"name\":0,\"time\":1,\"data\":2},\"data\":[]}");
    if (!put_samples(gecko, &stacks, err))
        return false;
    used_frames_clear(&gecko->used);
    put_stack_table(gecko, &stacks);
    // As in the output of the profiler's own importer, the table also has the methods that no
    // sample hit.
    for (uint32_t node = 1; node < stacks.shape.count; node++) {
        if (!cancel_check_step(node, err))
            return false;
        used_frames_add(&gecko->used, stacks.shape.nodes[node].frame);
    }
    put_frame_table(json, &gecko->used);
    json_close(json, '}');
    return true;
}

static void put_meta(struct gecko *gecko)
{
    struct json *json = &gecko->json;
    json_open(json, "meta", '{');
    json_put_number(json, "version", 11);
    json_key(json, "interval");
    write_decimal(json->out, gecko->sampling.interval_ns, MS_DECIMALS);
    json_put_number(json, "processType", 0);
    json_put_text(json, "product", "ART Trace (Android)");
    json_put_number(json, "stackwalk", 1);
    json_put_number(json, "startTime", 0);
    json_put_literal(json, "shutdownTime", "null");
    json_put_flag(json, "presymbolicated", true);
    if (gecko->selection->index->metadata.has_cpu)
        json_put_literal(json, "sampleUnits",
                         "{\"time\":\"ms\",\"eventDelay\":\"ms\",\"threadCPUDelta\":\"µs\"}");
    json_put_profiler_categories(json, &gecko->selection->frames, false);
    json_close(json, '}');
}

static void gecko_deinit(struct gecko *gecko)
{
    sample_feed_deinit(&gecko->feed);
    used_frames_deinit(&gecko->used);
}

bool write_gecko(const struct selection *selection, struct writer *out, struct error *err)
{
    CLEANUP(gecko_deinit)
    struct gecko gecko = {
        .selection = selection,
        .json = {.out = out},
        .sampling = sampling_choose(selection),
        .pid = index_pid(selection->index),
    };
    if (!writer_check_room(out, gecko.sampling.sample_count * MIN_SAMPLE_BYTES, err) ||
        !used_frames_init(&gecko.used, &selection->frames, err) ||
        !sample_feed_init(&gecko.feed, selection, gecko.sampling, err))
        return false;
    json_open(&gecko.json, NULL, '{');
    put_meta(&gecko);
    json_put_literal(&gecko.json, "libs", "[]");
    json_put_literal(&gecko.json, "processes", "[]");
    json_put_literal(&gecko.json, "pausedRanges", "[]");
    json_open(&gecko.json, "threads", '[');
    for (size_t i = 0; i < selection->threads.count; i++)
        if (!put_thread(&gecko, i, err))
            return false;
    write_unescaped(out, "]}\n");
    return true;
}
