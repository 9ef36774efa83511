#include "server/cli/compared_runs.h"

#include "parser/base/units.h"
#include "parser/compare/run_selection.h"
#include "parser/compare/run_sets.h"
#include "parser/mapping/excerpt.h"
#include "parser/model/limits.h"
#include "parser/query/trace_warnings.h"
#include "server/cli/heap.h"
#include "server/cli/progress.h"

#define MAX_RUNS_BYTES (UINT64_C(4) << 30)

// The warnings of further traces are only counted.
enum { MAX_WARNED_TRACES = 20 };

struct reading {
    const struct chosen_side *sides;
    const struct query *query;
    struct invocation *call;
    struct count_progress progress;
    const char *mapping_path; // Of `mapping`, or NULL.
    struct excerpt mapping;
    size_t warned_count;
    bool has_checked_query;
    bool is_repeating; // All warnings have been printed.
};

static void reading_deinit(struct reading *reading)
{
    progress_end(&reading->progress.line);
    excerpt_deinit(&reading->mapping);
}

// The one trace of a side reads only the part that it needs.
static bool read_whole_mapping(struct reading *reading, const struct chosen_side *side,
                               struct error *err)
{
    if (reading->mapping_path == side->mapping->path)
        return true;
    excerpt_deinit(&reading->mapping);
    reading->mapping = (struct excerpt){0};
    reading->mapping_path = side->traces.count > 1 ? side->mapping->path : NULL;
    reading->call->path_at_fault = reading->mapping_path;
    return !reading->mapping_path ||
           excerpt_init_whole(&reading->mapping, side->mapping->input,
                              DEFAULT_TRACE_LIMITS.max_unpacked_bytes, err);
}

static bool rename_methods(struct reading *reading, const struct mapping_file *mapping,
                           struct trace_file *trace, struct error *err)
{
    if (!mapping->path)
        return true;
    const struct mapping_source source = {mapping->input, DEFAULT_TRACE_LIMITS.max_unpacked_bytes,
                                          reading->mapping_path ? &reading->mapping : NULL};
    trace->query.renaming = trace->renaming = index_rename_from(trace->index, source, err);
    if (!trace->renaming)
        reading->call->path_at_fault = mapping->path;
    return trace->renaming != NULL;
}

static bool print_trace_warnings(struct reading *reading, const struct trace_file *trace,
                                 const char *title, struct error *err)
{
    if (!reading->is_repeating && trace_warnings_list(trace->index, trace->renaming).count &&
        ++reading->warned_count <= MAX_WARNED_TRACES) {
        progress_end(&reading->progress.line);
        trace_file_print_warnings(trace, title);
    }
    // One run is enough to show a mistyped option.
    const bool checks_query =
        !reading->has_checked_query && reading->query == &reading->call->query;
    reading->has_checked_query = true;
    return !checks_query || trace_file_warn_of_query(trace, err);
}

static bool add_trace(struct reading *reading, struct runs *runs, enum side side,
                      const struct chosen_trace *chosen, struct error *err)
{
    struct benchmark_files *files = chosen->files;
    const struct input_title title =
        benchmark_files_title(files, chosen->input, files->output.traces.count);
    const struct run_name name = {.title = title.text};
    CLEANUP(trace_file_deinit) struct trace_file trace = {0};
    if (chosen->failure)
        *err = *chosen->failure;
    if (chosen->failure ||
        !benchmark_files_read_trace(files, chosen->input, &(struct mapping_file){0}, reading->call,
                                    &trace, err))
        return runs_leave_out(runs, side, name, err);
    trace.query.threads = reading->query->threads;
    return rename_methods(reading, reading->sides[side].mapping, &trace, err) &&
           print_trace_warnings(reading, &trace, title.text, err) &&
           (runs_add_trace(runs, side, name, trace.index, &trace.query, err) ||
            runs_leave_out(runs, side, name, err));
}

// Duplicates count for the head, so it is read first.
static bool add_traces(void *context, struct runs *runs, struct error *err)
{
    struct reading *reading = context;
    const struct chosen_side *sides = reading->sides;
    reading->progress = count_progress_start(
        "Reading", "runs", sides[SIDE_BASE].traces.count + sides[SIDE_HEAD].traces.count);
    for (enum side side = SIDE_COUNT; side--;) {
        if (!read_whole_mapping(reading, &sides[side], err))
            return false;
        for (size_t i = 0; i < sides[side].traces.count; i++) {
            count_progress_show(&reading->progress);
            if (!add_trace(reading, runs, side, &sides[side].traces.items[i], err))
                return false;
            reading->progress.done_count++;
        }
    }
    progress_end(&reading->progress.line);
    if (!reading->is_repeating && reading->warned_count > MAX_WARNED_TRACES)
        print_warning(NULL, "In all, %s traces have warnings. `artflame info` shows a trace's own.",
                      format_count(reading->warned_count).text);
    reading->is_repeating = true;
    reading->call->path_at_fault = NULL;
    return true;
}

bool chosen_sides_read(const struct chosen_side sides[SIDE_COUNT], const struct query *query,
                       struct invocation *call, struct runs *runs, struct error *err)
{
    tune_heap_for_one_trace();
    CLEANUP(reading_deinit) struct reading reading = {sides, query, .call = call};
    const struct run_sets sets = {
        {{.count = sides[SIDE_BASE].traces.count}, {.count = sides[SIDE_HEAD].traces.count}},
        MAX_RUNS_BYTES,
        add_traces,
        &reading};
    return runs_init_sets(runs, &sets, err);
}
