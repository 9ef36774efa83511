#include "parser/results/results.h"

#include "parser/base/search.h"
#include "parser/base/text_buffer.h"
#include "parser/base/units.h"
#include "parser/results/document.h"
#include "parser/results/metric_names.h"

#include <math.h>
#include <stdio.h>
#include <xxhash.h>

// Far beyond any measurement, and small enough that sums of squares stay finite.
#define MAX_VALUE 1e30

// Each field's keys, from `context` down.
static const char *const context_paths[CONTEXT_FIELD_COUNT][3] = {
    [CONTEXT_MODEL] = {"build", "model"},
    [CONTEXT_DEVICE] = {"build", "device"},
    [CONTEXT_SDK] = {"build", "version", "sdk"},
    [CONTEXT_FINGERPRINT] = {"build", "fingerprint"},
    [CONTEXT_ART_VERSION] = {"artMainlineVersion"},
    [CONTEXT_COMPILATION_MODE] = {"compilationMode"},
    [CONTEXT_CPU_LOCKED] = {"cpuLocked"},
    [CONTEXT_SUSTAINED_PERFORMANCE] = {"sustainedPerformanceModeEnabled"},
    [CONTEXT_MEMORY_BYTES] = {"memTotalBytes"},
    [CONTEXT_PAYLOAD] = {"payload"},
};

static const char *const warning_prefixes[] = {
    "ACTIVITY-MISSING_", "CODE-COVERAGE_", "DEBUGGABLE_",
    "EMULATOR_",         "ENG-BUILD_",     "LOW-BATTERY_",
    "PROFILED_",         "UNLOCKED_",      "UNSUSTAINED-ACTIVITY-MISSING_",
    "NOT-AOT-COMPILED_",
};

const char *context_field_name(enum context_field field)
{
    const char *const *path = context_paths[field];
    return path[2] ? path[2] : path[1] ? path[1] : path[0];
}

static bool copy_text(char **copy_out, const char *text, struct error *err)
{
    return (*copy_out = strdup(text)) || error_no_memory(err);
}

// A null counts as absent.
static json_t *member(const json_t *object, const char *key)
{
    json_t *value = json_object_get(object, key);
    return json_is_null(value) ? NULL : value;
}

// NULL for an object or an array. A number's text is put in `buffer`.
static const char *scalar_text(const json_t *value, struct short_text *buffer)
{
    (void)snprintf(buffer->text, sizeof buffer->text, "%.15g", json_number_value(value));
    return json_is_number(value)    ? buffer->text
           : json_is_boolean(value) ? (json_is_true(value) ? "true" : "false")
                                    : json_string_value(value);
}

static bool read_payload(struct results *results, json_t *payload, struct error *err)
{
    CLEANUP(free_pointer)
    const char **keys = allocate(json_object_size(payload), sizeof *keys, err);
    if (!keys)
        return false;
    size_t count = 0;
    for (void *at = json_object_iter(payload); at; at = json_object_iter_next(payload, at))
        keys[count++] = json_object_iter_key(at);
    qsort(keys, count, sizeof *keys, compare_texts);
    CLEANUP(text_buffer_deinit) struct text_buffer joined = {0};
    for (size_t i = 0; i < count; i++) {
        struct short_text buffer;
        const char *text = scalar_text(json_object_get(payload, keys[i]), &buffer);
        if (!text)
            continue;
        text_append(&joined, span_of(joined.bytes.count ? ", " : ""));
        text_append(&joined, span_of(keys[i]));
        text_append(&joined, span_of("="));
        text_append(&joined, span_of(text));
    }
    struct span text;
    return text_result(&joined, &text, err) &&
           (!text.length || copy_text(&results->context[CONTEXT_PAYLOAD], text.start, err));
}

static bool read_context_field(struct results *results, json_t *value, enum context_field field,
                               struct error *err)
{
    const char *key = "context";
    for (size_t i = 0; value && i < COUNT_OF(context_paths[0]) && context_paths[field][i]; i++) {
        if (!json_is_object(value))
            return error_malformed_results(err, "In the context, '%s' must be an object.", key);
        key = context_paths[field][i];
        value = member(value, key);
    }
    if (!value || field == CONTEXT_PAYLOAD)
        return read_payload(results, value, err);
    struct short_text buffer;
    const char *text = scalar_text(value, &buffer);
    if (!text || strlen(text) > MAX_METRIC_NAME_BYTES)
        return error_malformed_results(
            err, "In the context, '%s' must be a number, a boolean or a text of up to %d bytes.",
            key, MAX_METRIC_NAME_BYTES);
    const bool is_unknown = !*text || (field == CONTEXT_ART_VERSION && strcmp(text, "-1") == 0);
    return is_unknown || copy_text(&results->context[field], text, err);
}

