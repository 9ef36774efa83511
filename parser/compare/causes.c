#include "parser/compare/causes.h"

// What is known of each method on the way to the causes.
struct suspect {
    int64_t explained[MEASURE_COUNT]; // How much of its change other methods account for.
    uint32_t paths[MEASURE_COUNT];    // Where each measure changed most.
};

// All amounts here are positive in the direction of `outcome`, so that the search for improvements
// is the same as that for regressions.
struct search {
    const struct changes *changes;
    enum outcome outcome;
    struct suspect *suspects; // By method.
};

static bool has_changed(const struct search *search, uint32_t method, enum measure measure)
{
    return search->changes->methods[method].of[measure].outcome == search->outcome;
}

static int64_t path_amount(const struct search *search, uint32_t path, enum measure measure)
{
    return outcome_sign(search->outcome) * runs_path_change(search->changes->runs, path, measure);
}

static int64_t method_amount(const struct search *search, uint32_t method, enum measure measure)
{
    return outcome_sign(search->outcome) *
           change_difference(&search->changes->methods[method].of[measure]);
}

// A method is called more because its caller is, so the cause is the outermost.
static bool explain_calls(const struct search *search, struct error *err)
{
    const struct runs *runs = search->changes->runs;
    CLEANUP(free_pointer)
    bool *is_driven = allocate(runs->merge.paths.count, sizeof *is_driven, err);
    for (uint32_t i = 1; is_driven && i < runs->merge.paths.count; i++) {
        const struct merged_path *path = &runs->merge.paths.items[i];
        const int64_t amount = path_amount(search, i, MEASURE_CALLS);
        if (is_driven[path->parent] && path->is_outermost)
            search->suspects[path->frame].explained[MEASURE_CALLS] += amount;
        is_driven[i] = is_driven[path->parent] ||
                       (has_changed(search, path->frame, MEASURE_CALLS) && amount > 0);
    }
    return is_driven != NULL;
}

// A method takes longer because its callee does, so the cause is the deepest.
static bool explain_times(const struct search *search, struct error *err)
{
    const struct runs *runs = search->changes->runs;
    CLEANUP(free_pointer)
    int64_t *below_ns = allocate(runs->merge.paths.count, sizeof *below_ns, err);
    for (uint32_t i = (uint32_t)runs->merge.paths.count; below_ns && i-- > 1;) {
        const struct merged_path *path = &runs->merge.paths.items[i];
        int64_t passed_ns = below_ns[i];
        if (path->is_outermost)
            search->suspects[path->frame].explained[MEASURE_TOTAL] += below_ns[i];
        if (path->is_outermost && has_changed(search, path->frame, MEASURE_TOTAL))
            passed_ns = path_amount(search, i, MEASURE_TOTAL);
        else if (has_changed(search, path->frame, MEASURE_SELF))
            passed_ns += path_amount(search, i, MEASURE_SELF);
        below_ns[path->parent] += passed_ns > 0 ? passed_ns : 0;
    }
    return below_ns != NULL;
}

static void find_paths(const struct search *search)
{
    const struct runs *runs = search->changes->runs;
    for (uint32_t i = 1; i < runs->merge.paths.count; i++) {
        uint32_t *paths = search->suspects[runs->merge.paths.items[i].frame].paths;
        for (enum measure measure = 0; measure < MEASURE_COUNT; measure++)
            if (!paths[measure] ||
                path_amount(search, i, measure) > path_amount(search, paths[measure], measure))
                paths[measure] = i;
    }
}

static uint32_t app_caller_of(const struct runs *runs, uint32_t path)
{
    const uint32_t method = runs->merge.paths.items[path].frame;
    while (path != WHOLE) {
        path = runs->merge.paths.items[path].parent;
        uint32_t caller = runs->merge.paths.items[path].frame;
        if (caller != method && runs->merge.frames.items[caller].category == CATEGORY_APP)
            return caller;
    }
    return NO_INDEX;
}

// How much time the change is about; -1 if there is none, or if it follows from others. A time
// counts with the end of its interval that is nearer to zero, since a large method's noise can be
// more than the whole change.
static int64_t weigh(const struct search *search, uint32_t method, enum measure measure)
{
    if (!has_changed(search, method, measure))
        return -1;
    const struct change *change = &search->changes->methods[method].of[measure];
    const int64_t explained = search->suspects[method].explained[measure];
    const int64_t size = measure == MEASURE_CALLS ? method_amount(search, method, measure)
                         : search->outcome == OUTCOME_REGRESSED ? change->low_ns
                                                                : -change->high_ns;
    if (measure == MEASURE_TOTAL && has_changed(search, method, MEASURE_SELF) &&
        method_amount(search, method, MEASURE_SELF) + explained >= size / 2)
        return -1;
    if (explained > 0 && explained >= size / 2)
        return -1;
    int64_t weight = measure == MEASURE_CALLS ? method_amount(search, method, MEASURE_TOTAL) : size;
    return weight > 0 ? weight : 0;
}

