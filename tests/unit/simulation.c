// The regression gate on simulated runs: one trace, with noise added to each run and each method.
// SIMULATED_TRACE names a file to use in place of the example, and has the figures printed.
#include "parser/base/random.h"
#include "parser/compare/comparison.h"
#include "parser/synth/example.h"
#include "tests/unit/support/traces.h"

#include <fcntl.h>
#include <math.h>
#include <stdio.h>

enum { TRIALS = 200, RUNS_A_SIDE = 5 };
#define RUN_NOISE 0.05
#define METHOD_NOISE 0.10
#define SLOWDOWN 1.5

struct simulation {
    struct query query;
    struct selection selection;
    struct tree tree;
    struct tree noisy;
    double *factors; // By frame.
    uint64_t seed;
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
    *simulation = (struct simulation){.seed = seed};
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
                                     (frame == slow_frame ? SLOWDOWN : 1);
    struct tree_node *nodes = simulation->noisy.nodes;
    nodes[0].total.wall_ns = 0;
    for (uint32_t i = 1; i < simulation->tree.count; i++)
        nodes[i].total.wall_ns = nodes[i].self.wall_ns =
            (uint64_t)((double)simulation->tree.nodes[i].self.wall_ns *
                       simulation->factors[nodes[i].frame]);
    for (uint32_t i = simulation->tree.count; i-- > 1;)
        nodes[nodes[i].parent].total.wall_ns += nodes[i].total.wall_ns;
    simulation->noisy.total = nodes[0].total;
    must(runs_add_tree(runs, side, (struct run_name){.title = "run"}, &simulation->selection,
                       &simulation->noisy, &last_error));
}

// Whether the verdict is "regressed" and, if a frame was slowed down, its first cause is that.
static bool run_trial(struct simulation *simulation, uint32_t slow_frame)
{
    CLEANUP(runs_deinit) struct runs runs = {0};
    CLEANUP(comparison_deinit) struct comparison comparison = {0};
    must(runs_init(&runs, &last_error));
    for (int i = 0; i < RUNS_A_SIDE; i++) {
        add_noisy_run(simulation, &runs, SIDE_BASE, NONE);
        add_noisy_run(simulation, &runs, SIDE_HEAD, slow_frame);
    }
    must(comparison_init(&comparison, &runs, DEFAULT_GATE, &last_error));
    ck_assert(comparison.verdict != VERDICT_INCONCLUSIVE);
    if (comparison.verdict != VERDICT_REGRESSED || slow_frame == NONE)
        return comparison.verdict == VERDICT_REGRESSED;
    return comparison.cause_count &&
           strcmp(method_name(&runs, comparison.causes[0].method),
                  simulation->selection.frames.items[slow_frame].name) == 0;
}

TEST(equal_builds_raise_at_most_5_percent_false_alarms)
{
    CLEANUP(simulation_deinit) struct simulation simulation;
    simulation_init(&simulation, 1);
    int alarms = 0;
    for (int trial = 0; trial < TRIALS; trial++)
        alarms += run_trial(&simulation, NONE);
    if (getenv("SIMULATED_TRACE"))
        (void)fprintf(stderr, "false alarms: %d of %d\n", alarms, TRIALS);
    ck_assert_int_le(alarms, TRIALS * 5 / 100);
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
