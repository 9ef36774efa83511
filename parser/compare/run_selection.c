#include "parser/compare/run_selection.h"

#include "parser/base/statistics.h"
#include "parser/base/units.h"
#include "parser/findings/launch.h"
#include "parser/findings/metrics.h"
#include "parser/query/selection_tree.h"
#include "parser/query/thread_pools.h"

// A frame's work is on the main thread and on RenderThread, so by default both are compared.
static bool add_render_thread(struct selection *selection, struct error *err)
{
    const struct index *index = selection->index;
    if (selection->query->threads.count || index->source != SOURCE_SECTIONS ||
        !index->counts[SECTION_FRAMES])
        return true;
    for (uint32_t i = 0; i < index->counts[SECTION_THREADS]; i++)
        if (index->threads[i].id == index->frames[0].render_thread &&
            i != selection->threads.items[0])
            return array_push(&selection->threads, err, i);
    return true;
}

// `query` has its range resolved.
static struct run_launch describe_launch(const struct launch *launch, const struct index *index,
                                         const struct query *query)
{
    const bool is_selected = query->range == RANGE_STARTUP;
    const bool overlaps_range = launch->end_ns > query->from_ns && launch->start_ns < query->to_ns;
    if (!launch->is_found || !(is_selected || overlaps_range))
        return (struct run_launch){.state = LAUNCH_ABSENT};
    return (struct run_launch){
        .state = launch->is_complete ? LAUNCH_COMPLETE : LAUNCH_UNFINISHED,
        .is_selected = is_selected,
        .length_ns = launch->end_ns - launch->start_ns,
        .kind = launch->system ? launch_kind_names[launch->system->kind] : NULL,
        .after_ns =
            saturating_sub(min_u64(query->to_ns, index->metadata.duration_ns), launch->end_ns),
    };
}

static struct run_timing percentile_timing(double *values_ms, size_t count, unsigned percent)
{
    double value_ms = count ? percentile_of(values_ms, count, percent) : 0;
    return (struct run_timing){count > 0,
                               value_ms > 0 ? (uint64_t)(value_ms * NS_PER_MS + 0.5) : 0};
}

static bool find_timings(struct run *run, const struct launch *launch,
                         const struct selection *selection, struct error *err)
{
    if (run->launch.state == LAUNCH_COMPLETE && launch->system && launch->system->full_display_ns)
        run->timings[FULL_DISPLAY] =
            (struct run_timing){true, launch->system->full_display_ns - launch->start_ns};
    CLEANUP(frame_samples_deinit) struct frame_samples frames = {0};
    if (!frame_samples_init(&frames, selection->index, selection->query, err))
        return false;
    double *durations_ms = frames.durations_ms.items;
    run->timings[FRAME_P50] = percentile_timing(durations_ms, frames.durations_ms.count, 50);
    run->timings[FRAME_P90] = percentile_timing(durations_ms, frames.durations_ms.count, 90);
    run->timings[FRAME_P99] = percentile_timing(durations_ms, frames.durations_ms.count, 99);
    run->timings[OVERRUN_P95] =
        percentile_timing(frames.overruns_ms.items, frames.overruns_ms.count, 95);
    return true;
}

bool runs_add_trace(struct runs *runs, enum side side, struct run_name name,
                    const struct index *index, const struct query *query, struct error *err)
{
    struct query own = *query;
    own.search = NULL;
    own.hide_idle = own.trims_workers = true;
    struct launch launch;
    CLEANUP(selection_deinit) struct selection selection = {0};
    CLEANUP(tree_deinit) struct tree tree = {0};
    if (!launch_find(index, &own, &launch, err) ||
        !launch_narrow_range(&launch, index, &own, err) ||
        !selection_init_pools(&selection, index, &own, (struct pool_options){0}, err) ||
        !add_render_thread(&selection, err) || !tree_init(&tree, &selection, err))
        return false;
    struct run run = run_describe(name, &selection, &tree, describe_launch(&launch, index, &own));
    run.has_render_thread = !query->threads.count && selection.threads.count > 1;
    // This goes by what was asked for, not by what was found, so that all runs have the same rows.
    const bool keeps_threads =
        query->threads.count > 1 ||
        (query->threads.count && strcmp(query->threads.items[0], "all") == 0);
    return find_timings(&run, &launch, &selection, err) &&
           runs_add_tree(runs, side, run, &tree, keeps_threads, err);
}
