// The Firefox Profiler's processed format, version 47, which it upgrades on loading. Unlike the
// Gecko format it has weights, so each unchanged stack is one sample with its exact time.
#include "parser/base/units.h"
#include "parser/query/spans.h"
#include "parser/write/profiler_categories.h"
#include "parser/write/stack_table.h"
#include "parser/write/used_frames.h"
#include "parser/write/writers.h"

#include <inttypes.h>

enum { MS_DECIMALS = 6 };

// The format keeps a table as columns, so the timeline is walked once for each.
enum sample_column { COLUMN_STACK, COLUMN_TIME, COLUMN_WEIGHT, COLUMN_CPU };

struct thread_export {
    const struct selection *selection;
    const struct index_thread *thread;
    struct json *json;
    struct used_frames *used;
    struct stack_table *stacks;
    uint64_t sample_count;
};

// A sample's CPU time is what was used since the sample before.
static void put_cell(struct thread_export *export, enum sample_column column,
                     const struct stack_span *span, uint64_t cpu_before_ns)
{
    struct writer *out = export->json->out;
    json_key(export->json, NULL);
    export->sample_count++;
    if (column == COLUMN_STACK)
        write_stack(out, export->stacks, export->stacks->shape.node_of[span->node]);
    else if (column == COLUMN_CPU)
        write_u64(out, cpu_before_ns);
    else
        write_decimal(
            out, column == COLUMN_TIME ? span->start_ns : span_weight_ns(export->selection, span),
            MS_DECIMALS);
}

static bool put_sample_column(struct thread_export *export, const char *key,
                              enum sample_column column, struct error *err)
{
    struct span_walk walk;
    span_walk_init(&walk, export->selection, export->thread);
    walk.includes_instants = true;
    json_open(export->json, key, '[');
    export->sample_count = 0;
    struct stack_span last = {0};
    for (struct stack_span span;
         !writer_failed(export->json->out) && span_walk_next(&walk, &span);) {
        if (span.start_ns == span.end_ns && !span.cpu_ns)
            continue;
        put_cell(export, column, &span, last.cpu_ns);
        last = span;
    }
    // A sample with an empty stack marks where the last stack ends.
    if (export->sample_count)
        put_cell(export, column,
                 &(struct stack_span){.start_ns = last.end_ns, .end_ns = last.end_ns}, last.cpu_ns);
    json_close(export->json, ']');
    return span_walk_succeeded(&walk, err);
}

static bool put_samples(struct thread_export *export, struct error *err)
{
    json_open(export->json, "samples", '{');
    json_put_text(export->json, "weightType", "tracing-ms");
    if (!put_sample_column(export, "stack", COLUMN_STACK, err) ||
        !put_sample_column(export, "time", COLUMN_TIME, err) ||
        !put_sample_column(export, "weight", COLUMN_WEIGHT, err) ||
        (export->selection->index->metadata.has_cpu &&
         !put_sample_column(export, "threadCPUDelta", COLUMN_CPU, err)))
        return false;
    json_put_number(export->json, "length", export->sample_count);
    json_close(export->json, '}');
    return true;
}

struct constant_column {
    const char *key;
    const char *literal; // NULL: the row's own number.
};

// Ends a table with the columns that say nothing about a Java method.
static void close_table(struct json *json, size_t length, const struct constant_column *columns)
{
    for (; columns->key; columns++) {
        json_open(json, columns->key, '[');
        for (size_t row = 0; row < length && !writer_failed(json->out); row++) {
            if (columns->literal)
                json_put_literal(json, NULL, columns->literal);
            else
                json_put_number(json, NULL, row);
        }
        json_close(json, ']');
    }
    json_put_number(json, "length", length);
    json_close(json, '}');
}

static void put_stack_table(struct thread_export *export)
{
    struct json *json = export->json;
    struct stack_table *stacks = export->stacks;
    const struct tree_node *nodes = stacks->shape.nodes;
    json_open(json, "stackTable", '{');
    JSON_COLUMN(json, "frame", stacks->nodes, json_put_number,
                used_frames_add(export->used, nodes[*item].frame));
    JSON_COLUMN(json, "category", stacks->nodes, json_put_number,
                export->selection->frames.items[nodes[*item].frame].category);
    json_open(json, "prefix", '[');
    for (size_t i = 0; i < stacks->nodes.count && !writer_failed(json->out); i++) {
        json_key(json, NULL);
        write_stack(json->out, stacks, nodes[stacks->nodes.items[i]].parent);
    }
    json_close(json, ']');
    close_table(json, stacks->nodes.count,
                (const struct constant_column[]){{"subcategory", "0"}, {0}});
}

