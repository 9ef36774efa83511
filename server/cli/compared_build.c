#include "server/cli/compared_build.h"

#include "parser/merge/merged_set.h"
#include "parser/results/trace_names.h"
#include "server/cli/compared_runs.h"
#include "server/cli/heap.h"

// Duplicates count for the head, so it is read first.
static const enum side reading_order[SIDE_COUNT] = {SIDE_HEAD, SIDE_BASE};

// One bad trace among several is left out, but benchmark results are never passed over.
static bool may_leave_out(const struct benchmark_files *files, const struct error *err)
{
    return files->output.search.inputs.kind == INPUTS_FILE && error_is_fault_of_trace(err) &&
           !text_ends_with(files->path, ".json");
}

bool compared_build_open(struct compared_build *build, text_list paths, struct invocation *call,
                         struct error *err)
{
    raise_descriptor_limit(); // Each file stays open, as it may be a pipe.
    if (!(build->paths = allocate(paths.count, sizeof *build->paths, err)) ||
        !(build->failures = allocate(paths.count, sizeof *build->failures, err)))
        return false;
    for (size_t i = 0; i < paths.count; i++) {
        struct benchmark_files *files = &build->paths[build->path_count++];
        if (benchmark_files_init(files, paths.items[i], call, err))
            build->has_results |= files->output.files.count > 0;
        else if (paths.count > 1 && may_leave_out(files, err))
            build->failures[i] = *err;
        else
            return false;
    }
    for (size_t i = 0; build->has_results && i < paths.count; i++) {
        if (build->failures[i].code) {
            call->path_at_fault = paths.items[i];
            *err = build->failures[i];
            return false;
        }
    }
    return true;
}

void compared_build_deinit(struct compared_build *build)
{
    for (size_t i = 0; i < build->path_count; i++)
        benchmark_files_deinit(&build->paths[i]);
    free(build->paths);
    free(build->failures);
    mapping_file_deinit(&build->mapping);
}

static void free_chosen(struct chosen_side (*sides)[SIDE_COUNT])
{
    for (enum side side = 0; side < SIDE_COUNT; side++)
        free((*sides)[side].traces.items);
}

static bool choose(struct chosen_side *side, struct chosen_trace trace, struct error *err)
{
    return side->traces.count < MAX_RUNS_PER_SIDE ? array_push(&side->traces, err, trace)
                                                  : error_too_many_runs(err);
}

// Without results, only the names can tell that a folder's traces are not runs of one thing.
static bool check_one_benchmark(const struct benchmark_files *files, struct error *err)
{
    struct span first = {0};
    for (size_t i = 0; i < files->output.traces.count; i++) {
        const struct trace_name name =
            trace_name_parse(benchmark_files_name(files, files->output.traces.items[i].input));
        if (name.iteration == NO_INDEX)
            continue;
        first = first.start ? first : name.base_stem;
        if (!spans_equal(first, name.base_stem))
            return error_set(err, ERROR_NO_MATCH, "several_benchmarks",
                             "There are traces of several benchmarks, such as %.*s and %.*s, but "
                             "no benchmarkData.json. Add that, or name one benchmark's traces.",
                             (int)min_u64(first.length, 100), first.start,
                             (int)min_u64(name.base_stem.length, 100), name.base_stem.start);
    }
    return true;
}

bool compared_builds_add_runs(struct compared_build builds[SIDE_COUNT], struct invocation *call,
                              struct runs *runs, struct error *err)
{
    CLEANUP(free_chosen) struct chosen_side chosen[SIDE_COUNT] = {0};
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        chosen[side].mapping = &builds[side].mapping;
        for (size_t k = 0; k < builds[side].path_count; k++) {
            struct benchmark_files *files = &builds[side].paths[k];
            const struct error *failure = &builds[side].failures[k];
            call->path_at_fault = files->path;
            if (failure->code
                    ? !choose(&chosen[side], (struct chosen_trace){files, 0, failure}, err)
                    : !check_one_benchmark(files, err))
                return false;
            for (size_t i = 0; i < files->output.traces.count; i++)
                if (!choose(&chosen[side],
                            (struct chosen_trace){files, files->output.traces.items[i].input, NULL},
                            err))
                    return false;
        }
    }
    return chosen_sides_read(chosen, &call->query, call, runs, err);
}

bool compared_builds_add_results(const struct compared_build builds[SIDE_COUNT],
                                 struct results_comparison *comparison, struct error *err)
{
    for (size_t k = 0; k < SIDE_COUNT; k++) {
        const struct compared_build *build = &builds[reading_order[k]];
        for (size_t path = 0; path < build->path_count; path++) {
            const struct benchmark_output *output = &build->paths[path].output;
            if (!output->files.count)
                print_warning(build->paths[path].path,
                              "Skipped. Only a trace in the folder of its results explains them.");
            for (size_t i = 0; i < output->files.count; i++) {
                const struct results_file *file = &output->files.items[i];
                const struct input_title title =
                    benchmark_files_title(&build->paths[path], file->input, output->files.count);
                if (!results_comparison_add(comparison, reading_order[k],
                                            (struct run_name){.title = title.text}, &file->results,
                                            err))
                    return false;
            }
        }
    }
    return true;
}

// Method tracing leaves a system trace of its extra iteration too, which is of neither kind.
static bool can_explain(const struct explanation *explanation, const struct output_trace *trace,
                        const char *name)
{
    const bool is_of_kind =
        explanation->is_profiled
            ? trace->is_profiled && !strstr(file_name_of(name), ".perfetto-trace")
            : !trace->is_profiled && trace->iteration != NO_INDEX;
    return is_of_kind && trace->benchmark &&
           explanation_is_of(explanation, results_device_name(&trace->file->results).text,
                             trace->benchmark->name);
}

bool compared_builds_explain(struct compared_build builds[SIDE_COUNT], struct invocation *call,
                             struct explanation *explanation, struct error *err)
{
    CLEANUP(free_chosen) struct chosen_side chosen[SIDE_COUNT] = {0};
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        chosen[side].mapping = &builds[side].mapping;
        for (size_t k = 0; k < builds[side].path_count; k++) {
            struct benchmark_files *files = &builds[side].paths[k];
            for (size_t i = 0; i < files->output.traces.count &&
                               chosen[side].traces.count < MAX_EXPLAINING_TRACES;
                 i++) {
                const struct output_trace *trace = &files->output.traces.items[i];
                if (can_explain(explanation, trace, benchmark_files_name(files, trace->input)) &&
                    !choose(&chosen[side], (struct chosen_trace){files, trace->input, NULL}, err))
                    return false;
            }
        }
        if (!chosen[side].traces.count)
            return true;
    }
    return explanation_finish(
        explanation, chosen_sides_read(chosen, &explanation->query, call, &explanation->runs, err),
        err);
}
