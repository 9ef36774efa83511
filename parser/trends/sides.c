#include "parser/trends/sides.h"

#include "parser/base/numbers.h"

#include <string.h>

enum { ENOUGH_TRACES = 4 }; // With fewer, a comparison cannot tell a time from noise.

const char *const step_profilers[PROFILER_COUNT] = {"instrumented", "sampled", ""};

// The builds on one side of a step, counted away from it.
struct side_builds {
    const struct trend_build *nearest;
    ptrdiff_t direction;
    size_t count;
    size_t doubtful_count; // The nearest ones, which may belong to the other side.
};

static const struct trend_trace *nth_trace(const struct trend_build *build, const char *profiler,
                                           size_t place)
{
    for (size_t i = 0; i < build->trace_count; i++)
        if (strcmp(build->traces[i].profiler, profiler) == 0 && place-- == 0)
            return &build->traces[i];
    return NULL;
}

// One file can belong to several builds, and must not count twice.
static void add_trace(struct step_side *side, const struct trend_trace *trace)
{
    for (size_t i = 0; i < side->count && trace->id; i++)
        if (strcmp(side->traces[i]->id, trace->id) == 0)
            return;
    side->traces[side->count++] = trace;
}

// Takes a trace of each build in turn, so that one noisy night does not outweigh the others.
static struct step_side take_traces(struct side_builds range, size_t skipped, const char *profiler)
{
    const struct trend_build *builds[SIDE_BUILDS];
    size_t count = 0;
    for (size_t i = skipped; i < min_u64(range.count, SIDE_REACH_BUILDS) && count < SIDE_BUILDS;
         i++) {
        builds[count] = range.nearest + (ptrdiff_t)i * range.direction;
        count += nth_trace(builds[count], profiler, 0) != NULL;
    }
    struct step_side side = {0};
    for (size_t i = 0; i < count * MAX_SIDE_TRACES && side.count < MAX_SIDE_TRACES; i++) {
        const struct trend_trace *trace = nth_trace(builds[i % count], profiler, i / count);
        if (trace)
            add_trace(&side, trace);
    }
    return side;
}

static struct step_side choose_side(struct side_builds range, const char *profiler)
{
    size_t skipped = range.doubtful_count;
    struct step_side side = take_traces(range, skipped, profiler);
    while (side.count < ENOUGH_TRACES && skipped)
        side = take_traces(range, --skipped, profiler);
    return side;
}

bool step_sides_of_profiler(const struct trend_series *series, const struct trend_step *step,
                            const char *profiler, struct step_sides *sides_out)
{
    const struct trend_build *builds = series->builds.items;
    const struct step *found = &step->found;
    const size_t number = (size_t)(step - series->steps.items);
    const size_t lowest = number ? step[-1].found.index : 0;
    const size_t highest =
        number + 1 < series->steps.count ? step[1].found.index : series->builds.count;
    size_t first = found->index;
    size_t end = found->index + 1;
    while (first > lowest && !builds[first].restart)
        first--;
    while (end < highest && !builds[end].restart)
        end++;
    if (first == found->index)
        return false;
    const struct side_builds before = {builds + found->index - 1, -1, found->index - first,
                                       found->index - found->first_suspect};
    const struct side_builds after = {builds + found->index, 1, end - found->index,
                                      found->last_suspect - found->index};
    *sides_out = (struct step_sides){choose_side(before, profiler), choose_side(after, profiler)};
    return sides_out->before.count && sides_out->after.count;
}

bool step_sides_find(const struct trend_series *series, const struct trend_step *step,
                     struct step_sides *sides_out)
{
    if (step->profiler && step_sides_of_profiler(series, step, step->profiler, sides_out))
        return true;
    for (size_t i = 0; i < PROFILER_COUNT; i++)
        if (step_sides_of_profiler(series, step, step_profilers[i], sides_out))
            return true;
    return false;
}