// A frame, its function and its name have the same number.
static void put_frame_tables(struct json *json, const struct used_frames *used)
{
    static const struct constant_column frame_columns[] = {
        {"func", NULL},
        {"subcategory", "0"},
        {"address", "-1"},
        {"inlineDepth", "0"},
        {"nativeSymbol", "null"},
        {"innerWindowID", "null"},
        {"implementation", "null"},
        {"line", "null"},
        {"column", "null"},
        {0},
    };
    static const struct constant_column function_columns[] = {
        {"name", NULL},
        {"isJS", "false"},
        {"relevantForJS", "false"},
        {"resource", "-1"},
        {"fileName", "null"},
        {"lineNumber", "null"},
        {"columnNumber", "null"},
        {0},
    };
    json_open(json, "frameTable", '{');
    JSON_COLUMN(json, "category", used->list, json_put_number, item->category);
    close_table(json, used->list.count, frame_columns);
    json_open(json, "funcTable", '{');
    close_table(json, used->list.count, function_columns);
    JSON_COLUMN(json, "stringArray", used->list, json_put_text, item->name);
}

static bool put_thread(struct json *json, const struct selection *selection, size_t position,
                       struct used_frames *used, struct error *err)
{
    static const char unused_fields[] =
        "\"processType\":\"default\",\"processStartupTime\":0,\"processShutdownTime\":null,"
        "\"registerTime\":0,\"unregisterTime\":null,\"pausedRanges\":[],"
        "\"markers\":{\"data\":[],\"name\":[],\"startTime\":[],\"endTime\":[],\"phase\":[],"
        "\"category\":[],\"length\":0},"
        "\"resourceTable\":{\"lib\":[],\"name\":[],\"host\":[],\"type\":[],\"length\":0},"
        "\"nativeSymbols\":{\"libIndex\":[],\"address\":[],\"name\":[],\"functionSize\":[],"
        "\"length\":0}";
    const struct index_thread *thread = selection_thread(selection, position);
    CLEANUP(stack_table_deinit) struct stack_table stacks = {0};
    struct thread_export export = {selection, thread, json, used, .stacks = &stacks};
    if (!stack_table_init(&stacks, selection, position, err))
        return false;
    json_open(json, NULL, '{');
    json_put_text(json, "name", selection_thread_name(selection, thread));
    json_put_flag(json, "isMainThread", thread->is_main);
    json_put_number(json, "tid", thread->id);
    json_key(json, "pid");
    write_format(json->out, "\"%" PRIu64 "\"", index_pid(selection->index));
    json_put_literal(json, NULL, unused_fields);
    if (!put_samples(&export, err))
        return false;
    used_frames_clear(used);
    put_stack_table(&export);
    put_frame_tables(json, used);
    json_close(json, '}');
    return true;
}

static void put_meta(struct json *json, const struct selection *selection)
{
    static const char fixed_fields[] =
        "\"version\":27,\"preprocessedProfileVersion\":47,\"processType\":0,\"stackwalk\":1,"
        "\"startTime\":0,"
        "\"symbolicated\":true,\"symbolicationNotSupported\":true,\"markerSchema\":[],"
        "\"usesOnlyOneStackType\":true,\"sourceCodeIsNotOnSearchfox\":true,"
        "\"sampleUnits\":{\"time\":\"ms\",\"eventDelay\":\"ms\",\"threadCPUDelta\":\"ns\"}";
    json_open(json, "meta", '{');
    json_put_literal(json, NULL, fixed_fields);
    json_put_text(json, "product",
                  selection->query->title ? selection->query->title : "ART Trace (Android)");
    json_key(json, "interval");
    write_decimal(json->out, selection->interval_ns ? selection->interval_ns : NS_PER_US,
                  MS_DECIMALS);
    json_put_profiler_categories(json, &selection->frames, true);
    json_close(json, '}');
}

bool write_firefox(const struct selection *selection, struct writer *out, struct error *err)
{
    CLEANUP(used_frames_deinit) struct used_frames used = {0};
    if (!used_frames_init(&used, &selection->frames, err))
        return false;
    struct json json = {.out = out};
    json_open(&json, NULL, '{');
    put_meta(&json, selection);
    json_put_literal(&json, "libs", "[]");
    json_open(&json, "threads", '[');
    for (size_t i = 0; i < selection->threads.count; i++)
        if (!put_thread(&json, selection, i, &used, err))
            return false;
    write_unescaped(out, "]}\n");
    return true;
}
