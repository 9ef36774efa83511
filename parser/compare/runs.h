// The runs of two builds: each run's numbers by method, and each side's by call path.
#pragma once
#include "parser/compare/run_values.h"
#include "parser/query/tree_merge.h"

enum side { SIDE_BASE, SIDE_HEAD, SIDE_COUNT };
extern const char *const side_names[SIDE_COUNT];

// SIDE_COUNT for any other word.
static inline enum side side_named(const char *word)
{
    enum side side = 0;
    while (side < SIDE_COUNT && strcmp(word, side_names[side]) != 0)
        side++;
    return side;
}

enum { MAX_RUNS_PER_SIDE = 2000 };

// Among very many runs a few are always odd. So a rule about every run of a side allows for this
// many exceptions: one in twenty, from a hundred runs on.
static inline size_t allowed_exceptions(size_t run_count)
{
    return run_count < 100 ? 0 : run_count / 20;
}

struct method_runs {
    uint32_t runs[SIDE_COUNT]; // How many have the method.
    struct run_values values[SIDE_COUNT];
};

// How the runs of one side were chosen.
struct run_choice {
    size_t count;
    uint64_t available_count; // If more than `count`, the runs are the newest of so many.
    bool has_changed;         // A link names other runs than those that its filter now finds.
};

struct runs {
    struct run_choice choices[SIDE_COUNT];
    ARRAY(struct run) sides[SIDE_COUNT];
    ARRAY(struct run) left_out[SIDE_COUNT]; // They have no values.
    // A column for each side. A method's number is that of its frame here, and WHOLE is MERGE_TOP.
    struct tree_merge merge;
    ARRAY(struct method_runs) methods;
    size_t value_bytes;

    // Set by runs_init_sets().
    uint64_t max_bytes; // 0 for no limit.
    bool keeps_one_setup;
    unsigned kept_setup; // Its number, or SETUP_COUNT for that of the first run.
};

// A zeroed one may be passed to runs_deinit() too.
MUST_CHECK bool runs_init(struct runs *runs, struct run_choice base, struct run_choice head,
                          struct error *err);
void runs_deinit(struct runs *runs);

// Adds a tree as a run. With `keeps_threads`, each thread is compared too, as if it were a method.
// Add the head's runs before the base's: a recording that was
// added before is left out, so one that is on both sides then counts for the head. Only if that
// would leave the base empty does its last run stay. After a failure, `runs` is good only for
// runs_deinit().
MUST_CHECK bool runs_add_tree(struct runs *runs, enum side side, struct run run,
                              const struct tree *tree, bool keeps_threads, struct error *err);

// For a trace that failed with `err`. If the trace itself is at fault, this lists it as left out
// and succeeds. Any other failure stays in `err`.
MUST_CHECK bool runs_leave_out(struct runs *runs, enum side side, struct run_name name,
                               struct error *err);

// How many of the side's runs could not be read, or were recorded in another way than the others.
size_t runs_count_unusable(const struct runs *runs, enum side side);

size_t runs_bytes(const struct runs *runs);

// A method's number in each run of the side. Returns how many runs there are.
static inline size_t runs_values(const struct runs *runs, enum side side, uint32_t method,
                                 enum measure measure, uint64_t *values_out)
{
    run_values_unpack(&runs->methods.items[method].values[side], measure, runs->sides[side].count,
                      values_out);
    return runs->sides[side].count;
}

// The same, in ascending order.
size_t runs_sorted_values(const struct runs *runs, enum side side, uint32_t method,
                          enum measure measure, uint64_t *values_out);

// Fills `err` for a side with more than MAX_RUNS_PER_SIDE, and returns false.
bool error_too_many_runs(struct error *err);

// The runs that count, on both sides together.
static inline size_t runs_count(const struct runs *runs)
{
    return runs->sides[SIDE_BASE].count + runs->sides[SIDE_HEAD].count;
}

// The base's runs come first.
static inline const struct run *runs_at(const struct runs *runs, size_t number)
{
    size_t base_count = runs->sides[SIDE_BASE].count;
    return number < base_count ? &runs->sides[SIDE_BASE].items[number]
                               : &runs->sides[SIDE_HEAD].items[number - base_count];
}

// The clock and the mode are the same for all runs.
static inline struct tree_timing runs_timing(const struct runs *runs)
{
    return runs_at(runs, 0)->timing;
}

// How many of the side's runs have a launch in this state.
size_t runs_count_launches(const struct runs *runs, enum side side, enum launch_state state);

// How many runs have the timing. For LAUNCH, that takes a complete one.
size_t runs_count_timings(const struct runs *runs, uint32_t timing);

// A timing is compared only if every run has it. Among very many runs, a few unfinished launches
// count with the length that was recorded.
bool runs_have_timing(const struct runs *runs, uint32_t timing);

// Whether any run of the side has shrunk names.
bool runs_are_shrunk(const struct runs *runs, enum side side);

static inline bool runs_both_have(const struct runs *runs, uint32_t method)
{
    const uint32_t *counts = runs->methods.items[method].runs;
    return counts[SIDE_BASE] && counts[SIDE_HEAD];
}

static inline struct frame runs_frame(const struct runs *runs, uint32_t method)
{
    return tree_merge_frame(&runs->merge, method);
}

static inline bool runs_have_sections(const struct runs *runs)
{
    return runs_at(runs, 0)->source == SOURCE_SECTIONS;
}

// Call counts are judged without a test. How often a section runs depends on frames, locks and the
// JIT, so its count would raise false alarms.
static inline bool runs_count_calls(const struct runs *runs)
{
    return runs_timing(runs).mode == MODE_INSTRUMENTED && !runs_have_sections(runs);
}

// Over all of the side's runs.
uint64_t runs_path_sum(const struct runs *runs, uint32_t path, enum side side,
                       enum measure measure);

// Unlike medians, the means of a path's callees add up to that of the path.
static inline uint64_t runs_path_mean(const struct runs *runs, uint32_t path, enum side side,
                                      enum measure measure)
{
    return runs_path_sum(runs, path, side, measure) / runs->sides[side].count;
}

// The head's mean minus the base's.
static inline int64_t runs_path_change(const struct runs *runs, uint32_t path, enum measure measure)
{
    return (int64_t)(runs_path_mean(runs, path, SIDE_HEAD, measure) -
                     runs_path_mean(runs, path, SIDE_BASE, measure));
}

// Whether there is a side on which no run has any time.
static inline bool runs_have_empty_side(const struct runs *runs)
{
    return !runs_path_sum(runs, WHOLE, SIDE_BASE, MEASURE_TOTAL) ||
           !runs_path_sum(runs, WHOLE, SIDE_HEAD, MEASURE_TOTAL);
}
