// The regression gate on simulated runs: one trace, with noise added to each run and each method.
// SIMULATED_TRACE names a file to use in place of the example, and has the figures printed.
#include "parser/base/random.h"
#include "parser/compare/comparison.h"
#include "parser/query/selection_tree.h"
#include "parser/synth/example.h"
#include "tests/unit/support/traces.h"

#include <fcntl.h>
#include <math.h>
#include <stdio.h>

enum { TRIALS = 200, RUNS_A_SIDE = 5 };
#define RUN_NOISE 0.05
#define METHOD_NOISE 0.10
#define SLOWDOWN 1.5
// A launch is a run's busy time and this much waiting again, which has a noise of its own.
#define WAITING_SHARE 0.25
#define WAITING_NOISE 0.20

struct simulation {
    struct query query;
    struct selection selection;
    struct tree tree;
    struct tree noisy;
    double *factors; // By frame.
    uint64_t seed;
    uint64_t waiting_seed;
    double waiting_factor; // Of the head.
    double slowdown;
    size_t runs_a_side;
};

static const struct index *load_source(void)
{
    const char *path = getenv("SIMULATED_TRACE");
    if (path) {
        CLEANUP(close_descriptor) int fd = open(path, O_RDONLY);
        struct input input = input_from_descriptor(&fd);
        struct span bytes = try_ingest_input(&input, &default_options);
        must(bytes.start);
        return try_open(bytes);
    }
    CLEANUP(writer_deinit) struct writer out = {0};
    must(writer_init(&out, (struct writer_options){.fd = -1}, &last_error) &&
         write_example_trace(&out, &last_error) && writer_finish(&out, &last_error));
    return load((struct span){out.memory.items, out.memory.count});
}

static void simulation_init(struct simulation *simulation, uint64_t seed)
{
    *simulation = (struct simulation){.seed = seed,
                                      .waiting_seed = ~seed,
                                      .waiting_factor = 1,
                                      .slowdown = SLOWDOWN,
                                      .runs_a_side = RUNS_A_SIDE};
    query_init(&simulation->query);
    simulation->query.hide_idle = true;
    simulation->query.mode = MODE_SAMPLED; // So that times alone decide.
    must(selection_init(&simulation->selection, load_source(), &simulation->query,
                        DEFAULT_MAIN_THREAD, &last_error));
    must(tree_init(&simulation->tree, &simulation->selection, &last_error) &&
         tree_init(&simulation->noisy, &simulation->selection, &last_error));
    simulation->factors = keep(calloc(simulation->selection.frames.count, sizeof(double)), free);
}

static void simulation_deinit(struct simulation *simulation)
{
    tree_deinit(&simulation->noisy);
    tree_deinit(&simulation->tree);
    selection_deinit(&simulation->selection);
}

// Log-normal, by the Box-Muller transform.
static double noise(uint64_t *seed, double deviation)
{
    double radius = sqrt(-2 * log((double)((random_next(seed) >> 11) + 1) * 0x1p-53));
    return exp(deviation * radius * cos(2 * M_PI * (double)(random_next(seed) >> 11) * 0x1p-53));
}

static void add_noisy_run(struct simulation *simulation, struct runs *runs, enum side side,
                          uint32_t slow_frame)
{
    double run_factor = noise(&simulation->seed, RUN_NOISE);
    for (uint32_t frame = 0; frame < simulation->selection.frames.count; frame++)
        simulation->factors[frame] = run_factor * noise(&simulation->seed, METHOD_NOISE) *
                                     (frame == slow_frame ? simulation->slowdown : 1);
    struct tree_node *nodes = simulation->noisy.nodes;
    nodes[0].total.wall_ns = 0;
    for (uint32_t i = 1; i < simulation->tree.count; i++)
        nodes[i].total.wall_ns = nodes[i].self.wall_ns =
            (uint64_t)((double)simulation->tree.nodes[i].self.wall_ns *
                       simulation->factors[nodes[i].frame]);
    for (uint32_t i = simulation->tree.count; i-- > 1;)
        nodes[nodes[i].parent].total.wall_ns += nodes[i].total.wall_ns;
    simulation->noisy.total = nodes[0].total;
    double waiting_ns = (double)simulation->tree.total.wall_ns * WAITING_SHARE *
                        noise(&simulation->waiting_seed, WAITING_NOISE) *
                        (side == SIDE_HEAD ? simulation->waiting_factor : 1);
    struct run_launch launch = {.state = LAUNCH_COMPLETE,
                                .length_ns = nodes[0].total.wall_ns + (uint64_t)waiting_ns};
    struct run run = run_describe((struct run_name){.title = "run"}, &simulation->selection,
                                  &simulation->noisy, launch);
    must(runs_add_tree(runs, side, run, &simulation->noisy, false, &last_error));
}