// Where in the document the reader is.
struct reading {
    struct results *results;
    struct benchmark *benchmark;
    char place[200]; // Such as "benchmarks[2].metrics.timeNs".
    ARRAY(double) numbers;
};

static void reading_deinit(struct reading *reading)
{
    free(reading->numbers.items);
}

static bool error_at(const struct reading *reading, const char *suffix, const char *wanted,
                     struct error *err)
{
    return error_malformed_results(err, "In the results, %s%s must be %s.", reading->place, suffix,
                                   wanted);
}

// Fills `reading->numbers`. `suffix` leads from the reading's place to the array.
static bool read_numbers(struct reading *reading, const json_t *array, const char *suffix,
                         struct error *err)
{
    if (!json_is_array(array))
        return error_at(reading, suffix, "a list of numbers", err);
    reading->numbers.count = 0;
    for (size_t i = 0; i < json_array_size(array); i++) {
        const json_t *value = json_array_get(array, i);
        if (!json_is_number(value) || fabs(json_number_value(value)) > MAX_VALUE) {
            char item[80];
            (void)snprintf(item, sizeof item, "%s[%zu]", suffix, i);
            return error_at(reading, item,
                            json_is_number(value) ? "between -1e30 and 1e30" : "a number", err);
        }
        if (!array_push(&reading->numbers, err, json_number_value(value)))
            return false;
    }
    return true;
}

static bool read_runs(struct reading *reading, const char *metric, const json_t *runs,
                      struct error *err)
{
    if (!read_numbers(reading, runs, ".runs", err))
        return false;
    const char *unit = metric_traits_of(metric).unit;
    for (size_t i = 0; i < reading->numbers.count; i++)
        if (!measurements_add(&reading->results->measurements, reading->benchmark->name, metric,
                              unit, reading->numbers.items[i], err))
            return false;
    return true;
}

static bool read_sampled_runs(struct reading *reading, const char *metric, const json_t *runs,
                              struct error *err)
{
    if (!json_is_array(runs))
        return error_at(reading, ".runs", "a list with the samples of each iteration", err);
    for (size_t i = 0; i < json_array_size(runs); i++) {
        char suffix[40];
        (void)snprintf(suffix, sizeof suffix, ".runs[%zu]", i);
        if (!read_numbers(reading, json_array_get(runs, i), suffix, err) ||
            !measurements_add_samples(&reading->results->measurements, reading->benchmark->name,
                                      metric, metric_traits_of(metric).unit, reading->numbers.items,
                                      reading->numbers.count, err))
            return false;
        reading->benchmark->has_every_run &= reading->numbers.count > 0;
    }
    return true;
}

static bool read_metrics(struct reading *reading, const json_t *entry, bool is_sampled,
                         struct error *err)
{
    const char *key = is_sampled ? "sampledMetrics" : "metrics";
    json_t *metrics = member(entry, key);
    const size_t length = strlen(reading->place);
    text_join(reading->place, ".", "%s", key);
    if (metrics && !json_is_object(metrics))
        return error_at(reading, "", "an object", err);
    const char *name;
    json_t *metric;
    json_object_foreach (metrics, name, metric) {
        reading->place[length] = '\0';
        text_join(reading->place, ".", "%s.%.100s", key, name);
        if (!*name || strlen(name) > MAX_METRIC_NAME_BYTES)
            return error_malformed_results(
                err, "In the results, the name of %s must have 1 to %d bytes.", reading->place,
                MAX_METRIC_NAME_BYTES);
        const json_t *runs = member(metric, "runs");
        if (!(is_sampled ? read_sampled_runs : read_runs)(reading, name, runs, err))
            return false;
        reading->benchmark->has_every_run &=
            json_array_size(runs) == reading->benchmark->iterations;
    }
    reading->place[length] = '\0';
    return true;
}

