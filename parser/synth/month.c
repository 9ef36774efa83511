#include "parser/synth/month.h"

#include "parser/base/escape.h"
#include "parser/base/random.h"
#include "parser/synth/example.h"

#include <stdio.h>
#include <zip.h>

#define SLOWER_METHOD "com.example.pantry.data.SearchIndex.tokenize"
#define PACKAGE "com.example.pantry.benchmark"

enum { ITERATIONS = 10, FRAMES = 40, TRACES = 3, SLOWER_FACTOR = 6 };
enum { NOISY_NIGHT = 12 }; // The device was busy with something else, which is no step.

static const double SLOWER_BY_MS = 52; // Untraced, the method takes about half its traced time.

struct night {
    unsigned number;
    uint64_t seed;
    double factor; // How slow the device is tonight.
};

struct file_name {
    char text[100];
};

static struct file_name name_trace(const struct night *night, unsigned iteration)
{
    struct file_name name;
    (void)snprintf(name.text, sizeof name.text,
                   "StartupBenchmark_coldStart_iter%03u-methodTracing-2026-03-%02u-02-00-00.trace",
                   iteration, night->number);
    return name;
}

// A run scatters by 2.5%, and now and then is much slower.
static double measure(struct night *night, double typical)
{
    const double hiccup = random_below(&night->seed, 30) ? 1 : 1.15;
    return typical * night->factor * hiccup * exp(0.025 * random_normal(&night->seed));
}

static void append_run(json_t *runs, double value)
{
    json_array_append_new(runs, json_real(round(value * 1000) / 1000));
}

static json_t *describe_benchmark(const char *class_name, const char *name, json_t *metrics,
                                  json_t *sampled_metrics, json_t *outputs)
{
    return json_pack("{s:s, s:{}, s:s, s:o, s:o, s:i, s:o}", "name", name, "params", "className",
                     class_name, "metrics", metrics, "sampledMetrics", sampled_metrics,
                     "repeatIterations", ITERATIONS, "profilerOutputs", outputs);
}

static json_t *run_start_up(struct night *night)
{
    json_t *initial = json_array();
    json_t *full = json_array();
    for (unsigned i = 0; i < ITERATIONS; i++) {
        double ms =
            measure(night, 430 + (night->number >= EXAMPLE_SLOWER_NIGHT ? SLOWER_BY_MS : 0));
        append_run(initial, ms);
        append_run(full, ms + measure(night, 140));
    }
    json_t *outputs = json_array();
    for (unsigned i = 0; i < TRACES; i++)
        json_array_append_new(outputs, json_pack("{s:s, s:o, s:s}", "type", "MethodTrace", "label",
                                                 json_sprintf("MethodTrace iteration %u", i),
                                                 "filename", name_trace(night, i).text));
    json_t *metrics = json_pack("{s:{s:o}, s:{s:o}}", "timeToInitialDisplayMs", "runs", initial,
                                "timeToFullDisplayMs", "runs", full);
    return describe_benchmark(PACKAGE ".StartupBenchmark", "coldStart", metrics, json_object(),
                              outputs);
}

static json_t *run_scroll(struct night *night)
{
    json_t *iterations = json_array();
    for (unsigned i = 0; i < ITERATIONS; i++) {
        json_t *frames = json_array();
        const double typical_ms = measure(night, 6.5);
        for (unsigned frame = 0; frame < FRAMES; frame++)
            append_run(frames, typical_ms * exp(0.3 * random_normal(&night->seed)));
        json_array_append_new(iterations, frames);
    }
    return describe_benchmark(PACKAGE ".FeedBenchmark", "scroll", json_object(),
                              json_pack("{s:{s:o}}", "frameDurationCpuMs", "runs", iterations),
                              json_array());
}

static json_t *run_ranking(struct night *night)
{
    json_t *times = json_array();
    json_t *allocations = json_array();
    for (unsigned i = 0; i < ITERATIONS; i++) {
        append_run(times, measure(night, 84000));
        append_run(allocations, 152);
    }
    json_t *metrics = json_pack("{s:{s:o}, s:{s:o}}", "timeNs", "runs", times, "allocationCount",
                                "runs", allocations);
    return describe_benchmark(PACKAGE ".RankingBenchmark", "sort", metrics, json_object(),
                              json_array());
}

