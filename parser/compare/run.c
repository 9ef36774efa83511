#include "parser/compare/run.h"

#include "parser/base/table.h"
#include "parser/model/categories.h"
#include "parser/query/early_stop.h"
#include "parser/query/shrunk_names.h"

#include <stdio.h>
#include <xxhash.h>

const char *const timing_names[FIRST_METHOD] = {
    [LAUNCH] = "launch",
    [FULL_DISPLAY] = "full_display",
    [FRAME_P50] = "frame_duration_p50",
    [FRAME_P90] = "frame_duration_p90",
    [FRAME_P99] = "frame_duration_p99",
    [OVERRUN_P95] = "frame_overrun_p95",
};

// It uses the trace's own names, so that a mapping does not change it. The threads' times keep two
// recordings apart even where their selections hold the same numbers.
static uint64_t fingerprint_of(const struct index *index, const struct tree *tree)
{
    uint64_t hash = 0;
    for (uint32_t i = 0; i < index->counts[SECTION_METHODS]; i++) {
        const char *name = index->text + index->methods[i].name;
        hash = XXH3_64bits_withSeed(name, strlen(name), hash);
    }
    for (uint32_t i = 0; i < index->counts[SECTION_THREADS]; i++) {
        const struct index_thread *thread = &index->threads[i];
        const uint64_t numbers[] = {thread->id,     thread->record_count, thread->start_ns,
                                    thread->end_ns, thread->end_cpu_ns,   thread->busy_ns};
        hash = XXH3_64bits_withSeed(numbers, sizeof numbers, hash);
    }
    for (uint32_t i = 0; i < tree->count; i++)
        hash = multiply_and_fold(hash ^ tree->nodes[i].self.wall_ns, UINT64_C(0x9e3779b97f4a7c15)) +
               tree->nodes[i].self.cpu_ns;
    return hash;
}

static void list_app_packages(struct run *run, const struct frames *frames)
{
    for (size_t i = 0; i < frames->app_packages.count; i++) {
        struct span package = frames->app_packages.items[i];
        if (strlen(run->app_packages) + package.length + 1 < sizeof run->app_packages)
            text_join(run->app_packages, ",", "%.*s", (int)package.length, package.start);
    }
}

struct run run_named(struct run_name name)
{
    struct run run = {0};
    (void)snprintf(run.name, sizeof run.name, "%s", name.title);
    (void)snprintf(run.id, sizeof run.id, "%s", name.id ? name.id : "");
    text_make_printable(run.name);
    return run;
}

struct run run_describe(struct run_name name, const struct selection *selection,
                        const struct tree *tree, struct run_launch launch)
{
    struct run run = run_named(name);
    run.fingerprint = fingerprint_of(selection->index, tree);
    run.timing = tree->timing;
    run.has_stack_samples = index_has_trait(selection->index, TRAIT_STACK_SAMPLES);
    run.source = selection->index->source;
    run.early_stop = selection_find_early_stop(selection);
    run.has_shrunk_names = frames_look_shrunk(&selection->frames);
    run.launch = launch;
    run.total_ns = tree_ns(tree, tree->total);
    list_app_packages(&run, &selection->frames);
    return run;
}

static const char *describe_recorder(const struct run *run)
{
    return run->source == SOURCE_SECTIONS     ? "a system trace's sections"
           : run->has_stack_samples           ? "a recording of native stacks, such as simpleperf's"
           : run->timing.mode == MODE_UNKNOWN ? "too short to tell its mode"
                                              : mode_names[run->timing.mode];
}

bool run_check_setup(const struct run *run, const char *side_name, const struct run *first,
                     struct error *err)
{
    if (run->timing.mode != first->timing.mode || run->source != first->source ||
        run->has_stack_samples != first->has_stack_samples)
        return error_set(err, ERROR_NO_MATCH, "different_modes",
                         "%.200s, of the %s: This run is %s, but the first is %s, so their times "
                         "cannot be compared. Record all runs in the same mode.",
                         run->name, side_name, describe_recorder(run), describe_recorder(first));
    // Reading a second clock slows every call down, so even the clock that they share differs.
    if (run->timing.has_wall != first->timing.has_wall ||
        run->timing.has_cpu != first->timing.has_cpu)
        return error_set(err, ERROR_NO_MATCH, "different_clocks",
                         "%.200s, of the %s: This run has %s, but the first has %s, so their times "
                         "cannot be compared. Record all runs with the same clocks.",
                         run->name, side_name, setup_describe_clocks(run_setup(run)),
                         setup_describe_clocks(run_setup(first)));
    return true;
}

// Whether one of the packages is one of the others, or lies below it.
static bool has_package_in(const char *packages, const char *others)
{
    for (struct span rest = span_of(packages); rest.length;) {
        struct span package = span_split(&rest, ',');
        char member[sizeof((struct run *)NULL)->app_packages + 2];
        (void)snprintf(member, sizeof member, "%.*s.A", (int)package.length, package.start);
        for (struct span other_rest = span_of(others); other_rest.length;)
            if (is_in_package(member, span_split(&other_rest, ',')))
                return true;
    }
    return false;
}

bool run_is_of_same_app(const struct run *run, const struct run *other)
{
    return !*run->app_packages || !*other->app_packages ||
           has_package_in(run->app_packages, other->app_packages) ||
           has_package_in(other->app_packages, run->app_packages);
}
