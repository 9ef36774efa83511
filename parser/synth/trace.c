#include "parser/synth/trace.h"

#include "parser/base/numbers.h"

#include <stdio.h>

void synth_trace_deinit(struct synth_trace *trace)
{
    for (size_t i = 0; i < trace->threads.count; i++)
        free(trace->threads.items[i].text);
    for (size_t i = 0; i < trace->methods.count; i++)
        free(trace->methods.items[i].text);
    free(trace->threads.items);
    free(trace->methods.items);
    free(trace->records.items);
    *trace = (struct synth_trace){0};
}

bool synth_trace_add_thread(struct synth_trace *trace, uint32_t id, const char *name,
                            struct error *err)
{
    if (!array_reserve(&trace->threads, 1, err))
        return false;
    char *text = strdup(name);
    if (!text)
        return error_no_memory(err);
    trace->threads.items[trace->threads.count++] = (struct synth_name){id, text};
    return true;
}

// The columns of a method table, which the caller frees. NULL if memory ran out.
static char *method_columns(const char *method)
{
    const char *signature = method + strcspn(method, "(");
    const char *dot = memrchr(method, '.', (size_t)(signature - method));
    const char *name = dot ? dot + 1 : method;
    size_t class_length = dot ? (size_t)(dot - method) : 0;
    const char *package_end = memrchr(method, '.', class_length);
    const char *file = package_end ? package_end + 1 : method;
    char *text;
    int length = asprintf(&text, "%.*s\t%.*s\t%s\t%.*s.java", (int)class_length, method,
                          (int)(signature - name), name, *signature ? signature : "()V",
                          (int)strcspn(file, "$.("), file);
    return length < 0 ? NULL : text;
}

bool synth_trace_add_method(struct synth_trace *trace, uint64_t id, const char *method,
                            struct error *err)
{
    if (!array_reserve(&trace->methods, 1, err))
        return false;
    char *text = method_columns(method);
    if (!text)
        return error_no_memory(err);
    trace->methods.items[trace->methods.count++] = (struct synth_name){id, text};
    return true;
}

bool synth_trace_method_id(struct synth_trace *trace, const char *method, uint64_t *id_out,
                           struct error *err)
{
    uint64_t next_id = 4 * (trace->methods.count + 1);
    if (!synth_trace_add_method(trace, next_id, method, err))
        return false;
    struct synth_name *added = &trace->methods.items[trace->methods.count - 1];
    const struct synth_name *first = trace->methods.items;
    while (strcmp(first->text, added->text) != 0)
        first++;
    *id_out = first->id;
    if (first != added) {
        free(added->text);
        trace->methods.count--;
    }
    return true;
}

bool synth_trace_add_record(struct synth_trace *trace, struct synth_record record,
                            struct error *err)
{
    trace->elapsed_ns = max_u64(trace->elapsed_ns, record.wall_ns);
    return array_push(&trace->records, err, record);
}
