#include "parser/findings/phases.h"

#include "parser/model/categories.h"

#include <stdio.h>

// The part of the call that lies in the selected range, which may be empty.
static bool scope_init_call(struct scope *scope, const struct selection *selection,
                            struct call_span call, struct error *err)
{
    uint64_t from_ns = max_u64(call.start_ns, selection->query->from_ns);
    uint64_t to_ns = min_u64(call.end_ns, selection->query->to_ns);
    return from_ns >= to_ns || scope_init(scope, selection, from_ns, to_ns, err);
}

static bool is_cut(const struct scope *scope, struct call_span call)
{
    return scope->query.from_ns > call.start_ns || scope->query.to_ns < call.end_ns;
}

// An activity's lifecycle methods may be inherited, so its constructor is the better witness.
static bool is_activity_constructor(const struct scope *scope, uint32_t node)
{
    const struct tree_node *nodes = scope->tree.nodes;
    uint32_t caller = nodes[node].parent;
    if (!caller || !nodes[caller].parent)
        return false;
    const char *creator = scope_frame(scope, nodes[caller].parent)->name;
    return strcmp(scope_frame(scope, caller)->name, "java.lang.Class.newInstance") == 0 &&
           name_matches_any(creator,
                            (const char *[]){".newActivity", ".instantiateActivity", NULL});
}

static void name_activity(const struct scope *scope, struct startup_activity *activity)
{
    const struct tree_node *nodes = scope->tree.nodes;
    for (uint32_t i = 1; i < scope->tree.count; i++) {
        const struct frame *frame = scope_frame(scope, i);
        const char *method = strrchr(frame->name, '.');
        if (!nodes[i].parent || !method || is_framework(frame->category))
            continue;
        bool is_callback =
            text_starts_with(method, ".on") &&
            name_matches_any(scope_frame(scope, nodes[i].parent)->name, activity_callers);
        if ((is_callback && !*activity->name) ||
            (strcmp(method, ".<init>") == 0 && is_activity_constructor(scope, i)))
            (void)snprintf(activity->name, sizeof activity->name, "%.*s",
                           (int)(method - frame->name), frame->name);
    }
    text_make_printable(activity->name);
}

// Android 9 and later name the class in a section, such as "performCreate:a.MainActivity".
static void name_activity_by_section(const struct scope *scope, struct startup_activity *activity)
{
    static const char *const callbacks[] = {"performCreate:*", "performResume:*", NULL};
    for (uint32_t i = 1; i < scope->tree.count && !*activity->name; i++) {
        const char *name = scope_frame(scope, i)->name;
        if (scope->tree.nodes[i].total.wall_ns && name_matches_any(name, callbacks))
            (void)snprintf(activity->name, sizeof activity->name, "%s", strchr(name, ':') + 1);
    }
    text_make_printable(activity->name);
}

// Also names the activity, unless that is NULL.
static bool describe_phase(const struct selection *selection, enum phase_kind kind,
                           struct call_span call, struct phase *phase,
                           struct startup_activity *activity, struct error *err)
{
    CLEANUP(scope_deinit) struct scope scope = {0};
    if (!scope_init_call(&scope, selection, call, err))
        return false;
    const struct tree_node *nodes = scope.tree.nodes;
    uint32_t node = 1;
    while (node < scope.tree.count &&
           !(nodes[node].total.wall_ns &&
             name_matches_any(frame_plain_name(scope_frame(&scope, node)),
                              rule_patterns(&phase_rules[kind], selection->index))))
        node++;
    if (node >= scope.tree.count)
        return true;
    bool is_open = nodes[node].flags & (FLAG_BEGAN_BEFORE | FLAG_STILL_RUNNING);
    phase->status = is_open || is_cut(&scope, call) ? PHASE_PARTIAL : PHASE_RECORDED;
    phase->time = nodes[node].total;
    phase->states = index_state_times(selection->index, selection_thread(selection, 0)->id,
                                      scope.query.from_ns, scope.query.to_ns);
    if (activity && selection->index->source == SOURCE_SECTIONS)
        name_activity_by_section(&scope, activity);
    else if (activity)
        name_activity(&scope, activity);
    return scope_place(&scope, node, &phase->place, err);
}

