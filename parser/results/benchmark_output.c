#include "parser/results/benchmark_output.h"

#include "parser/base/cancel.h"
#include "parser/base/units.h"
#include "parser/results/document.h"
#include "parser/results/trace_names.h"
#include "parser/results/tying.h"

struct reading {
    struct benchmark_output *output;
    ARRAY(struct results_place) places;
    uint64_t total_bytes;
};

static void reading_deinit(struct reading *reading)
{
    free(reading->places.items);
}

void benchmark_output_deinit(struct benchmark_output *output)
{
    trace_search_deinit(&output->search);
    for (size_t i = 0; i < output->files.count; i++)
        results_deinit(&output->files.items[i].results);
    free(output->files.items);
    free(output->traces.items);
}

// A file with the usual name counts too, so that one which is empty or cut off early is refused
// rather than passed over. macOS puts its own data in a zip, under each name with "._" before it.
static bool is_meant_as_results(struct input input, const char *path)
{
    const char *name = file_name_of(path);
    return (text_ends_with(name, "benchmarkData.json") && !text_starts_with(name, "._")) ||
           input_starts_as_results(input);
}

// Puts the input's name before the message in `err`, and returns false.
static bool error_in_input(const char *name, struct error *err)
{
    // The end of a long path says most.
    enum { SHOWN_BYTES = 170 };
    const struct error cause = *err;
    const size_t hidden = saturating_sub(strlen(name), SHOWN_BYTES);
    return error_set(err, cause.kind, cause.code, "%s%s: %s", hidden ? "…" : "", name + hidden,
                     cause.message);
}

static bool fail_on_results(struct benchmark_output *output, size_t number, struct error *err)
{
    const char *name = output->search.inputs.items.items[number].name;
    if (!*name)
        return false;
    return strcmp(err->code, "no_measurements") == 0
               ? trace_search_skip(&output->search, number, err)
               : error_in_input(name, err);
}

static bool add_results(struct reading *reading, size_t number, struct input input,
                        struct error *err)
{
    struct benchmark_output *output = reading->output;
    CLEANUP(results_deinit) struct results results = {0};
    const bool was_read = results_init(&results, input, err);
    reading->total_bytes += results.size_bytes;
    if (reading->total_bytes > MAX_OUTPUT_RESULTS_BYTES || output->files.count == MAX_RESULT_FILES)
        return error_set(err, ERROR_TOO_LARGE, "results_too_large",
                         "The %s is past the limit of %s result files, or of %s in all. Split it.",
                         input_list_noun(&output->search.inputs),
                         format_count(MAX_RESULT_FILES).text,
                         format_size(MAX_OUTPUT_RESULTS_BYTES).text);
    if (!was_read)
        return fail_on_results(output, number, err);
    size_t file = 0;
    while (file < output->files.count && output->files.items[file].results.hash != results.hash)
        file++;
    if (!array_push(&reading->places, err, (struct results_place){number, file}))
        return false;
    if (file < output->files.count)
        return report_skip(output, output->search.inputs.items.items[number].name,
                           "duplicate_results",
                           "This is a copy of another result file, whose runs count once.", err);
    if (!array_push(&output->files, err, (struct results_file){number, results}))
        return false;
    results = (struct results){0};
    return true;
}

static bool error_nothing_found(const struct trace_search *search, struct error *err)
{
    trace_search_fail(search, err);
    if (search->refusal.kind == ERROR_NONE)
        text_join(err->message, " ", "Nor does it hold benchmark results.");
    return false;
}

bool benchmark_output_read(struct benchmark_output *output, struct error *err)
{
    struct trace_search *search = &output->search;
    CLEANUP(reading_deinit) struct reading reading = {.output = output};
    for (size_t i = 0; i < search->inputs.items.count; i++) {
        struct input input;
        if (!cancel_check(err) || !input_list_open(&search->inputs, i, &input, err))
            return false;
        const char *name = search->inputs.items.items[i].name;
        if (!(is_meant_as_results(input, *name || !output->file_name ? name : output->file_name)
                  ? add_results(&reading, i, input, err)
                  : trace_search_consider(search, i, err)))
            return false;
    }
    if (!output->files.count && !search->traces.count)
        return error_nothing_found(search, err);
    // A result file on its own has no folder in which its traces could be missing.
    const size_t place_count = search->inputs.kind == INPUTS_FILE ? 0 : reading.places.count;
    return tie_traces(output, reading.places.items, place_count, err);
}
