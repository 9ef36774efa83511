// The facts about a trace, as `info --json` and the API give them.
#include "parser/query/selection.h"
#include "parser/query/trace_warnings.h"
#include "parser/write/report.h"

// Jansson's functions pass a NULL on as a failure, so each list is checked once, where it is
// packed.
static json_t *append(json_t *array, json_t *item)
{
    if (json_array_append_new(array, item) == 0)
        return array;
    json_decref(array);
    return NULL;
}

static json_t *number_or_null(bool is_known, uint64_t value)
{
    return is_known ? json_integer((json_int_t)value) : json_null();
}

static json_t *list_clocks(const struct index_facts *facts)
{
    json_t *clocks = json_array();
    if (facts->has_wall)
        clocks = append(clocks, json_string(clock_names[CLOCK_WALL]));
    return facts->has_cpu ? append(clocks, json_string(clock_names[CLOCK_CPU])) : clocks;
}

static json_t *list_app_packages(const struct frames *frames)
{
    json_t *packages = json_array();
    for (size_t i = 0; i < frames->app_packages.count; i++)
        packages = append(packages, json_stringn(frames->app_packages.items[i].start,
                                                 frames->app_packages.items[i].length));
    return packages;
}

static json_t *list_properties(const struct index *index)
{
    json_t *properties = json_object();
    for (uint32_t i = 0; i < index->counts[SECTION_PROPERTIES]; i++) {
        const struct index_property *property = &index->properties[i];
        if (json_object_set_new(properties, index->text + property->key,
                                json_string(index->text + property->value)) != 0) {
            json_decref(properties);
            return NULL;
        }
    }
    return properties;
}

static json_t *describe_thread(const struct index *index, const struct index_thread *thread)
{
    const struct index_facts *facts = &index->facts;
    // clang-format off
    return json_pack("{sI ss sb sI sI sI so so sI}",
        "id", (json_int_t)thread->id,
        "name", index->text + thread->name,
        "main", thread->is_main != 0,
        "records", (json_int_t)thread->record_count,
        "start_ns", (json_int_t)thread->start_ns,
        "end_ns", (json_int_t)thread->end_ns,
        "wall_ns", number_or_null(facts->has_wall, thread_wall_ns(index, thread)),
        "cpu_ns", number_or_null(facts->has_cpu, thread_cpu_ns(index, thread)),
        "assumed_ns", (json_int_t)thread_assumed_ns(index, thread));
    // clang-format on
}

static json_t *list_threads(const struct index *index)
{
    json_t *threads = json_array();
    for (uint32_t i = 0; i < index->counts[SECTION_THREADS]; i++)
        threads = append(threads, describe_thread(index, &index->threads[i]));
    return threads;
}

static json_t *describe_renaming(const struct renaming *renaming)
{
    if (!renaming)
        return json_null();
    const struct renaming_counts *counts = &renaming->counts;
    return json_pack("{sI sI sI sI}", "methods", (json_int_t)counts->methods, "resolved",
                     (json_int_t)counts->resolved, "ambiguous", (json_int_t)counts->ambiguous,
                     "guessed", (json_int_t)counts->guessed);
}

static json_t *list_warnings(const struct index *index, const struct renaming *renaming)
{
    struct trace_warnings warnings = warnings_of_trace(index, renaming);
    json_t *list = json_array();
    for (size_t i = 0; i < warnings.count; i++) {
        const struct described_warning *warning = &warnings.items[i];
        list = append(list, json_pack("{ss sI ss}", "code", warning->code, "count",
                                      (json_int_t)warning->count, "message", warning->message));
    }
    return list;
}

json_t *report_info(const struct index *index, const struct query *query, struct error *err)
{
    CLEANUP(selection_deinit) struct selection selection = {0};
    if (!selection_init(&selection, index, query, DEFAULT_MAIN_THREAD, err))
        return NULL;
    const struct index_facts *facts = &index->facts;
    uint32_t first = default_thread(index);
    // clang-format off
    json_t *info = json_pack("{ss ss ss ss so so sI sI sb sb so so so so so so}",
        "kind", "trace",
        "layout", layout_names[facts->layout],
        "mode", mode_names[selection.mode],
        "mode_evidence", mode_evidence(&selection),
        "interval_ns", number_or_null(selection.interval_ns, selection.interval_ns),
        "clocks", list_clocks(facts),
        "records", (json_int_t)facts->record_count,
        "duration_ns", (json_int_t)facts->duration_ns,
        "overflow", facts->warnings[WARNING_OVERFLOW] != 0,
        "truncated", facts->warnings[WARNING_TRUNCATED] != 0,
        "app_packages", list_app_packages(&selection.frames),
        "mapping_result", describe_renaming(query->renaming),
        "properties", list_properties(index),
        "default_thread", first == NONE ? json_null() : json_integer(index->threads[first].id),
        "threads", list_threads(index),
        "warnings", list_warnings(index, query->renaming));
    // clang-format on
    if (!info)
        error_no_memory(err);
    return info;
}
