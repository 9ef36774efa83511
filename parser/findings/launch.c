#include "parser/findings/launch.h"

#include "parser/base/cancel.h"
#include "parser/base/units.h"
#include "parser/findings/rules.h"
#include "parser/query/selection_tree.h"

#define MAX_GAP_NS NS_PER_SECOND

struct launch_search {
    struct call_set launches;
    struct call_set resumes;
    uint64_t first_input_ns; // END_OF_TIME if the user did nothing.
    uint64_t max_gap_ns;     // Between two activities of the launch.
};

static void launch_search_deinit(struct launch_search *search)
{
    call_set_deinit(&search->launches);
    call_set_deinit(&search->resumes);
}

static const char *const *phase_patterns(const struct selection *selection, enum phase_kind kind)
{
    return rule_patterns(&phase_rules[kind], selection->index);
}

bool call_set_init_frames(struct call_set *set, const struct selection *selection,
                          struct error *err)
{
    // Where every call is recorded, a second traversal in a frame is that of a second window.
    return call_set_init_methods(set, selection, phase_patterns(selection, PHASE_FIRST_FRAME),
                                 err) &&
           (selection_has_calls(selection) ||
            call_set_split(set, frame_callbacks, traversal_methods, err));
}

static bool find_first_of(const struct selection *selection, const char *const *methods,
                          uint64_t after_ns, struct call_span *call_out, struct error *err)
{
    CLEANUP(call_set_deinit) struct call_set set = {0};
    return call_set_init_methods(&set, selection, methods, err) &&
           call_set_find_first(&set, after_ns, call_out, err);
}

static uint64_t start_or_never(struct call_span call)
{
    return call.end_ns ? call.start_ns : END_OF_TIME;
}

static uint64_t activity_start_ns(const struct launch_activity *activity)
{
    return min_u64(start_or_never(activity->launch), start_or_never(activity->resume));
}

static uint64_t activity_end_ns(const struct launch_activity *activity)
{
    return max_u64(activity->launch.end_ns, activity->resume.end_ns);
}

// A resume belongs to the launch before it. Only the first activity may lack its launch.
static bool find_next_activity(const struct launch_search *search, uint64_t after_ns,
                               struct launch_activity *activity, struct error *err)
{
    if (!call_set_find_first(&search->launches, after_ns, &activity->launch, err) ||
        !call_set_find_first(&search->resumes, after_ns ? activity->launch.end_ns : 0,
                             &activity->resume, err))
        return false;
    if (!after_ns && start_or_never(activity->resume) < start_or_never(activity->launch)) {
        activity->launch = (struct call_span){0};
        return true;
    }
    struct call_span next = {0};
    if (activity->launch.end_ns &&
        !call_set_find_first(&search->launches, activity->launch.end_ns, &next, err))
        return false;
    if (!activity->launch.end_ns ||
        min_u64(start_or_never(next), search->first_input_ns) < activity->resume.start_ns)
        activity->resume = (struct call_span){0};
    return true;
}

static bool find_activities(const struct launch_search *search, struct launch *launch,
                            struct error *err)
{
    for (uint64_t end_ns = 0; launch->activity_count < MAX_LAUNCH_ACTIVITIES;) {
        struct launch_activity activity;
        if (!find_next_activity(search, end_ns, &activity, err))
            return false;
        uint64_t start_ns = activity_start_ns(&activity);
        if (start_ns >= search->first_input_ns ||
            (end_ns && saturating_sub(start_ns, end_ns) >= search->max_gap_ns))
            break;
        launch->activities[launch->activity_count++] = activity;
        end_ns = activity_end_ns(&activity);
    }
    return true;
}

