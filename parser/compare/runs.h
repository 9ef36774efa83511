// The runs of two builds, boiled down to numbers by method and by call path. Traces are added one
// at a time and need not stay open.
#pragma once
#include "parser/base/id_map.h"
#include "parser/base/string_set.h"
#include "parser/query/tree.h"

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

enum measure { MEASURE_CALLS, MEASURE_SELF, MEASURE_TOTAL, MEASURE_COUNT };

enum { MAX_RUNS_PER_SIDE = 50 };

// The method that stands for all the selected time, and the path that all others start from.
enum { WHOLE = 0 };

struct run_name {
    const char *title;
    const char *id; // Of a stored trace, or NULL.
};

struct run {
    char id[40];                       // Empty unless the trace is a stored one.
    char name[256];                    // Printable UTF-8.
    enum warning early_stop;           // See find_early_stop().
    bool is_repeat;                    // It has the times of an earlier run of its side.
    uint64_t (*values)[MEASURE_COUNT]; // By method; owned.
    size_t method_count;               // Methods that came later are not in this run.
};

struct compared_method {
    enum category category;
    bool is_thread;            // Stands for all threads of one name, where several are selected.
    uint32_t runs[SIDE_COUNT]; // How many have it.
};

// Parents come before their children.
struct compared_path {
    uint32_t parent;
    uint32_t method;
    bool is_outermost;                        // Its method is not among its callers.
    uint64_t sums[SIDE_COUNT][MEASURE_COUNT]; // Over the side's runs.
};

struct runs {
    ARRAY(struct run) sides[SIDE_COUNT];
    struct string_set names; // By method: its stable name, a NUL and its stable signature.
    ARRAY(struct compared_method) methods;
    ARRAY(struct compared_path) paths;
    struct id_map path_numbers; // By parent and method.

    // What all runs have in common.
    enum clock_kind clock;
    enum trace_mode mode;
    bool is_simpleperf;
    bool has_both_clocks;
    uint64_t interval_ns; // The longest sampling interval.
};

// A zeroed one may be passed to runs_deinit() too.
MUST_CHECK bool runs_init(struct runs *runs, struct error *err);
void runs_deinit(struct runs *runs);

// Adds what the query selects, without idle and assumed time. A thread's name selects all that
// differ from it only in numbers. A run that was recorded in another way than those before it fails
// with ERROR_NO_MATCH. After a failure, `runs` is good only for runs_deinit().
MUST_CHECK bool runs_add_trace(struct runs *runs, enum side side, struct run_name name,
                               const struct index *index, const struct query *query,
                               struct error *err);

// Fills `err` for a side with more than MAX_RUNS_PER_SIDE, and returns false.
bool error_too_many_runs(struct error *err);

// The second half of runs_add_trace().
MUST_CHECK bool runs_add_tree(struct runs *runs, enum side side, struct run_name name,
                              const struct selection *selection, const struct tree *tree,
                              struct error *err);

static inline uint64_t run_value(const struct run *run, uint32_t method, enum measure measure)
{
    return method < run->method_count ? run->values[method][measure] : 0;
}

static inline bool is_empty_run(const struct run *run)
{
    return !run_value(run, WHOLE, MEASURE_TOTAL);
}

// It may lack work that its build does, and so look faster than that is.
static inline bool is_incomplete_run(const struct run *run)
{
    return run->early_stop != WARNING_COUNT || is_empty_run(run);
}

static inline const char *method_name(const struct runs *runs, uint32_t method)
{
    return string_set_at(&runs->names, method).start;
}

static inline const char *method_signature(const struct runs *runs, uint32_t method)
{
    const char *name = method_name(runs, method);
    return name + strlen(name) + 1;
}

static inline bool counts_calls(const struct runs *runs)
{
    return runs->mode == MODE_INSTRUMENTED;
}

// The mean over a side's runs. Unlike medians, means add up, as a flame graph needs.
static inline uint64_t path_mean(const struct runs *runs, uint32_t path, enum side side,
                                 enum measure measure)
{
    return runs->paths.items[path].sums[side][measure] / runs->sides[side].count;
}

static inline int64_t path_change(const struct runs *runs, uint32_t path, enum measure measure)
{
    return (int64_t)(path_mean(runs, path, SIDE_HEAD, measure) -
                     path_mean(runs, path, SIDE_BASE, measure));
}
