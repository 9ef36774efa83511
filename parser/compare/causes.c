// Follows the call paths to tell which regressions are their own, and which follow from others.
#include "parser/compare/judge.h"

static bool is_on_both_sides(const struct runs *runs, uint32_t method)
{
    const uint32_t *counts = runs->methods.items[method].runs;
    return counts[SIDE_BASE] && counts[SIDE_HEAD];
}

// How one method stands to the methods around it that only one side has.
struct balance {
    int64_t gain_ns;   // The change in its self time and in that of such methods below it.
    uint32_t host;     // For such a method, the nearest caller that both sides have,
    int64_t hosted_ns; // on its heaviest path.
};

static void excuse(struct change *change, int64_t gain_ns)
{
    if (change->outcome == OUTCOME_REGRESSED && gain_ns < change_of(change) / 2)
        change->outcome = OUTCOME_MOVED;
}

// Renaming, extracting or inlining a method moves time between it and its caller, and leaves the
// caller's gain at nothing. What a new method calls is judged by itself.
bool excuse_moved_time(struct comparison *comparison, struct error *err)
{
    const struct runs *runs = comparison->runs;
    CLEANUP(free_pointer) uint32_t *hosts = allocate(runs->paths.count, sizeof *hosts, err);
    CLEANUP(free_pointer)
    struct balance *balances = allocate(runs->methods.count, sizeof *balances, err);
    if (!hosts || !balances)
        return false;
    for (uint32_t method = 0; method < runs->methods.count; method++)
        balances[method].gain_ns = change_of(&comparison->methods[method].of[MEASURE_SELF]);
    for (uint32_t i = 1; i < runs->paths.count; i++) {
        const struct compared_path *path = &runs->paths.items[i];
        hosts[i] = is_on_both_sides(runs, path->method) ? path->method : hosts[path->parent];
        if (hosts[i] == path->method)
            continue;
        balances[hosts[i]].gain_ns += path_change(runs, i, MEASURE_SELF);
        struct balance *own = &balances[path->method];
        if (path_change(runs, i, MEASURE_TOTAL) > own->hosted_ns)
            *own = (struct balance){own->gain_ns, hosts[i], path_change(runs, i, MEASURE_TOTAL)};
    }
    for (uint32_t method = 0; method < runs->methods.count; method++) {
        struct change *changes = comparison->methods[method].of;
        bool is_new = !is_on_both_sides(runs, method);
        int64_t gain_ns = balances[is_new ? balances[method].host : method].gain_ns;
        excuse(&changes[MEASURE_SELF], gain_ns);
        if (is_new)
            excuse(&changes[MEASURE_TOTAL], gain_ns);
    }
    return true;
}

// What is known of each method on the way to the causes.
struct suspect {
    int64_t explained[MEASURE_COUNT]; // Its extra calls and total time that others account for.
    uint32_t paths[MEASURE_COUNT];    // Where each grew most.
};

static bool has_regressed(const struct comparison *comparison, uint32_t method,
                          enum measure measure)
{
    return has_outcome(&comparison->methods[method], measure, OUTCOME_REGRESSED);
}

// A method is called more because its caller is, so the cause is the outermost.
static bool explain_calls(const struct comparison *comparison, struct suspect *suspects,
                          struct error *err)
{
    const struct runs *runs = comparison->runs;
    CLEANUP(free_pointer) bool *is_driven = allocate(runs->paths.count, sizeof *is_driven, err);
    for (uint32_t i = 1; is_driven && i < runs->paths.count; i++) {
        const struct compared_path *path = &runs->paths.items[i];
        if (is_driven[path->parent] && path->is_outermost)
            suspects[path->method].explained[MEASURE_CALLS] += path_change(runs, i, MEASURE_CALLS);
        is_driven[i] =
            is_driven[path->parent] || (has_regressed(comparison, path->method, MEASURE_CALLS) &&
                                        path_change(runs, i, MEASURE_CALLS) > 0);
    }
    return is_driven != NULL;
}