static bool read_outputs(struct reading *reading, const json_t *outputs, struct error *err)
{
    struct benchmark *benchmark = reading->benchmark;
    if (outputs && !json_is_array(outputs))
        return error_at(reading, ".profilerOutputs", "a list", err);
    for (size_t i = 0; i < json_array_size(outputs); i++) {
        const json_t *entry = json_array_get(outputs, i);
        const char *file_name = json_string_value(member(entry, "filename"));
        const char *label = json_string_value(member(entry, "label"));
        const char *type = json_string_value(member(entry, "type"));
        char suffix[60];
        (void)snprintf(suffix, sizeof suffix, ".profilerOutputs[%zu].filename", i);
        if (!file_name)
            return error_at(reading, suffix, "a text", err);
        if (!array_push(&benchmark->outputs, err, (struct profiler_output){0}))
            return false;
        struct profiler_output *output = &benchmark->outputs.items[i];
        output->is_profile = type && strcmp(type, "PerfettoTrace") != 0;
        if (!copy_text(&output->file_name, file_name, err) ||
            !copy_text(&output->label, label ? label : "", err))
            return false;
    }
    return true;
}

static size_t warnings_length(const char *name)
{
    size_t length = 0;
    for (size_t i = 0; i < COUNT_OF(warning_prefixes);) {
        const bool is_there = text_starts_with(name + length, warning_prefixes[i]);
        length += is_there ? strlen(warning_prefixes[i]) : 0;
        i = is_there ? 0 : i + 1;
    }
    return length;
}

static bool read_name(struct reading *reading, const json_t *entry, struct error *err)
{
    struct benchmark *benchmark = reading->benchmark;
    const char *class_name = json_string_value(member(entry, "className"));
    const char *test = json_string_value(member(entry, "name"));
    if (!class_name || !test)
        return error_at(reading, test ? ".className" : ".name", "a text", err);
    if (strlen(class_name) + 1 + strlen(test) > MAX_BENCHMARK_NAME_BYTES)
        return error_malformed_results(
            err, "In the results, the class and the name of %s have more than %d bytes.",
            reading->place, MAX_BENCHMARK_NAME_BYTES);
    const size_t skipped = warnings_length(test);
    char name[MAX_BENCHMARK_NAME_BYTES + 1];
    (void)snprintf(name, sizeof name, "%s.%s", class_name, test + skipped);
    benchmark->test_offset = strlen(class_name) + 1;
    benchmark->warnings = strndup(test, skipped);
    benchmark->text = string_set_add(&reading->results->measurements.texts, span_of(name), err);
    return (benchmark->warnings || error_no_memory(err)) && benchmark->text != NO_INDEX &&
           copy_text(&benchmark->name, name, err);
}

static bool read_benchmark(struct reading *reading, const json_t *entry, struct error *err)
{
    struct benchmark *benchmark = reading->benchmark;
    if (!json_is_object(entry))
        return error_at(reading, "", "an object", err);
    const double iterations = json_number_value(member(entry, "repeatIterations"));
    benchmark->iterations = iterations > 0 && iterations < NO_INDEX ? (uint32_t)iterations : 0;
    benchmark->has_every_run = benchmark->iterations > 0;
    benchmark->throttled_s = json_number_value(member(entry, "thermalThrottleSleepSeconds"));
    if (!read_name(reading, entry, err) ||
        !read_outputs(reading, member(entry, "profilerOutputs"), err))
        return false;
    if (member(entry, "metrics") || member(entry, "sampledMetrics"))
        return read_metrics(reading, entry, false, err) && read_metrics(reading, entry, true, err);
    // Until 2020 there was only the time.
    benchmark->has_every_run = false;
    return member(entry, "runs") ? read_runs(reading, "timeNs", member(entry, "runs"), err)
                                 : error_at(reading, ".metrics", "an object", err);
}

// Where a name recurs, the runs of its entries follow one another, so iteration i is not run i.
static bool index_benchmarks(struct results *results, struct error *err)
{
    results->by_text = allocate(results->measurements.texts.starts.count, sizeof(void *), err);
    for (size_t i = 0; results->by_text && i < results->benchmarks.count; i++) {
        struct benchmark *benchmark = &results->benchmarks.items[i];
        if (results->by_text[benchmark->text])
            benchmark->has_every_run = false;
        else
            results->by_text[benchmark->text] = benchmark;
    }
    return results->by_text != NULL;
}

