#include "parser/compare/runs.h"

#include "parser/base/units.h"
#include "parser/merge/merged_set.h"

const char *const side_names[SIDE_COUNT] = {"base", "head"};

// A call path with less than this share of its run's time counts as its caller's self time. The
// numbers by method are still exact.
enum { SMALLEST_PATH_DIVISOR = 100000 };

bool runs_init(struct runs *runs, struct run_choice base, struct run_choice head, struct error *err)
{
    *runs = (struct runs){.choices = {base, head}};
    if (!tree_merge_init(&runs->merge, SIDE_COUNT, err))
        return false;
    for (uint32_t timing = LAUNCH; timing < FIRST_METHOD; timing++) {
        const struct frame frame = {"", timing_names[timing], .category = CATEGORY_OTHER};
        if (tree_merge_add_frame(&runs->merge, &frame, err) != timing)
            return false;
    }
    return true;
}

void runs_deinit(struct runs *runs)
{
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        for (size_t i = 0; i < runs->left_out[side].count; i++)
            free(runs->left_out[side].items[i].failure);
        for (size_t method = 0; method < runs->methods.count; method++)
            free(runs->methods.items[method].values[side].bytes.items);
        free(runs->sides[side].items);
        free(runs->left_out[side].items);
    }
    tree_merge_deinit(&runs->merge);
    free(runs->methods.items);
    *runs = (struct runs){0};
}

static uint64_t measure_of(const struct merged_sums *sums, enum clock_kind clock,
                           enum measure measure)
{
    return measure == MEASURE_CALLS
               ? sums->calls
               : times_on_clock(clock, measure == MEASURE_SELF ? sums->self : sums->total);
}

uint64_t runs_path_sum(const struct runs *runs, uint32_t path, enum side side, enum measure measure)
{
    return measure_of(tree_merge_sums(&runs->merge, path, side), runs_timing(runs).clock, measure);
}

static int compare_values(const void *left, const void *right)
{
    return compare_u64(*(const uint64_t *)left, *(const uint64_t *)right);
}

size_t runs_sorted_values(const struct runs *runs, enum side side, uint32_t method,
                          enum measure measure, uint64_t *values_out)
{
    const size_t count = runs_values(runs, side, method, measure, values_out);
    qsort(values_out, count, sizeof *values_out, compare_values);
    return count;
}

size_t runs_bytes(const struct runs *runs)
{
    size_t bytes = runs->value_bytes + array_bytes(&runs->methods) + tree_merge_bytes(&runs->merge);
    for (enum side side = 0; side < SIDE_COUNT; side++)
        bytes += array_bytes(&runs->sides[side]) + array_bytes(&runs->left_out[side]);
    return bytes;
}

// To the side's newest run.
static bool add_values(struct runs *runs, enum side side, size_t method,
                       const uint64_t measures[MEASURE_COUNT], struct error *err)
{
    struct method_runs *own = &runs->methods.items[method];
    const size_t earlier_bytes = array_bytes(&own->values[side].bytes);
    if (!run_values_add(&own->values[side], (uint32_t)runs->sides[side].count - 1, measures, err))
        return false;
    own->runs[side]++;
    runs->value_bytes += array_bytes(&own->values[side].bytes) - earlier_bytes;
    return true;
}

static bool add_numbers(struct runs *runs, enum side side, const struct run *run,
                        const struct tree *tree, bool keeps_threads, struct error *err)
{
    const struct merge_options options = {side, keeps_threads,
                                          run->total_ns / SMALLEST_PATH_DIVISOR};
    CLEANUP(free_pointer)
    struct frame_tally *tallies = tree_merge_add(&runs->merge, tree, options, err);
    if (!tallies)
        return false;
    while (runs->methods.count < runs->merge.frames.count)
        if (!array_push(&runs->methods, err, (struct method_runs){0}))
            return false;
    uint64_t calls = 0;
    for (size_t method = FIRST_METHOD; method < runs->methods.count; method++) {
        if (!tallies[method].counted_until)
            continue;
        uint64_t measures[MEASURE_COUNT];
        for (enum measure measure = 0; measure < MEASURE_COUNT; measure++)
            measures[measure] = measure_of(&tallies[method].sums, run->timing.clock, measure);
        calls += measures[MEASURE_CALLS];
        if (!add_values(runs, side, method, measures, err))
            return false;
    }
    for (uint32_t method = WHOLE; method < FIRST_METHOD; method++) {
        const uint64_t measures[MEASURE_COUNT] = {
            [MEASURE_CALLS] = method == WHOLE ? calls : 0,
            [MEASURE_TOTAL] = method == WHOLE    ? run->total_ns
                              : method == LAUNCH ? run->launch.length_ns
                                                 : run->timings[method].time_ns};
        if (!add_values(runs, side, method, measures, err))
            return false;
    }
    return !runs->max_bytes || runs_bytes(runs) <= runs->max_bytes ||
           error_set(err, ERROR_TOO_LARGE, SET_TOO_LARGE,
                     "These runs need more than the limit of %s of memory. Choose fewer runs or "
                     "threads, or a shorter range.",
                     format_size(runs->max_bytes).text);
}

