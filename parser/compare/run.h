// One recording of a build: how it was made, and what is known of it as a whole.
#pragma once
#include "parser/merge/member.h"

enum measure { MEASURE_CALLS, MEASURE_SELF, MEASURE_TOTAL, MEASURE_COUNT };

// The first method numbers stand for no method. The total of WHOLE is all the selected time. The
// others are the timings: what the user waits for, whichever threads are selected.
enum {
    WHOLE,
    LAUNCH, // Its length, idle time included. Only system traces have the rest.
    FULL_DISPLAY,
    FRAME_P50, // Percentiles of Macrobenchmark's frameDurationCpuMs.
    FRAME_P90,
    FRAME_P99,
    OVERRUN_P95, // Of frameOverrunMs, or 0 if that is negative.
    FIRST_METHOD,
};

static inline bool is_timing(size_t method)
{
    return method >= LAUNCH && method < FIRST_METHOD;
}

extern const char *const timing_names[FIRST_METHOD]; // Public, in snake case.

struct run_timing {
    bool is_known;
    uint64_t time_ns;
};

struct run_name {
    const char *title;
    const char *id; // Of a stored trace, or NULL.
};

enum launch_state {
    LAUNCH_ABSENT,     // The trace has none, or it lies outside the selected range.
    LAUNCH_UNFINISHED, // The recording ends before the first frame does.
    LAUNCH_COMPLETE,
};

struct run_launch {
    enum launch_state state;
    bool is_selected; // The selected range is the launch itself.
    uint64_t length_ns;
    const char *kind;  // Such as "cold"; NULL unless a system trace says so.
    uint64_t after_ns; // How long the selected range goes on after it.
};

enum duplicate_kind {
    DUPLICATE_NONE,
    DUPLICATE_ON_SIDE, // The same recording as an earlier run of its side.
    DUPLICATE_OF_HEAD, // A run of the base that is also a run of the head.
};

struct run {
    char id[40];            // Empty unless the trace is a stored one.
    char name[256];         // Printable UTF-8.
    char app_packages[256]; // As many as fit, between commas.
    uint64_t fingerprint;   // Equal for two copies of one recording, however they were packed.
    enum duplicate_kind duplicate;
    struct tree_timing timing;
    bool has_stack_samples;
    enum source source;
    bool has_render_thread;  // Beside the main thread, without being asked for.
    enum warning early_stop; // See selection_find_early_stop().
    bool has_shrunk_names;
    struct run_launch launch;
    struct run_timing timings[FIRST_METHOD]; // From FULL_DISPLAY on.
    uint64_t total_ns;                       // All the selected time.

    // Both are for a run that is left out.
    bool has_other_setup;  // It was recorded in another way than those that count.
    struct error *failure; // Why it could not be read; owned. It then has only its names.
};

// A run that has only its names.
struct run run_named(struct run_name name);

// `tree` is the selection's.
struct run run_describe(struct run_name name, const struct selection *selection,
                        const struct tree *tree, struct run_launch launch);

// Fails with ERROR_NO_MATCH if `run` was recorded in another way than `first`. The message names
// the run and `side_name`.
MUST_CHECK bool run_check_setup(const struct run *run, const char *side_name,
                                const struct run *first, struct error *err);

// False only if both have app packages, and share none.
bool run_is_of_same_app(const struct run *run, const struct run *other);

static inline struct setup run_setup(const struct run *run)
{
    return (struct setup){run->source, run->timing.mode, run->has_stack_samples,
                          run->timing.has_wall, run->timing.has_cpu};
}

static inline bool run_is_empty(const struct run *run)
{
    return !run->total_ns;
}

// Whether its launch was selected, but the recording ends before the launch does.
static inline bool run_cuts_launch(const struct run *run)
{
    return run->launch.is_selected && run->launch.state == LAUNCH_UNFINISHED;
}

// An incomplete run may lack work that its build does, and so look faster than the build is.
static inline bool run_is_incomplete(const struct run *run)
{
    return run->early_stop != WARNING_COUNT || run_is_empty(run) || run_cuts_launch(run);
}