static bool write_results(struct night *night, struct writer *out, struct error *err)
{
    json_auto_t *results = json_pack(
        "{s:{s:{s:s, s:s, s:s, s:{s:i}}, s:b}, s:[]}", "context", "build", "device", "synthetic",
        "fingerprint", "synthetic/phone/synthetic:14/1:user/release-keys", "model",
        "Synthetic phone", "version", "sdk", 34, "cpuLocked", false, "benchmarks");
    json_t *benchmarks = json_object_get(results, "benchmarks");
    if (json_array_append_new(benchmarks, run_start_up(night)) ||
        json_array_append_new(benchmarks, run_scroll(night)) ||
        json_array_append_new(benchmarks, run_ranking(night)))
        return error_no_memory(err);
    return write_json_value(out, results, err);
}

// Adds what `file` has collected. A zip in memory can fail for no reason but a lack of it.
static bool add_file(zip_t *zip, const char *name, struct writer *file, struct error *err)
{
    if (!writer_finish(file, err))
        return false;
    zip_source_t *source = zip_source_buffer(zip, file->memory.items, file->memory.count, true);
    if (!source)
        return error_no_memory(err);
    file->memory.items = NULL;
    const zip_int64_t index = zip_file_add(zip, name, source, 0);
    if (index < 0) {
        zip_source_free(source);
        return error_no_memory(err);
    }
    enum { DOS_DATE = (2026 - 1980) << 9 | 3 << 5 | 1 };
    return (zip_set_file_compression(zip, (zip_uint64_t)index, ZIP_CM_STORE, 0) == 0 &&
            zip_file_set_dostime(zip, (zip_uint64_t)index, 0, DOS_DATE, 0) == 0) ||
           error_no_memory(err);
}

static bool add_files(zip_t *zip, unsigned number, struct error *err)
{
    struct night night = {number, .seed = number};
    night.factor = exp(0.008 * random_normal(&night.seed)) * (number == NOISY_NIGHT ? 1.09 : 1);
    CLEANUP(writer_deinit) struct writer results = {0};
    if (!writer_init(&results, (struct writer_options){.fd = -1}, err) ||
        !write_results(&night, &results, err) ||
        !add_file(zip, PACKAGE "-benchmarkData.json", &results, err))
        return false;
    for (unsigned i = 0; i < TRACES; i++) {
        const struct synth_variant variant = {
            .seed = (uint64_t)number * TRACES + i,
            .slow_method = number >= EXAMPLE_SLOWER_NIGHT ? SLOWER_METHOD : NULL,
            .slow_factor = SLOWER_FACTOR,
        };
        CLEANUP(writer_deinit) struct writer trace = {0};
        if (!writer_init(&trace, (struct writer_options){.fd = -1}, err) ||
            !write_example_variant(variant, &trace, err) ||
            !add_file(zip, name_trace(&night, i).text, &trace, err))
            return false;
    }
    return true;
}

static void release_source(zip_source_t **source)
{
    zip_source_free(*source);
}

bool write_example_night(unsigned night, struct writer *out, struct error *err)
{
    CLEANUP(release_source) zip_source_t *memory = zip_source_buffer_create(NULL, 0, false, NULL);
    zip_t *zip = memory ? zip_open_from_source(memory, ZIP_TRUNCATE, NULL) : NULL;
    if (!zip)
        return error_no_memory(err);
    zip_source_keep(memory); // Closing the zip would free it.
    if (!add_files(zip, night, err) || (zip_close(zip) != 0 && !error_no_memory(err))) {
        zip_discard(zip);
        return false;
    }
    if (zip_source_open(memory) != 0)
        return error_no_memory(err);
    zip_int64_t count;
    while ((count = zip_source_read(memory, writer_reserve(out, WRITER_BUFFER_BYTES),
                                    WRITER_BUFFER_BYTES)) > 0)
        out->at += count;
    zip_source_close(memory);
    return count == 0 || error_no_memory(err);
}
