// Series: one metric of one benchmark on one device, from build to build.
#pragma once
#include "parser/base/memory.h"
#include "parser/results/budget.h"
#include "parser/trends/triage.h"

struct trend_label {
    const char *name;
    const char *value;
};

// A trace of the series' benchmark and device.
struct trend_trace {
    const char *id;       // NULL unless it is stored.
    const char *profiler; // "instrumented" or "sampled", and empty for a system trace.
    size_t number;        // For whoever opens it.
};

struct trend_build {
    const char *name;
    int64_t recorded_at_ms; // Since 1970; 0 if it is not known.
    double median;
    const double *runs; // A list of many series may leave them out.
    size_t run_count;
    const struct trend_label *labels; // Such as `commit`. Builds of many series may share them.
    size_t label_count;
    const char *restart; // What changed on the device since the build before, or NULL.

    const struct trend_trace *traces; // NULL if they have not been looked up.
    size_t trace_count;
};

enum trend_direction { TREND_UNDIRECTED, TREND_WORSE, TREND_BETTER };

struct trend_step {
    struct step found; // Its positions all lie within the series' `builds`.
    const char *id;    // NULL unless it is stored.
    const char *cause; // Words that name what grew, or NULL. Names stand between backticks.

    // Which comparison showed the cause.
    const char *profiler; // That of the traces, or NULL.
    bool needs_all_threads;

    const char *undone_by; // The build of the later step that took it back, or NULL.
    struct step_triage triage;
    struct step_commits commits;
};

// A stored budget, as it holds for one series.
struct trend_budget {
    const char *id;
    const char *text; // As the user wrote it.
    double max;       // In the series' unit.
};

// It owns its two arrays, and borrows all else, usually from trends_keep(). Texts are valid UTF-8.
struct trend_series {
    const char *id;      // NULL unless it is stored.
    const char *project; // May be NULL, as may the next three.
    const char *branch;
    const char *device;
    const char *benchmark;
    const char *variant; // What else tells it from a series of the same names, or NULL: "API 34".
    const char *metric;
    const char *unit;            // Empty if it has none.
    bool is_lower_better;        // False for a metric without a direction.
    bool has_earlier_builds;     // `builds` is only the newest part of the history.
    bool has_stopped;            // See trend_overdue_at_ms().
    bool is_only_for_budgets;    // It is not scanned for steps.
    uint64_t stored_build_count; // 0 unless it is stored.

    ARRAY(struct trend_build) builds; // Oldest first, and never empty.
    ARRAY(struct trend_step) steps;   // Oldest first.

    const struct trend_budget *budgets; // The lowest first.
    size_t budget_count;
};

// Whether the median of the series' last build is above the budget.
static inline bool trend_exceeds(const struct trend_series *series,
                                 const struct trend_budget *budget)
{
    return exceeds_limit(series->builds.items[series->builds.count - 1].median, budget->max);
}

// Where a list's series stand among all that matched.
struct trend_page {
    bool is_known; // If not, the list has them all.
    uint64_t offset;
    uint64_t total;
};

// All zeros is an empty list.
struct trends {
    struct trend_page page;
    ARRAY(struct trend_series) series;
    ARRAY(char *) blocks; // What trends_keep() hands out.
    char *unused;
    size_t unused_bytes;
};

void trends_deinit(struct trends *trends);

// Returns a copy, aligned for any of the structures above, that lives as long as `trends`.
MUST_CHECK void *trends_keep(struct trends *trends, const void *bytes, size_t count,
                             struct error *err);

// The same for a text. NULL gives NULL, and is no failure.
MUST_CHECK bool trends_keep_text(struct trends *trends, const char *text, const char **copy_out,
                                 struct error *err);

// An empty text gives NULL.
MUST_CHECK bool trends_keep_unless_empty(struct trends *trends, const char *text,
                                         const char **copy_out, struct error *err);

// Lower for the metrics that people look at first, such as the time to the first frame.
unsigned trend_metric_rank(const char *metric);

// Replaces the steps with those that scan_next() finds as the builds arrive. Each build must have
// its runs.
MUST_CHECK bool trend_find_steps(struct trend_series *series, bool is_sensitive, struct error *err);

// Whether it has had too few builds, since its start or its last restart, for the scan to judge.
bool trend_is_too_short(const struct trend_series *series);

enum trend_direction trend_direction_of(bool is_lower_better, const struct step *step);

// "worse", "better", or NULL.
const char *trend_direction_name(enum trend_direction direction);

// How many of the newest builds trend_overdue_at_ms() looks at.
enum { TREND_CADENCE_BUILDS = 20 };

// When the series is overdue by its own cadence: after a silence of three of its median gaps
// between builds, of one and a half of its second longest, and of four days, which allows for a
// long weekend. With fewer than three builds, it takes thirty days. It reads only the builds'
// times.
int64_t trend_overdue_at_ms(const struct trend_series *series);
