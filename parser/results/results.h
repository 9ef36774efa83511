// The benchmarkData.json of Jetpack Macrobenchmark and Microbenchmark, in each of its layouts.
#pragma once
#include "parser/findings/measurements.h"
#include "parser/read/input.h"

// Jansson holds the whole document, which takes up to about 250 MB at these limits.
enum {
    MAX_RESULTS_BYTES = 64 << 20,
    MAX_RESULTS_VALUES = 2000000,
    MAX_RESULTS_CONTAINERS = 200000, // Objects and arrays.
    MAX_BENCHMARK_NAME_BYTES = 1000, // The class, a dot and the name.
    MAX_METRIC_NAME_BYTES = 240,     // Without a percentile. Also for each field of the context.
};

// What a file says about the device. Numbers and booleans are kept as text: "34", "true".
enum context_field {
    // These tell one device from another.
    CONTEXT_MODEL,
    CONTEXT_DEVICE,
    CONTEXT_SDK,
    // Numbers from before and after a change in one of these are not comparable.
    CONTEXT_FINGERPRINT,
    CONTEXT_ART_VERSION,
    CONTEXT_COMPILATION_MODE,
    CONTEXT_CPU_LOCKED,
    CONTEXT_SUSTAINED_PERFORMANCE,
    // These are only shown.
    CONTEXT_MEMORY_BYTES,
    CONTEXT_PAYLOAD, // "key=value, key=value", sorted by key, of any length.
    CONTEXT_FIELD_COUNT,

    FIRST_CONDITION = CONTEXT_FINGERPRINT,
    LAST_CONDITION = CONTEXT_SUSTAINED_PERFORMANCE,
};

// The field's key in the file, such as "cpuLocked".
const char *context_field_name(enum context_field field);

// An entry of a benchmark's `profilerOutputs`.
struct profiler_output {
    char *file_name;
    char *label;
    bool is_profile; // A method trace or stack samples, rather than a system trace.
};

struct benchmark {
    char *name;          // The class, a dot, and the test's name without warning prefixes.
    uint32_t text;       // The same, as `measurement.benchmark` has it.
    size_t test_offset;  // Where the test's name starts in `name`.
    char *warnings;      // The prefixes, such as "EMULATOR_UNLOCKED_", or empty. Also a condition.
    uint32_t iterations; // `repeatIterations`, or 0.
    bool has_every_run;  // Each metric has a run for each iteration, so trace i belongs to run i.
    double throttled_s;  // `thermalThrottleSleepSeconds`, which is only shown.
    ARRAY(struct profiler_output) outputs;
};

// All zeros is an empty one. It owns its texts, which are UTF-8 and may hold control characters.
struct results {
    char *context[CONTEXT_FIELD_COUNT]; // NULL where the file does not say.
    ARRAY(struct benchmark) benchmarks; // In the file's order. A name that recurs adds runs.
    struct measurements measurements;   // Never empty. A sampled metric M gives M.P50 and so on.
    uint64_t size_bytes;                // Unpacked.
    uint64_t hash; // Equal for copies of a file, however they were saved. Catalogs store it.
    const struct benchmark **by_text; // For results_benchmark_of().
};

// How many of a file's first bytes starts_as_results() wants to see.
enum { RESULTS_START_BYTES = 16 << 10 };

// Whether a file that starts so is meant as benchmark results. It may still be malformed.
bool starts_as_results(struct span start);

// Call results_deinit() even if this fails. A malformed file is ERROR_DAMAGED with the code
// "malformed_results", and the message names the place. The caller adds the file's name.
MUST_CHECK bool results_init(struct results *results, struct input input, struct error *err);
void results_deinit(struct results *results);

// The first benchmark of that measurement's name.
const struct benchmark *results_benchmark_of(const struct results *results,
                                             const struct measurement *measurement);

struct device_name {
    char text[3 * MAX_METRIC_NAME_BYTES + 16];
};

// All that tells one device from another: "Pixel 8 (shiba, API 34)". Empty without a context.
struct device_name results_device_name(const struct results *results);

// Adds all of the results' runs to `list`, under the name of their device.
MUST_CHECK bool results_append_to(const struct results *results, struct measurements *list,
                                  struct error *err);