// Whether the verdict is "regressed" and, if a frame was slowed down, its first cause is that.
static bool run_trial(struct simulation *simulation, uint32_t slow_frame)
{
    CLEANUP(runs_deinit) struct runs runs = {0};
    CLEANUP(comparison_deinit) struct comparison comparison = {0};
    const struct run_choice choice = {.count = simulation->runs_a_side};
    must(runs_init(&runs, choice, choice, &last_error));
    for (size_t i = 0; i < choice.count; i++) {
        add_noisy_run(simulation, &runs, SIDE_BASE, NO_INDEX);
        add_noisy_run(simulation, &runs, SIDE_HEAD, slow_frame);
    }
    must(comparison_init(&comparison, &runs, &simulation->query, &last_error));
    ck_assert(comparison.verdict != VERDICT_INCONCLUSIVE);
    if (comparison.verdict != VERDICT_REGRESSED || slow_frame == NO_INDEX)
        return comparison.verdict == VERDICT_REGRESSED;
    return comparison.causes.count &&
           strcmp(runs_frame(&runs, comparison.causes.items[0].method).name,
                  simulation->selection.frames.items[slow_frame].name) == 0;
}

TEST(equal_builds_raise_at_most_5_percent_false_alarms)
{
    CLEANUP(simulation_deinit) struct simulation simulation;
    simulation_init(&simulation, 1);
    int alarms = 0;
    for (int trial = 0; trial < TRIALS; trial++)
        alarms += run_trial(&simulation, NO_INDEX);
    if (getenv("SIMULATED_TRACE"))
        (void)fprintf(stderr, "false alarms: %d of %d\n", alarms, TRIALS);
    ck_assert_int_le(alarms, TRIALS * 5 / 100);
}

TEST(a_launch_made_half_as_long_again_by_waiting_is_found_in_90_percent_of_trials)
{
    CLEANUP(simulation_deinit) struct simulation simulation;
    simulation_init(&simulation, 3);
    simulation.waiting_factor = 1 + (SLOWDOWN - 1) * (1 + WAITING_SHARE) / WAITING_SHARE;
    int found = 0;
    for (int trial = 0; trial < TRIALS; trial++)
        found += run_trial(&simulation, NO_INDEX);
    if (getenv("SIMULATED_TRACE"))
        (void)fprintf(stderr, "longer launches found: %d of %d\n", found, TRIALS);
    ck_assert_int_ge(found, TRIALS * 90 / 100);
}

// The frames with 5% to 12% of the self time.
static size_t find_candidates(const struct simulation *simulation, uint32_t frames_out[20])
{
    const struct tree *tree = &simulation->tree;
    uint64_t *self_ns = keep(calloc(simulation->selection.frames.count, sizeof *self_ns), free);
    for (uint32_t i = 1; i < tree->count; i++)
        self_ns[tree->nodes[i].frame] += tree->nodes[i].self.wall_ns;
    size_t count = 0;
    for (uint32_t frame = 0; frame < simulation->selection.frames.count; frame++)
        if (self_ns[frame] * 100 >= tree->total.wall_ns * 5 &&
            self_ns[frame] * 100 <= tree->total.wall_ns * 12)
            frames_out[count++] = frame;
    return count;
}

TEST(a_method_made_half_as_slow_again_is_named_in_90_percent_of_trials)
{
    CLEANUP(simulation_deinit) struct simulation simulation;
    simulation_init(&simulation, 2);
    uint32_t candidates[20];
    size_t count = find_candidates(&simulation, candidates);
    expect(count >= 2, "Only %zu methods have 5%% to 12%% of the self time", count);
    int named = 0;
    for (int trial = 0; trial < TRIALS; trial++)
        named += run_trial(&simulation, candidates[random_below(&simulation.seed, count)]);
    if (getenv("SIMULATED_TRACE"))
        (void)fprintf(stderr, "named: %d of %d, from %zu methods\n", named, TRIALS, count);
    ck_assert_int_ge(named, TRIALS * 90 / 100);
}

// SIMULATED_TRIALS has the figures printed, for so many trials.
TEST(a_thousand_runs_a_side_raise_no_false_alarm_and_show_a_small_change)
{
    CLEANUP(simulation_deinit) struct simulation simulation;
    simulation_init(&simulation, 4);
    simulation.runs_a_side = 1000;
    simulation.slowdown = 1.1;
    uint32_t candidates[20];
    const size_t count = find_candidates(&simulation, candidates);
    expect(count >= 2, "Only %zu methods have 5%% to 12%% of the self time", count);
    const char *asked = getenv("SIMULATED_TRIALS");
    const long trials = asked ? strtol(asked, NULL, 10) : 1;
    long alarms = 0;
    long named = 0;
    for (long trial = 0; trial < trials; trial++) {
        alarms += run_trial(&simulation, NO_INDEX);
        named += run_trial(&simulation, candidates[random_below(&simulation.seed, count)]);
    }
    if (asked)
        (void)fprintf(stderr, "1,000 a side: %ld false alarms, %ld named, of %ld\n", alarms, named,
                      trials);
    ck_assert_int_le(alarms, trials * 5 / 100);
    ck_assert_int_ge(named * 100, trials * 90);
}