static bool side_has_recording(const struct runs *runs, enum side side, uint64_t fingerprint)
{
    for (size_t i = 0; i < runs->sides[side].count; i++)
        if (runs->sides[side].items[i].fingerprint == fingerprint)
            return true;
    return false;
}

bool error_too_many_runs(struct error *err)
{
    return error_set(err, ERROR_USAGE, "too_many_runs", "A side can have at most %s runs.",
                     format_count(MAX_RUNS_PER_SIDE).text);
}

bool runs_add_tree(struct runs *runs, enum side side, struct run run, const struct tree *tree,
                   bool keeps_threads, struct error *err)
{
    if (runs->sides[side].count == MAX_RUNS_PER_SIDE)
        return error_too_many_runs(err);
    if (runs->keeps_one_setup && runs->kept_setup == SETUP_COUNT)
        runs->kept_setup = setup_number(run_setup(&run));
    run.has_other_setup =
        runs->keeps_one_setup && setup_number(run_setup(&run)) != runs->kept_setup;
    if (run.has_other_setup)
        return array_push(&runs->left_out[side], err, run);
    if (side_has_recording(runs, side, run.fingerprint))
        run.duplicate = DUPLICATE_ON_SIDE;
    else if (side == SIDE_BASE && side_has_recording(runs, SIDE_HEAD, run.fingerprint))
        run.duplicate = DUPLICATE_OF_HEAD;
    bool is_all_that_is_left = runs->left_out[side].count + 1 == runs->choices[side].count;
    if (run.duplicate && (runs->sides[side].count || !is_all_that_is_left))
        return array_push(&runs->left_out[side], err, run);

    if (array_push(&runs->sides[side], err, run) &&
        add_numbers(runs, side, &run, tree, keeps_threads, err))
        return true;
    if (err->kind == ERROR_TOO_LARGE)
        err->code = SET_TOO_LARGE;
    return false;
}

bool runs_leave_out(struct runs *runs, enum side side, struct run_name name, struct error *err)
{
    const struct error failure = *err;
    struct run run = run_named(name);
    if (!error_is_fault_of_trace(&failure) || !array_reserve(&runs->left_out[side], 1, err) ||
        !(run.failure = allocate(1, sizeof failure, err)))
        return false;
    *run.failure = failure;
    runs->left_out[side].items[runs->left_out[side].count++] = run;
    return true;
}

size_t runs_count_unusable(const struct runs *runs, enum side side)
{
    size_t count = 0;
    for (size_t i = 0; i < runs->left_out[side].count; i++)
        count += !runs->left_out[side].items[i].duplicate;
    return count;
}

size_t runs_count_launches(const struct runs *runs, enum side side, enum launch_state state)
{
    size_t count = 0;
    for (size_t i = 0; i < runs->sides[side].count; i++)
        count += runs->sides[side].items[i].launch.state == state;
    return count;
}

size_t runs_count_timings(const struct runs *runs, uint32_t timing)
{
    size_t count = 0;
    for (size_t i = 0; i < runs_count(runs); i++) {
        const struct run *run = runs_at(runs, i);
        count +=
            timing == LAUNCH ? run->launch.state == LAUNCH_COMPLETE : run->timings[timing].is_known;
    }
    return count;
}

bool runs_have_timing(const struct runs *runs, uint32_t timing)
{
    size_t count = runs_count_timings(runs, timing);
    for (enum side side = 0; timing == LAUNCH && side < SIDE_COUNT; side++)
        count += min_u64(runs_count_launches(runs, side, LAUNCH_UNFINISHED),
                         allowed_exceptions(runs->sides[side].count));
    return count == runs_count(runs);
}

bool runs_are_shrunk(const struct runs *runs, enum side side)
{
    for (size_t i = 0; i < runs->sides[side].count; i++)
        if (runs->sides[side].items[i].has_shrunk_names)
            return true;
    return false;
}
