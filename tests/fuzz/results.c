#include "tests/fuzz/results.h"

#include "parser/results/trace_names.h"
#include "parser/write/measurements.h"
#include "parser/write/results_reports.h"
#include "tests/fuzz/harness.h"

static const char *const seeds[] = {
    "{\"context\": {\"build\": {\"model\": \"Phone\", \"version\": {\"sdk\": 34}}, "
    "\"cpuLocked\": false, \"payload\": {\"a\": \"b\"}}, "
    "\"benchmarks\": [{\"name\": \"EMULATOR_c[n=1]\", \"className\": \"a.B\", "
    "\"repeatIterations\": 4, \"metrics\": {\"timeNs\": {\"runs\": [1.5E3, 1600, 1700, 1550]}, "
    "\"allocationCount\": {\"runs\": [0, 0, 1, 0]}}, "
    "\"sampledMetrics\": {\"frameOverrunMs\": {\"runs\": [[-1, 2], [3], [-4], [5, 6]]}}, "
    "\"profilerOutputs\": [{\"type\": \"MethodTrace\", \"label\": \"MethodTrace iteration 0\", "
    "\"filename\": \"B_c_iter000-methodTracing-2026-01-02-03-04-05.trace\"}]}]}",
    "[{\"name\": \"c\", \"className\": \"a.B\", \"nanos\": 2, \"runs\": [1, 2, 3]}]",
};

void save_results_seeds(void)
{
    for (size_t i = 0; i < COUNT_OF(seeds); i++)
        save_seed(seeds[i], strlen(seeds[i]));
}

static void compare_with_seed(const struct results *results)
{
    struct error err = {0};
    struct memory_file file = {(const uint8_t *)seeds[0], strlen(seeds[0])};
    CLEANUP(results_deinit) struct results seed = {0};
    CLEANUP(query_deinit) struct query query;
    query_init(&query);
    CLEANUP(results_comparison_deinit) struct results_comparison comparison = {0};
    CLEANUP(writer_deinit) struct writer json = {0};
    CLEANUP(writer_deinit) struct writer text = {0};
    const struct run_name name = {.title = "results"};
    require(results_init(&seed, input_from_memory(&file), &err) &&
                results_comparison_add(&comparison, SIDE_HEAD, name, results, &err) &&
                results_comparison_add(&comparison, SIDE_BASE, name, &seed, &err) &&
                results_comparison_judge(&comparison, &query, false, &err) &&
                writer_init(&json, (struct writer_options){.fd = -1}, &err) &&
                writer_init(&text, (struct writer_options){.fd = -1}, &err),
            &err);
    write_results_comparison_json(&comparison, &json);
    write_results_comparison_markdown(&comparison, NULL, &text);
    require(write_measurements_text(&results->measurements, &text, &err) &&
                writer_finish(&json, &err) && writer_finish(&text, &err),
            &err);
    require_json("results", &json);
}

void run_results(const uint8_t *bytes, size_t size)
{
    struct memory_file file = {bytes, size};
    struct error err = {0};
    CLEANUP(results_deinit) struct results results = {0};
    (void)starts_as_results((struct span){(const char *)bytes, size});
    if (!results_init(&results, input_from_memory(&file), &err)) {
        require_input_error(&err);
        return;
    }
    for (size_t i = 0; i < results.benchmarks.count; i++) {
        const struct benchmark *benchmark = &results.benchmarks.items[i];
        (void)trace_stem_of(benchmark, true);
        for (size_t k = 0; k < benchmark->outputs.count; k++)
            (void)trace_name_parse(benchmark->outputs.items[k].file_name);
    }
    compare_with_seed(&results);
}
