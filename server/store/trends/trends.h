// Reads series and steps from the history. Every function belongs inside one transaction that
// reads. Outputs start as zeros, and the caller deinitialises them even after a failure.
//
// Series are always in the same order: those that have lately got worse, then those with another
// recent step, and then the rest, each by name.
#pragma once
#include "parser/trends/overview.h"
#include "server/store/catalog/catalog.h"
#include "server/store/history/history.h"

// A series must match all of it. The texts are borrowed, and NULL matches any.
struct series_filter {
    // The labels `project`, `branch`, `device` and `benchmark` are the series' own, and an empty
    // value means that it has none. The others must all be on one of its uploads. The range also
    // chooses the builds and the steps that are read.
    struct file_filter files;
    const char *id;        // Only this finds a series that is for budgets alone.
    const char *benchmark; // With or without its package.
    const char *metric;    // Without a percentile, it stands for all of them.
    bool has_stopped;      // If false, it does not matter.
};

struct series_page {
    uint64_t offset;
    uint64_t limit;
    uint64_t enough_builds; // No further series is begun once about this many builds are read.
    bool has_runs;          // And labels.
};

// Reads whole series, and says in `trends_out` where they stand among all that match.
MUST_CHECK bool trends_read(struct sql *sql, const struct series_filter *filter,
                            struct series_page page, struct trends *trends_out, struct error *err);

struct overview_page {
    uint64_t series_offset;
    uint64_t series_limit;
    uint64_t steps_offset;
    uint64_t steps_limit;
    const char *steps_status; // One of `step_status_names`, or NULL for all steps.
};

// Its cost does not grow with the length of the series.
MUST_CHECK bool trends_read_overview(struct sql *sql, const struct series_filter *filter,
                                     struct overview_page page, struct trend_overview *overview_out,
                                     struct error *err);

// Reads all steps that begin at a build, as an overview holds them. The name has no NULL.
MUST_CHECK bool trends_read_steps_of(struct sql *sql, struct build_name build,
                                     struct trends *steps_out, struct error *err);
