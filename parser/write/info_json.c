// A trace's metadata and threads, as `info --json` and the API give them.
#include "parser/findings/launch.h"
#include "parser/index/system.h"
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

static json_t *list_clocks(const struct index_metadata *metadata)
{
    json_t *clocks = json_array();
    if (metadata->has_wall)
        clocks = append(clocks, json_string(clock_names[CLOCK_WALL]));
    return metadata->has_cpu ? append(clocks, json_string(clock_names[CLOCK_CPU])) : clocks;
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

// Adds the members of `more` to `object`, and takes both references.
static json_t *extend(json_t *object, json_t *more)
{
    if (json_object_update_new(object, more) == 0)
        return object;
    json_decref(object);
    return NULL;
}

static json_t *describe_system_thread(const struct index *index, uint32_t id)
{
    const struct system_thread *thread = index_system_thread(index, id);
    struct state_times times = index_state_times(index, id, 0, END_OF_TIME);
    bool has_states = index_has_states(index, id);
    uint32_t frame_count = index->counts[SECTION_FRAMES];
    // clang-format off
    return json_pack("{sb so sI so so so so so}",
        "render", frame_count && index->frames[frame_count - 1].render_thread == id,
        "pid", number_or_null(thread, thread ? thread->pid : 0),
        "samples", (json_int_t)(thread ? thread->sample_count : 0),
        "running_ns", number_or_null(has_states, times.ns[STATE_RUNNING]),
        "runnable_ns", number_or_null(has_states, times.ns[STATE_RUNNABLE]),
        "sleeping_ns", number_or_null(has_states, times.ns[STATE_SLEEPING]),
        "io_ns", number_or_null(has_states, times.ns[STATE_IO]),
        "io_wait_ns", number_or_null(has_states, times.io_wait_ns));
    // clang-format on
}

static json_t *describe_thread(const struct selection *selection, const struct index_thread *thread)
{
    const struct index *index = selection->index;
    const struct index_metadata *metadata = &index->metadata;
    // clang-format off
    json_t *described = json_pack("{sI ss sb sI sI sI so so sI}",
        "id", (json_int_t)thread->id,
        "name", index->text + thread->name,
        "main", thread->is_main != 0,
        "records", (json_int_t)thread->record_count,
        "start_ns", (json_int_t)thread->start_ns,
        "end_ns", (json_int_t)thread->end_ns,
        "wall_ns", number_or_null(metadata->has_wall, selection_thread_wall_ns(selection, thread)),
        "cpu_ns", number_or_null(metadata->has_cpu, thread_cpu_ns(index, thread)),
        "assumed_ns", (json_int_t)selection_assumed_ns(selection, thread));
    // clang-format on
    return index_is_system_trace(index)
               ? extend(described, describe_system_thread(index, thread->id))
               : described;
}

// Whether the index's own source has the thread, or one that comes before `source`.
static bool is_listed_before(const struct index *index, int source, uint32_t id)
{
    bool is_listed = index_find_thread(index, id);
    for (int earlier = SOURCE_METHODS; earlier < source; earlier++) {
        const struct index *other = index_with_source(index, (enum source)earlier);
        is_listed |= other && index_find_thread(other, id);
    }
    return is_listed;
}

// The threads that only other sources have come last, with no records.
static json_t *list_threads(const struct selection *selection)
{
    const struct index *index = selection->index;
    json_t *threads = json_array();
    for (uint32_t i = 0; i < index->counts[SECTION_THREADS]; i++)
        threads = append(threads, describe_thread(selection, &index->threads[i]));
    for (int source = SOURCE_METHODS; source < SOURCE_COUNT; source++) {
        const struct index *other = index_with_source(index, (enum source)source);
        for (uint32_t i = 0; other && i < other->counts[SECTION_THREADS]; i++) {
            const struct index_thread *thread = &other->threads[i];
            struct index_thread empty = {thread->id, thread->name, .is_main = thread->is_main};
            if (!is_listed_before(index, source, thread->id))
                threads = append(threads, describe_thread(selection, &empty));
        }
    }
    return threads;
}

static json_t *describe_system(const struct index *index)
{
    json_t *pids = json_array();
    json_t *other_apps = json_array();
    for (uint32_t i = 0; i < index->counts[SECTION_PROCESSES]; i++) {
        const struct system_process *process = &index->processes[i];
        if (process->is_of_app)
            pids = append(pids, json_integer(process->pid));
        else if (process->is_offered)
            other_apps =
                append(other_apps, json_pack("{ss sI}", "name", index->text + process->name, "pid",
                                             (json_int_t)process->pid));
    }
    json_t *sources = json_array();
    for (int source = SOURCE_METHODS; source < SOURCE_COUNT; source++)
        if (index_with_source(index, (enum source)source))
            sources = append(sources, json_string(source_names[source]));
    return json_pack("{so so ss so}", "pids", pids, "sources", sources, "source",
                     source_names[index->source], "other_apps", other_apps);
}

static json_t *describe_launch(const struct launch *launch)
{
    if (!launch->is_found)
        return json_null();
    return json_pack("{sI sI ss}", "from_ns", (json_int_t)launch->start_ns, "to_ns",
                     (json_int_t)launch->end_ns, "status",
                     launch->is_complete ? "recorded" : "partial");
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
    struct warning_list warnings = trace_warnings_list(index, renaming);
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
    struct launch launch;
    if (!selection_init(&selection, index, query, DEFAULT_MAIN_THREAD, err) ||
        !launch_find(index, query, &launch, err))
        return NULL;
    const struct index_metadata *metadata = &index->metadata;
    uint32_t first = index_default_thread(index);
    // clang-format off
    json_t *info = json_pack("{ss ss ss ss so so sI sI sb sb so so so so so so so}",
        "kind", "trace",
        "layout", index->text + metadata->format_name,
        "mode", mode_names[selection.mode],
        "mode_evidence", mode_evidence(&selection),
        "interval_ns", number_or_null(selection.interval_ns, selection.interval_ns),
        "clocks", list_clocks(metadata),
        "records", (json_int_t)metadata->record_count,
        "duration_ns", (json_int_t)metadata->duration_ns,
        "overflow", metadata->warnings[WARNING_OVERFLOW] != 0,
        "truncated", metadata->warnings[WARNING_TRUNCATED] != 0,
        "launch", describe_launch(&launch),
        "app_packages", list_app_packages(&selection.frames),
        "mapping_result", describe_renaming(query->renaming),
        "properties", list_properties(index),
        "default_thread", first == NO_INDEX ? json_null() : json_integer(index->threads[first].id),
        "threads", list_threads(&selection),
        "warnings", list_warnings(index, query->renaming));
    // clang-format on
    if (index_is_system_trace(index))
        info = extend(info, describe_system(index));
    if (!info)
        error_no_memory(err);
    return info;
}