static uint64_t hash_text(const char *text, uint64_t seed)
{
    return XXH3_64bits_withSeed(text, text ? strlen(text) : 0, seed);
}

// A sum, because a tool that saves the file anew may sort its metrics.
static uint64_t hash_results(const struct results *results)
{
    const struct measurements *list = &results->measurements;
    uint64_t context_hash = 0;
    for (enum context_field field = 0; field < CONTEXT_FIELD_COUNT; field++)
        context_hash = hash_text(results->context[field], context_hash);
    uint64_t sum = 0;
    for (size_t i = 0; i < list->items.count; i++) {
        const struct measurement *item = &list->items.items[i];
        uint64_t hash = hash_text(measurements_text(list, item->benchmark), context_hash);
        hash = hash_text(measurements_text(list, item->name), hash);
        sum += XXH3_64bits_withSeed(item->runs.items, item->runs.count * sizeof(double), hash);
    }
    return sum;
}

bool results_init(struct results *results, struct input input, struct error *err)
{
    *results = (struct results){0};
    json_auto_t *document = results_load_document(results, input, err);
    if (!document)
        return false;
    for (enum context_field field = 0; field < CONTEXT_FIELD_COUNT; field++)
        if (!read_context_field(results, member(document, "context"), field, err))
            return false;
    const char *key = json_is_array(document) ? "" : "benchmarks";
    const json_t *entries = *key ? member(document, key) : document;
    if (!json_is_array(entries))
        return error_malformed_results(err, "In the results, benchmarks must be a list.");
    CLEANUP(reading_deinit) struct reading reading = {.results = results};
    for (size_t i = 0; i < json_array_size(entries); i++) {
        if (!array_push(&results->benchmarks, err, (struct benchmark){0}))
            return false;
        reading.benchmark = &results->benchmarks.items[i];
        (void)snprintf(reading.place, sizeof reading.place, "%s[%zu]", key, i);
        if (!read_benchmark(&reading, json_array_get(entries, i), err))
            return false;
    }
    if (!results->measurements.items.count)
        return error_set(err, ERROR_UNSUPPORTED, "no_measurements",
                         "The benchmark results hold no measurement.");
    results->hash = hash_results(results);
    return index_benchmarks(results, err);
}

void results_deinit(struct results *results)
{
    for (enum context_field field = 0; field < CONTEXT_FIELD_COUNT; field++)
        free(results->context[field]);
    for (size_t i = 0; i < results->benchmarks.count; i++) {
        struct benchmark *benchmark = &results->benchmarks.items[i];
        for (size_t k = 0; k < benchmark->outputs.count; k++) {
            free(benchmark->outputs.items[k].file_name);
            free(benchmark->outputs.items[k].label);
        }
        free(benchmark->outputs.items);
        free(benchmark->name);
        free(benchmark->warnings);
    }
    free(results->benchmarks.items);
    free(results->by_text);
    measurements_deinit(&results->measurements);
    *results = (struct results){0};
}

const struct benchmark *results_benchmark_of(const struct results *results,
                                             const struct measurement *measurement)
{
    return results->by_text[measurement->benchmark];
}

struct device_name results_device_name(const struct results *results)
{
    char *const *context = results->context;
    struct device_name details = {""};
    if (context[CONTEXT_DEVICE])
        text_join(details.text, ", ", "%s", context[CONTEXT_DEVICE]);
    if (context[CONTEXT_SDK])
        text_join(details.text, ", ", "API %s", context[CONTEXT_SDK]);
    if (!context[CONTEXT_MODEL])
        return details;
    struct device_name name = {""};
    text_join(name.text, "", "%s", context[CONTEXT_MODEL]);
    if (*details.text)
        text_join(name.text, " ", "(%s)", details.text);
    return name;
}

bool results_append_to(const struct results *results, struct measurements *list, struct error *err)
{
    const struct device_name device = results_device_name(results);
    for (size_t i = 0; i < results->measurements.items.count; i++) {
        const struct measurement *measurement = &results->measurements.items.items[i];
        struct measurement_key key = measurements_key(&results->measurements, measurement);
        key.device = device.text;
        if (!measurements_append(list, key, measurement, err))
            return false;
    }
    return true;
}