// A method takes longer because its callee does, so the cause is the deepest.
static bool explain_times(const struct comparison *comparison, struct suspect *suspects,
                          struct error *err)
{
    const struct runs *runs = comparison->runs;
    CLEANUP(free_pointer) int64_t *below_ns = allocate(runs->paths.count, sizeof *below_ns, err);
    for (uint32_t i = (uint32_t)runs->paths.count; below_ns && i-- > 1;) {
        const struct compared_path *path = &runs->paths.items[i];
        int64_t passed_ns = below_ns[i];
        if (path->is_outermost)
            suspects[path->method].explained[MEASURE_TOTAL] += below_ns[i];
        if (path->is_outermost && has_regressed(comparison, path->method, MEASURE_TOTAL))
            passed_ns = path_change(runs, i, MEASURE_TOTAL);
        else if (has_regressed(comparison, path->method, MEASURE_SELF))
            passed_ns += path_change(runs, i, MEASURE_SELF);
        below_ns[path->parent] += passed_ns > 0 ? passed_ns : 0;
    }
    return below_ns != NULL;
}

static void find_paths(const struct runs *runs, struct suspect *suspects)
{
    for (uint32_t i = 1; i < runs->paths.count; i++) {
        uint32_t *paths = suspects[runs->paths.items[i].method].paths;
        for (enum measure measure = 0; measure < MEASURE_COUNT; measure++)
            if (!paths[measure] ||
                path_change(runs, i, measure) > path_change(runs, paths[measure], measure))
                paths[measure] = i;
    }
}

static uint32_t app_caller_of(const struct runs *runs, uint32_t path)
{
    const uint32_t method = runs->paths.items[path].method;
    while (path != WHOLE) {
        path = runs->paths.items[path].parent;
        uint32_t caller = runs->paths.items[path].method;
        if (caller != method && runs->methods.items[caller].category == CATEGORY_APP)
            return caller;
    }
    return NONE;
}

// How much time the regression is about; -1 if it is none, or follows from others. For a time that
// is the low end of its interval, since a large method's noise can be more than the whole change.
static int64_t weigh(const struct comparison *comparison, const struct suspect *suspect,
                     uint32_t method, enum measure measure)
{
    const struct change *changes = comparison->methods[method].of;
    if (!has_regressed(comparison, method, measure) ||
        (measure == MEASURE_TOTAL && has_regressed(comparison, method, MEASURE_SELF) &&
         change_of(&changes[MEASURE_SELF]) + suspect->explained[measure] >=
             changes[measure].low_ns / 2))
        return -1;
    int64_t size =
        measure == MEASURE_CALLS ? change_of(&changes[measure]) : changes[measure].low_ns;
    if (suspect->explained[measure] > 0 && suspect->explained[measure] >= size / 2)
        return -1;
    int64_t weight = measure == MEASURE_CALLS ? change_of(&changes[MEASURE_TOTAL]) : size;
    return weight > 0 ? weight : 0;
}

// Appends the heaviest causes among the measures from `first` to `last`, up to half of the room.
static void add_causes(struct comparison *comparison, const struct suspect *suspects,
                       enum measure first, enum measure last)
{
    enum { ROOM = MAX_CAUSES / 2 };
    struct cause *causes = comparison->causes + comparison->cause_count;
    int64_t weights[ROOM];
    size_t count = 0;
    for (uint32_t method = 1; method < comparison->runs->methods.count; method++) {
        for (enum measure measure = first; measure <= last; measure++) {
            int64_t weight = weigh(comparison, &suspects[method], method, measure);
            if (weight < 0 || (count == ROOM && weight <= weights[ROOM - 1]))
                continue;
            count += count < ROOM;
            size_t place = count - 1;
            for (; place && weights[place - 1] < weight; place--) {
                weights[place] = weights[place - 1];
                causes[place] = causes[place - 1];
            }
            weights[place] = weight;
            causes[place] = (struct cause){.method = method, .measure = measure};
        }
    }
    comparison->cause_count += count;
}

bool find_causes(struct comparison *comparison, struct error *err)
{
    const struct runs *runs = comparison->runs;
    CLEANUP(free_pointer)
    struct suspect *suspects = allocate(runs->methods.count, sizeof *suspects, err);
    if (!suspects || !explain_calls(comparison, suspects, err) ||
        !explain_times(comparison, suspects, err))
        return false;
    find_paths(runs, suspects);
    add_causes(comparison, suspects, MEASURE_CALLS, MEASURE_CALLS);
    add_causes(comparison, suspects, MEASURE_SELF, MEASURE_TOTAL);
    for (size_t i = 0; i < comparison->cause_count; i++) {
        struct cause *cause = &comparison->causes[i];
        cause->app_caller = app_caller_of(runs, suspects[cause->method].paths[cause->measure]);
    }
    return true;
}