// A process can start long before its first activity, such as for a service. That is no part of
// the launch, and neither is a content provider that is installed later.
static bool find_application(const struct selection *selection, struct launch *launch,
                             struct error *err)
{
    struct call_span calls[PHASE_LAUNCH_ACTIVITY];
    for (enum phase_kind i = PHASE_BIND_APPLICATION; i < COUNT_OF(calls); i++)
        if (!find_first_of(selection, phase_patterns(selection, i), 0, &calls[i], err))
            return false;
    uint64_t end_ns =
        max_u64(calls[PHASE_BIND_APPLICATION].end_ns, calls[PHASE_APPLICATION_CREATE].end_ns);
    uint64_t activity_ns = launch->activity_count ? activity_start_ns(launch->activities) : end_ns;
    if (!end_ns || end_ns > activity_ns || (activity_ns - end_ns >= MAX_GAP_NS && !launch->system))
        return true;
    launch->bind_application = calls[PHASE_BIND_APPLICATION];
    launch->application_create = calls[PHASE_APPLICATION_CREATE];
    if (calls[PHASE_CONTENT_PROVIDERS].end_ns <= end_ns)
        launch->content_providers = calls[PHASE_CONTENT_PROVIDERS];
    launch->end_ns = end_ns;
    return true;
}

// If the recording shows no traversal at all, it cannot tell which frames drew, so any counts.
static bool find_first_frame(const struct selection *selection, struct launch *launch,
                             struct error *err)
{
    uint64_t after_ns = activity_end_ns(&launch->activities[launch->activity_count - 1]);
    launch->end_ns = after_ns;
    CLEANUP(call_set_deinit) struct call_set traversals = {0};
    CLEANUP(call_set_deinit) struct call_set frames = {0};
    struct call_span traversal;
    if (!call_set_init_methods(&traversals, selection, traversal_methods, err) ||
        !call_set_find_first(&traversals, after_ns, &traversal, err) ||
        !call_set_init_frames(&frames, selection, err))
        return false;
    if (!traversal.end_ns && !call_set_is_empty(&traversals))
        return true;
    if (!call_set_find_first(&frames, max_u64(traversal.start_ns, after_ns), &launch->first_frame,
                             err))
        return false;
    const struct index_thread *thread = selection_thread(selection, 0);
    bool is_cut_off =
        launch->first_frame.end_ns >= thread->end_ns && call_set_has(&frames, thread->end_node);
    launch->is_complete = launch->first_frame.end_ns && !is_cut_off;
    launch->end_ns = max_u64(launch->end_ns, launch->first_frame.end_ns);
    return true;
}

static bool find_start(const struct selection *selection, struct launch *launch, struct error *err)
{
    uint64_t start_ns = min_u64(start_or_never(launch->bind_application),
                                min_u64(start_or_never(launch->content_providers),
                                        start_or_never(launch->application_create)));
    struct call_span handler;
    if (!find_first_of(selection, launch_handlers, 0, &handler, err))
        return false;
    if (launch->activity_count)
        start_ns = min_u64(min_u64(start_ns, start_or_never(handler)),
                           activity_start_ns(launch->activities));
    const struct index_thread *thread = selection_thread(selection, 0);
    bool began_before =
        start_ns <= thread->start_ns && selection_began_before_node(selection, thread);
    launch->start_ns = began_before ? 0 : start_ns;
    return true;
}

static bool search_thread(const struct selection *selection, struct launch *launch,
                          struct error *err)
{
    CLEANUP(launch_search_deinit)
    struct launch_search search = {.max_gap_ns = launch->system ? END_OF_TIME : MAX_GAP_NS};
    if (!call_set_init_methods(&search.launches, selection,
                               phase_patterns(selection, PHASE_LAUNCH_ACTIVITY), err) ||
        !call_set_init_methods(&search.resumes, selection,
                               phase_patterns(selection, PHASE_RESUME_ACTIVITY), err))
        return false;
    struct call_span input;
    if (!find_first_of(selection, input_methods, 0, &input, err))
        return false;
    search.first_input_ns = launch->system ? END_OF_TIME : start_or_never(input);
    if (!find_activities(&search, launch, err) || !find_application(selection, launch, err) ||
        (launch->activity_count && !find_first_frame(selection, launch, err)))
        return false;
    // Where the system's markers are missing, only a cold start is sure to be no navigation.
    launch->is_found = selection->index->source == SOURCE_SECTIONS
                           ? launch->bind_application.end_ns && launch->activity_count
                           : launch->end_ns > 0;
    return !launch->is_found || find_start(selection, launch, err);
}

