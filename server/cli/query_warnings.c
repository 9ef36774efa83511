// Warns of options that are valid but match nothing in the trace. On the command line they are
// usually typos. The API does not warn, because one link can serve many traces.
#include "parser/base/units.h"
#include "parser/index/system.h"
#include "parser/model/categories.h"
#include "parser/query/frames.h"
#include "server/cli/trace_file.h"

static bool has_package(const struct frames *frames, struct span package)
{
    for (uint32_t i = 0; i < frames->count; i++)
        if (is_in_package(frames->items[i].name, package))
            return true;
    return false;
}

void unseen_packages_deinit(struct unseen_packages *unseen)
{
    for (size_t i = 0; i < unseen->names.count; i++)
        free(unseen->names.items[i]);
    free(unseen->names.items);
}

static bool list_packages(struct unseen_packages *unseen, const struct frames *frames,
                          struct error *err)
{
    for (size_t i = 0; i < frames->app_packages.count; i++) {
        const struct span package = frames->app_packages.items[i];
        char *name = strndup(package.start, package.length);
        if (!name)
            return error_no_memory(err);
        if (!array_push(&unseen->names, err, name)) {
            free(name);
            return false;
        }
    }
    return true;
}

// In a system trace, the option names a process, which the reader has checked.
static bool names_packages(const struct trace_file *trace)
{
    return trace->query.apps.count && !index_is_system_trace(trace->index);
}

static bool note_frames(struct unseen_packages *unseen, const struct frames *frames,
                        struct error *err)
{
    if (!unseen->has_seen_trace && !list_packages(unseen, frames, err))
        return false;
    unseen->has_seen_trace = true;
    size_t kept = 0;
    for (size_t i = 0; i < unseen->names.count; i++) {
        char *name = unseen->names.items[i];
        if (has_package(frames, span_of(name)))
            free(name);
        else
            unseen->names.items[kept++] = name;
    }
    unseen->names.count = kept;
    return true;
}

bool unseen_packages_note(struct unseen_packages *unseen, const struct trace_file *trace,
                          struct error *err)
{
    if (!names_packages(trace) || (unseen->has_seen_trace && !unseen->names.count))
        return true;
    CLEANUP(frames_deinit) struct frames frames = {0};
    return frames_init(&frames, trace->index, &trace->query, err) &&
           note_frames(unseen, &frames, err);
}

static void warn_of_packages(const struct unseen_packages *unseen, const char *lack)
{
    for (size_t i = 0; i < unseen->names.count; i++)
        print_warning(NULL, "--app names '%s', but %s method in that package.",
                      unseen->names.items[i], lack);
}

static void check_transform(const struct frames *frames, const char *method)
{
    for (uint32_t i = 0; i < frames->count; i++)
        if (frame_is_named(method, &frames->items[i]))
            return;
    print_warning(NULL,
                  "--transform names '%.300s', but the trace has no such method. Give the name "
                  "with its package, as 'artflame top' shows it.",
                  method);
}

static void warn_of_transforms(const struct frames *frames, const struct query *query)
{
    for (size_t i = 0; i < query->transforms.count; i++)
        check_transform(frames, query->transforms.items[i].method);
}

bool trace_file_warn_of_query(const struct trace_file *trace, struct error *err)
{
    const struct index *index = trace->index;
    const struct query *query = &trace->query;
    if (query->from_ns > index->metadata.duration_ns)
        print_warning(NULL, "The range starts after the end of the trace, which lasts %s.",
                      format_duration(index->metadata.duration_ns).text);
    if (!names_packages(trace) && !query->transforms.count)
        return true;
    CLEANUP(frames_deinit) struct frames frames = {0};
    CLEANUP(unseen_packages_deinit) struct unseen_packages unseen = {0};
    if (!frames_init(&frames, index, query, err) ||
        (names_packages(trace) && !note_frames(&unseen, &frames, err)))
        return false;
    warn_of_packages(&unseen, "the trace has no");
    warn_of_transforms(&frames, query);
    return true;
}

void warn_of_query_on_set(const struct merged_tree *merged, const struct unseen_packages *unseen)
{
    const struct query *query = &merged->query;
    if (query->from_ns && merged->tree.timing.end_ns == query->from_ns)
        print_warning(NULL, "The range starts after the end of every trace.");
    warn_of_packages(unseen, "no trace has a");
    warn_of_transforms(&merged->frames, query);
}
