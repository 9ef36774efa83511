// The result files of Jetpack Macrobenchmark and Microbenchmark.
#include "server/store/kinds/file_kind.h"

#include "parser/results/document.h"

static bool check(const struct incoming_file *file, struct error *err)
{
    CLEANUP(results_deinit) struct results results = {0};
    return results_init(&results, file->input, err);
}

// Only the payload can be longer.
enum { MAX_SHOWN_BYTES = 1000 };

static json_t *describe_context(const struct results *results)
{
    json_t *context = json_object();
    for (enum context_field field = 0; field < CONTEXT_FIELD_COUNT; field++) {
        if (!results->context[field])
            continue;
        char text[MAX_SHOWN_BYTES + sizeof "…"] = "";
        text_join(text, "", "%.*s%s", MAX_SHOWN_BYTES, results->context[field],
                  strlen(results->context[field]) > MAX_SHOWN_BYTES ? "…" : "");
        text_make_printable(text);
        json_object_set_new(context, context_field_name(field), json_string(text));
    }
    double throttled_s = 0;
    for (size_t i = 0; i < results->benchmarks.count; i++)
        throttled_s += results->benchmarks.items[i].throttled_s;
    if (throttled_s > 0)
        json_object_set_new(context, "thermalThrottleSleepSeconds",
                            json_sprintf("%g", throttled_s));
    return context;
}

static json_t *describe(int fd, const struct index *index, struct error *err)
{
    (void)index;
    CLEANUP(results_deinit) struct results results = {0};
    if (!results_init(&results, input_from_descriptor(&fd), err))
        return NULL;
    // clang-format off
    json_t *details = json_pack("{s:s?, s:I, s:I, s:o}",
        "device", results.context[CONTEXT_MODEL],
        "benchmark_count", (json_int_t)results.benchmarks.count,
        "metric_count", (json_int_t)results.measurements.items.count,
        "context", describe_context(&results));
    // clang-format on
    if (!details)
        error_no_memory(err);
    return details;
}

const struct file_kind results_kind = {
    .name = "results",
    .plural = "results",
    .noun = "result file",
    .not_found_code = "results_not_found",
    .fields = (const char *const[]){"title", "file_name", "labels", "pinned", "recorded_at", NULL},
    .may_be_bundled = true,
    .matches_start = input_starts_as_results,
    .check = check,
    .describe = describe,
    .summarise = json_copy,
};