// Most traces hold no launch, and their method table shows that at once.
static bool names_a_phase(const struct index *index)
{
    for (uint32_t i = 0; i < index->counts[SECTION_METHODS] && cancel_allows_step(i); i++)
        for (size_t phase = 0; phase < PHASE_FIRST_FRAME; phase++)
            if (name_matches_any(index->text + index->methods[i].name,
                                 rule_patterns(&phase_rules[phase], index)))
                return true;
    return false;
}

static bool find_phases(const struct index *index, const struct query *query, struct launch *launch,
                        struct error *err)
{
    if (!index->metadata.has_timeline)
        return error_bad_index(err, "no timeline");
    CLEANUP(query_deinit) struct query whole;
    query_init(&whole);
    whole.mode = query->mode;
    if (launch->system) {
        whole.from_ns = launch->system->start_ns;
        whole.to_ns = launch->system->initial_display_ns;
    }
    CLEANUP(selection_deinit) struct selection selection = {0};
    return selection_init(&selection, index, &whole, DEFAULT_MAIN_THREAD, err) &&
           (!selection.threads.count || search_thread(&selection, launch, err));
}

static const struct system_launch *choose_system_launch(const struct index *index, uint64_t from_ns)
{
    const struct system_launch *launch = NULL;
    for (uint32_t i = 0; i < index->counts[SECTION_LAUNCHES]; i++)
        if (!launch || launch->initial_display_ns <= from_ns)
            launch = &index->launches[i];
    return launch;
}

static void take_system_times(const struct index *index, struct launch *launch)
{
    launch->is_found = launch->is_complete = true;
    launch->start_ns = launch->system->start_ns;
    launch->end_ns = launch->system->initial_display_ns;
    for (uint32_t i = 0; i < index->counts[SECTION_FRAMES]; i++)
        if (index->frames[i].draw_end_ns == launch->end_ns)
            launch->shown = &index->frames[i];
    if (launch->shown)
        launch->first_frame = (struct call_span){.start_ns = launch->shown->ui_start_ns,
                                                 .end_ns = launch->shown->ui_end_ns};
}

bool launch_find(const struct index *index, const struct query *query, struct launch *launch_out,
                 struct error *err)
{
    struct launch launch = {.system = choose_system_launch(index, query->from_ns)};
    if ((names_a_phase(index) && !find_phases(index, query, &launch, err)) || !cancel_check(err))
        return false;
    if (launch.system)
        take_system_times(index, &launch);
    *launch_out = launch.is_found ? launch : (struct launch){0};
    return true;
}

bool launch_narrow_range(const struct launch *launch, const struct index *index,
                         struct query *query, struct error *err)
{
    if (query->range != RANGE_STARTUP)
        return true;
    if (!launch->is_found && index_has_trait(index, TRAIT_SYSTEM))
        return error_set(err, ERROR_NO_MATCH, "no_startup",
                         "The trace holds no launch of the app up to its first frame. Start the "
                         "recording before the app, with the categories am, gfx and view, or "
                         "choose a range by its times.");
    if (!launch->is_found)
        return error_set(err, ERROR_NO_MATCH, "no_startup",
                         "The trace holds no launch of the app: no activity starts before the "
                         "first touch or key. Record with 'adb shell am start -S "
                         "--start-profiler', or choose a range by its times.");
    query->from_ns = min_u64(max_u64(query->from_ns, launch->start_ns), launch->end_ns);
    query->to_ns = max_u64(min_u64(query->to_ns, launch->end_ns), query->from_ns);
    return true;
}

bool launch_resolve_range(const struct index *index, struct query *query, struct error *err)
{
    struct launch launch;
    return query->range != RANGE_STARTUP || (launch_find(index, query, &launch, err) &&
                                             launch_narrow_range(&launch, index, query, err));
}
