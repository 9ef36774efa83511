#include "parser/read/trace_search.h"

#include "parser/base/units.h"
#include "parser/read/archive.h"
#include "parser/read/read_trace.h"

void trace_search_deinit(struct trace_search *search)
{
    input_list_deinit(&search->inputs);
    free(search->traces.items);
}

// A trace in a zip counts against the zip's limit at once, and a gzipped one with its unpacked
// size. So a zip past the limit is refused before any of its traces is read.
static bool is_trace(struct input_list *inputs, size_t number, struct error *err)
{
    struct input input;
    if (inputs->kind == INPUTS_FILE)
        return true;
    if (!input_list_open(inputs, number, &input, err))
        return false;
    if (!inputs->zip)
        return check_starts_as_trace(input, err);
    const struct listed_input *item = &inputs->items.items[number];
    uint64_t bytes;
    bool passed =
        measure_gzipped_trace(input, archive_max_unpacked_bytes(inputs->zip), &bytes, err);
    if (passed)
        bytes = max_u64(bytes, item->size_bytes);
    return archive_count_unpacked(inputs->zip, item->zip_entry, bytes, err) && passed;
}

bool trace_search_consider(struct trace_search *search, size_t number, struct error *err)
{
    return is_trace(&search->inputs, number, err) ? array_push(&search->traces, err, number)
                                                  : trace_search_skip(search, number, err);
}

bool trace_search_run(struct trace_search *search, struct error *err)
{
    for (size_t i = 0; i < search->inputs.items.count; i++)
        if (!trace_search_consider(search, i, err))
            return false;
    return search->traces.count || trace_search_fail(search, err);
}

bool trace_search_skip(struct trace_search *search, size_t number, struct error *err)
{
    const struct error reason = *err;
    const char *name = search->inputs.items.items[number].name;
    if (reason.kind != ERROR_UNSUPPORTED && reason.kind != ERROR_DAMAGED &&
        strcmp(reason.code, "trace_too_complex") != 0 && strcmp(reason.code, "no_records") != 0)
        return false;
    if (strcmp(reason.code, "not_a_method_trace") != 0 && strcmp(reason.code, "empty_file") != 0)
        error_set(&search->refusal, reason.kind, reason.code, "%.100s: %s", name, reason.message);
    return !search->on_skip || search->on_skip(search->context, name, &reason, err);
}

bool trace_search_fail(const struct trace_search *search, struct error *err)
{
    size_t count = search->inputs.items.count;
    *err = search->refusal;
    return err->kind == ERROR_NONE &&
           error_set(err, ERROR_UNSUPPORTED, "no_trace_in_zip",
                     "The %s holds no method trace or system trace, and no simpleperf recording, "
                     "among its %s %s.",
                     input_list_noun(&search->inputs), format_count(count).text,
                     count == 1 ? "entry" : "entries");
}
