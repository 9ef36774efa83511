#include "parser/compare/comparison.h"

#include "parser/compare/judge.h"
#include "parser/compare/permutation.h"
#include "parser/compare/renames.h"

// Among a few runs, one that is unusable may be the regression itself, as after a crash. A large
// set from the field often has many of another kind.
static bool lacks_runs(const struct runs *runs, enum side side)
{
    const size_t unusable = runs_count_unusable(runs, side);
    const size_t count = runs->sides[side].count;
    return allowed_exceptions(count + unusable) ? unusable >= count : unusable > 0;
}

static bool check_runs(struct comparison *comparison, struct error *err)
{
    const struct runs *runs = comparison->runs;
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        for (size_t i = 0; i < runs->sides[side].count; i++) {
            const struct run *run = &runs->sides[side].items[i];
            if (!run_check_setup(run, side_names[side], runs_at(runs, 0), err))
                return false;
            comparison->incomplete_counts[side] += run_is_incomplete(run);
        }
        comparison->lacks_runs |= lacks_runs(runs, side);
    }
    const size_t base_count = runs->sides[SIDE_BASE].count;
    const size_t head_count = runs->sides[SIDE_HEAD].count;
    const double alpha = comparison->changes.gate.alpha;
    comparison->has_no_own_base = runs_at(runs, 0)->duplicate == DUPLICATE_OF_HEAD;
    comparison->has_unfinished_launches =
        runs_count_launches(runs, SIDE_BASE, LAUNCH_COMPLETE) == base_count &&
        2 * runs_count_launches(runs, SIDE_HEAD, LAUNCH_UNFINISHED) > head_count;
    if (comparison->has_no_own_base || !permutation_can_reach(alpha, base_count, head_count))
        comparison->runs_needed = permutation_runs_needed(alpha);
    return true;
}

static bool judge_methods(struct comparison *comparison, struct error *err)
{
    struct changes *changes = &comparison->changes;
    if (!judge_medians(changes, err))
        return false;
    if (runs_have_empty_side(changes->runs))
        return true;
    if (!comparison->runs_needed && !(judge_times(changes, err) && judge_moved_time(changes, err)))
        return false;
    if (runs_count_calls(changes->runs) && !judge_new_code(changes, err))
        return false;
    comparison->needs_mappings = judge_shrunk_names(changes);
    return true;
}

// Among very many runs, the complete ones are always enough for a test. There, incomplete runs pull
// the base's medians down unless the head has as large a share of them.
static bool is_base_cut_shorter(const struct comparison *comparison)
{
    const size_t base_count = comparison->runs->sides[SIDE_BASE].count;
    const size_t like_head = comparison->incomplete_counts[SIDE_HEAD] * base_count /
                             comparison->runs->sides[SIDE_HEAD].count;
    return allowed_exceptions(base_count) &&
           comparison->incomplete_counts[SIDE_BASE] > like_head + allowed_exceptions(base_count);
}

// An incomplete run looks too fast. In the base it can fake a regression, so the base's other runs
// must be enough to show one. On either side it can hide one, if only by adding noise.
static enum verdict reach_verdict(const struct comparison *comparison)
{
    const struct runs *runs = comparison->runs;
    const struct changes *changes = &comparison->changes;
    const size_t *incomplete_counts = comparison->incomplete_counts;
    const size_t base_count = runs->sides[SIDE_BASE].count - incomplete_counts[SIDE_BASE];
    if ((base_count && changes_include(changes, MEASURE_CALLS, OUTCOME_REGRESSED)) ||
        (changes_are_slower(changes) &&
         permutation_can_reach(changes->gate.alpha, base_count, runs->sides[SIDE_HEAD].count)))
        return is_base_cut_shorter(comparison) ? VERDICT_INCONCLUSIVE : VERDICT_REGRESSED;
    const bool is_in_doubt = comparison->runs_needed || comparison->lacks_runs ||
                             comparison_has_incomplete_side(comparison, SIDE_BASE) ||
                             comparison_has_incomplete_side(comparison, SIDE_HEAD) ||
                             comparison->has_unfinished_launches || comparison->needs_mappings;
    return is_in_doubt ? VERDICT_INCONCLUSIVE : VERDICT_NO_REGRESSION;
}

bool comparison_init_unranked(struct comparison *comparison, const struct runs *runs,
                              const struct query *query, struct error *err)
{
    *comparison = (struct comparison){
        .runs = runs, .query = query, .changes = {.runs = runs, .gate = query->gate}};
    struct changes *changes = &comparison->changes;
    changes->methods = allocate(runs->methods.count, sizeof *changes->methods, err);
    if (!changes->methods || !check_runs(comparison, err) || !judge_methods(comparison, err))
        return false;
    comparison->verdict = reach_verdict(comparison);
    if (!causes_find(changes, OUTCOME_REGRESSED, &comparison->causes, err) ||
        !causes_find(changes, OUTCOME_IMPROVED, &comparison->improvements, err))
        return false;
    // The frames can be slower beyond doubt while no single section is.
    const bool lacks_cause = comparison->verdict == VERDICT_REGRESSED &&
                             !comparison->causes.count && runs_have_sections(runs);
    if (comparison->verdict == VERDICT_INCONCLUSIVE || lacks_cause)
        comparison->largest_changes = causes_find_largest(changes);
    // What a cut-off head seems to save may just be missing from its recordings.
    if (comparison_has_incomplete_side(comparison, SIDE_HEAD))
        comparison->improvements.count = 0;
    return true;
}

bool comparison_init(struct comparison *comparison, const struct runs *runs,
                     const struct query *query, struct error *err)
{
    return comparison_init_unranked(comparison, runs, query, err) &&
           rankings_init(&comparison->rankings, &comparison->changes, &comparison->causes, query,
                         err);
}

void comparison_deinit(struct comparison *comparison)
{
    free(comparison->changes.methods);
    rankings_deinit(&comparison->rankings);
}