// The heaviest causes of one kind so far, the heaviest first.
struct heaviest {
    struct cause items[MAX_CAUSES_OF_A_KIND];
    int64_t weights[MAX_CAUSES_OF_A_KIND];
    size_t count;
};

static void keep_if_heavy(struct heaviest *heaviest, struct cause cause, int64_t weight)
{
    if (heaviest->count < MAX_CAUSES_OF_A_KIND)
        heaviest->count++;
    else if (weight <= heaviest->weights[MAX_CAUSES_OF_A_KIND - 1])
        return;
    size_t place = heaviest->count - 1;
    for (; place && heaviest->weights[place - 1] < weight; place--) {
        heaviest->weights[place] = heaviest->weights[place - 1];
        heaviest->items[place] = heaviest->items[place - 1];
    }
    heaviest->weights[place] = weight;
    heaviest->items[place] = cause;
}

static void append_heaviest(struct causes *causes, const struct heaviest *heaviest)
{
    for (size_t i = 0; i < heaviest->count; i++)
        causes->items[causes->count++] = heaviest->items[i];
}

bool causes_find(struct changes *changes, enum outcome outcome, struct causes *causes_out,
                 struct error *err)
{
    const struct runs *runs = changes->runs;
    CLEANUP(free_pointer)
    struct suspect *suspects = allocate(runs->methods.count, sizeof *suspects, err);
    const struct search search = {changes, outcome, suspects};
    if (!suspects || !explain_calls(&search, err) || !explain_times(&search, err))
        return false;
    find_paths(&search);
    struct heaviest calls = {0};
    struct heaviest times = {0};
    for (uint32_t method = FIRST_METHOD; method < runs->methods.count; method++) {
        bool is_cause = false;
        for (enum measure measure = 0; measure < MEASURE_COUNT; measure++) {
            int64_t weight = weigh(&search, method, measure);
            is_cause |= weight >= 0;
            if (weight >= 0)
                keep_if_heavy(measure == MEASURE_CALLS ? &calls : &times,
                              (struct cause){method, measure, NO_INDEX}, weight);
        }
        if (method_changes_outcome(&changes->methods[method]) == outcome)
            changes->methods[method].is_implied = !is_cause;
    }
    *causes_out = (struct causes){0};
    append_heaviest(causes_out, &calls);
    append_heaviest(causes_out, &times);
    for (struct cause *cause = causes_out->items; cause < causes_out->items + causes_out->count;
         cause++)
        cause->app_caller = app_caller_of(runs, suspects[cause->method].paths[cause->measure]);
    return true;
}

static bool whole_seems_slower(const struct changes *changes)
{
    const struct change *whole = &changes->methods[WHOLE].of[MEASURE_TOTAL];
    return 100 * (double)change_difference(whole) >
           changes->gate.time.percent * (double)whole->medians[SIDE_BASE];
}

static struct heaviest find_largest(const struct changes *changes, enum measure measure)
{
    const bool wants_rises = whole_seems_slower(changes);
    struct heaviest heaviest = {0};
    for (uint32_t method = FIRST_METHOD; method < changes->runs->methods.count; method++) {
        const struct change *change = &changes->methods[method].of[measure];
        if (wants_rises && change_difference(change) < 0)
            continue;
        if (change->outcome < OUTCOME_IMPROVED && change_size(change) &&
            change_size(change) >= changes->gate.time.absolute)
            keep_if_heavy(&heaviest, (struct cause){method, measure, NO_INDEX},
                          (int64_t)change_size(change));
    }
    return heaviest;
}

struct causes causes_find_largest(const struct changes *changes)
{
    const struct heaviest selves = find_largest(changes, MEASURE_SELF);
    const struct heaviest totals = find_largest(changes, MEASURE_TOTAL);
    struct causes largest = {0};
    int64_t named_ns = 0;
    for (size_t i = 0; i < selves.count; i++)
        named_ns += selves.weights[i];
    if (totals.weights[0] / 2 > named_ns)
        largest.items[largest.count++] = totals.items[0];
    append_heaviest(&largest, &selves);
    return largest;
}