static bool describe_whole(const struct selection *selection, const struct launch *launch,
                           struct startup *startup, struct error *err)
{
    struct call_span call = {.start_ns = launch->start_ns, .end_ns = launch->end_ns};
    CLEANUP(scope_deinit) struct scope scope = {0};
    if (!scope_init_call(&scope, selection, call, err))
        return false;
    if (!scope.tree.count)
        return true;
    struct phase *whole = &startup->whole;
    whole->status = launch->is_complete && !is_cut(&scope, call) ? PHASE_RECORDED : PHASE_PARTIAL;
    whole->place = (struct place){.from_ns = scope.query.from_ns, .to_ns = scope.query.to_ns};
    whole->time =
        (struct times){whole->place.to_ns - whole->place.from_ns, scope.tree.total.cpu_ns};
    whole->states = index_state_times(selection->index, selection_thread(selection, 0)->id,
                                      scope.query.from_ns, scope.query.to_ns);
    whole->time.cpu_ns = max_u64(whole->time.cpu_ns, whole->states.ns[STATE_RUNNING]);
    startup->system = launch->system;
    return selection->index->source != SOURCE_SECTIONS ||
           heaviest_init(&startup->costs, &scope, NULL, err);
}

// For a phase that is a thread's time between two instants, and no call on the main thread.
static struct phase describe_interval(const struct selection *selection, uint32_t thread_id,
                                      uint64_t start_ns, uint64_t end_ns)
{
    struct place place = {max_u64(start_ns, selection->query->from_ns),
                          min_u64(end_ns, selection->query->to_ns), .thread_id = thread_id};
    if (place.from_ns >= place.to_ns)
        return (struct phase){.status = PHASE_MISSING};
    struct state_times states =
        index_state_times(selection->index, thread_id, place.from_ns, place.to_ns);
    bool is_whole = place.from_ns == start_ns && place.to_ns == end_ns;
    return (struct phase){is_whole ? PHASE_RECORDED : PHASE_PARTIAL,
                          {place.to_ns - place.from_ns, states.ns[STATE_RUNNING]},
                          states,
                          place};
}

static void describe_system_phases(const struct selection *selection, const struct launch *launch,
                                   struct startup *startup)
{
    const struct call_span firsts[] = {launch->bind_application, launch->activities[0].launch,
                                       launch->activities[0].resume};
    size_t first = 0;
    while (first < COUNT_OF(firsts) && !firsts[first].end_ns)
        first++;
    if (launch->system && first < COUNT_OF(firsts))
        startup->phases[PHASE_BEFORE_APP] = describe_interval(
            selection, launch->system->main_thread, launch->start_ns, firsts[first].start_ns);
    const struct system_frame *frame = launch->shown;
    if (frame)
        startup->phases[PHASE_FIRST_DRAW] = describe_interval(
            selection, frame->render_thread, frame->draw_start_ns, frame->draw_end_ns);
}

static bool describe_activities(const struct selection *selection, const struct launch *launch,
                                struct startup *startup, struct error *err)
{
    for (size_t i = 0; i < launch->activity_count; i++) {
        struct startup_activity activity = {0};
        if (!describe_phase(selection, PHASE_LAUNCH_ACTIVITY, launch->activities[i].launch,
                            &activity.launch, &activity, err) ||
            !describe_phase(selection, PHASE_RESUME_ACTIVITY, launch->activities[i].resume,
                            &activity.resume, &activity, err))
            return false;
        startup->phases[PHASE_LAUNCH_ACTIVITY] = activity.launch;
        startup->phases[PHASE_RESUME_ACTIVITY] = activity.resume;
        if (activity.launch.status != PHASE_MISSING || activity.resume.status != PHASE_MISSING)
            startup->activities[startup->activity_count++] = activity;
    }
    return true;
}

bool startup_init(struct startup *startup, const struct selection *selection, struct error *err)
{
    *startup = (struct startup){0};
    if (selection->threads.items[0] != index_default_thread(selection->index))
        return true;
    struct launch launch;
    if (!launch_find(selection->index, selection->query, &launch, err))
        return false;
    const struct call_span calls[PHASE_COUNT] = {
        [PHASE_BIND_APPLICATION] = launch.bind_application,
        [PHASE_CONTENT_PROVIDERS] = launch.content_providers,
        [PHASE_APPLICATION_CREATE] = launch.application_create,
        [PHASE_FIRST_FRAME] = launch.first_frame,
    };
    for (enum phase_kind kind = 0; kind < PHASE_COUNT; kind++)
        if (!describe_phase(selection, kind, calls[kind], &startup->phases[kind], NULL, err))
            return false;
    describe_system_phases(selection, &launch, startup);
    return describe_activities(selection, &launch, startup, err) &&
           describe_whole(selection, &launch, startup, err);
}
