#include "parser/compare/run_sets.h"

static bool read_sets(struct runs *runs, const struct run_sets *sets, unsigned setup,
                      struct error *err)
{
    if (!runs_init(runs, sets->choices[SIDE_BASE], sets->choices[SIDE_HEAD], err))
        return false;
    runs->max_bytes = sets->max_bytes;
    runs->keeps_one_setup = true;
    runs->kept_setup = setup;
    return sets->add_traces(sets->context, runs, err);
}

// SETUP_COUNT if the sides have none in common. The order of the traces does not matter.
static unsigned choose_setup(const struct runs *runs)
{
    size_t counts[SETUP_COUNT][SIDE_COUNT] = {0};
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        if (runs->sides[side].count)
            counts[runs->kept_setup][side] = runs->sides[side].count;
        for (size_t i = 0; i < runs->left_out[side].count; i++) {
            const struct run *run = &runs->left_out[side].items[i];
            if (!run->failure)
                counts[setup_number(run_setup(run))][side]++;
        }
    }
    unsigned best = SETUP_COUNT;
    size_t best_rank = 0;
    for (unsigned setup = 0; setup < SETUP_COUNT; setup++) {
        const size_t smaller = min_u64(counts[setup][SIDE_BASE], counts[setup][SIDE_HEAD]);
        const size_t larger = max_u64(counts[setup][SIDE_BASE], counts[setup][SIDE_HEAD]);
        const size_t rank = smaller ? smaller * MAX_RUNS_PER_SIDE + larger : 0;
        if (rank > best_rank) {
            best = setup;
            best_rank = rank;
        }
    }
    return best;
}

// One that could be read, unless none could.
static const struct run *example_of(const struct runs *runs, enum side side)
{
    if (runs->sides[side].count)
        return runs->sides[side].items;
    for (size_t i = 0; i < runs->left_out[side].count; i++)
        if (!runs->left_out[side].items[i].failure)
            return &runs->left_out[side].items[i];
    return runs->left_out[side].items;
}

static bool error_empty_side(const struct runs *runs, struct error *err)
{
    const struct run *examples[] = {example_of(runs, SIDE_BASE), example_of(runs, SIDE_HEAD)};
    for (enum side side = SIDE_COUNT; side--;) {
        const struct error *failure = examples[side]->failure;
        if (failure)
            return error_set(err, failure->kind, failure->code, "%.150s, of the %s: %.300s",
                             examples[side]->name, side_names[side], failure->message);
    }
    return run_check_setup(examples[SIDE_HEAD], side_names[SIDE_HEAD], examples[SIDE_BASE], err) &&
           error_set(err, ERROR_NO_MATCH, "no_base_runs",
                     "Each run of the base is also one of the head, or cannot be compared with it. "
                     "Choose the base's runs from another build.");
}

bool runs_init_sets(struct runs *runs, const struct run_sets *sets, struct error *err)
{
    if (!read_sets(runs, sets, SETUP_COUNT, err))
        return false;
    const unsigned setup = choose_setup(runs);
    if (setup != SETUP_COUNT && setup != runs->kept_setup) {
        runs_deinit(runs);
        if (!read_sets(runs, sets, setup, err))
            return false;
    }
    return (runs->sides[SIDE_BASE].count && runs->sides[SIDE_HEAD].count) ||
           error_empty_side(runs, err);
}
