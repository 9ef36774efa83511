#include "parser/findings/startup.h"

#include "parser/findings/extent.h"

// Whether a watched call was going on both just before the time and at it.
static bool spans(const struct scope *scope, const struct watch *watch, uint64_t time_ns,
                  bool *spans_out, struct error *err)
{
    struct query query = {.from_ns = excess_u64(time_ns, 1), .to_ns = time_ns + 1};
    struct selection selection = scope->selection;
    selection.query = &query;
    struct watch around = *watch;
    around.selection = &selection;
    struct watched_call call;
    if (!find_first_call(&around, 0, &call, err))
        return false;
    *spans_out = call.start_ns < time_ns && call.end_ns > time_ns;
    return true;
}

// `flags` are those of the phase's nodes.
static bool settle_status(const struct scope *scope, const struct watch *watch, uint32_t flags,
                          struct phase *phase, struct error *err)
{
    bool cuts_start = false;
    bool cuts_end = false;
    if (!spans(scope, watch, phase->place.from_ns, &cuts_start, err) ||
        !spans(scope, watch, phase->place.to_ns, &cuts_end, err))
        return false;
    bool is_cut = cuts_start || cuts_end || flags & (FLAG_BEGAN_BEFORE | FLAG_STILL_RUNNING);
    phase->status = is_cut ? PHASE_PARTIAL : PHASE_RECORDED;
    return true;
}

// The sum of all the outermost calls of the rule's methods.
static bool find_phase(const struct scope *scope, const struct rule *rule, struct phase *phase,
                       struct error *err)
{
    const struct tree_node *nodes = scope->tree.nodes;
    CLEANUP(free_pointer) bool *is_match = frames_matching(scope, rule->methods, err);
    if (!is_match)
        return false;
    uint32_t heaviest = 0;
    uint32_t flags = 0;
    for (uint32_t i = 1; (i = next_match(scope, is_match, i)) < scope->tree.count;
         i = nodes[i].end) {
        add_times(&phase->time, nodes[i].total);
        phase->calls += nodes[i].calls;
        flags |= nodes[i].flags;
        if (!heaviest || nodes[i].total.wall_ns > nodes[heaviest].total.wall_ns)
            heaviest = i;
    }
    if (!phase->time.wall_ns)
        return true;
    CLEANUP(watch_deinit) struct watch watch = {0};
    return place_of(scope, heaviest, &phase->place, err) &&
           watch_methods(&watch, scope, rule->methods, err) &&
           find_extent(&watch, EXACT, &phase->place.from_ns, &phase->place.to_ns, err) &&
           settle_status(scope, &watch, flags, phase, err);
}

static bool find_first_of(const struct scope *scope, const char *const *methods, uint64_t after_ns,
                          struct watched_call *call_out, struct error *err)
{
    CLEANUP(watch_deinit) struct watch watch = {0};
    return watch_methods(&watch, scope, methods, err) &&
           find_first_call(&watch, after_ns, call_out, err);
}

static bool records_traversals(const struct frames *frames)
{
    for (uint32_t i = 0; i < frames->count; i++)
        if (matches_any(frames->items[i].name, traversal_methods))
            return true;
    return false;
}

// The first frame that draws after a recorded launch; without a launch, the first frame of a
// recording is just any frame. If the recording shows no drawing at all, every frame counts.
static bool find_first_frame(const struct scope *scope, struct phase *phases, struct error *err)
{
    const struct phase *launch = &phases[PHASE_LAUNCH_ACTIVITY];
    const struct rule *rule = &phase_rules[PHASE_FIRST_FRAME];
    if (launch->status == PHASE_MISSING)
        return true;
    struct watched_call traversal;
    if (!find_first_of(scope, traversal_methods, launch->place.from_ns, &traversal, err))
        return false;
    if (!traversal.end_ns && records_traversals(&scope->selection.frames))
        return true;
    struct watched_call frame;
    if (!find_first_of(scope, rule->methods, max_u64(traversal.start_ns, launch->place.from_ns),
                       &frame, err))
        return false;
    if (!frame.end_ns)
        return true;

    CLEANUP(scope_deinit) struct scope inner = {0};
    return scope_init(&inner, &scope->selection, frame.start_ns, frame.end_ns, err) &&
           find_phase(&inner, rule, &phases[PHASE_FIRST_FRAME], err);
}

bool find_phases(const struct scope *scope, struct phase *phases, struct error *err)
{
    for (size_t i = 0; i < PHASE_FIRST_FRAME; i++)
        if (!find_phase(scope, &phase_rules[i], &phases[i], err))
            return false;
    return find_first_frame(scope, phases, err);
}
