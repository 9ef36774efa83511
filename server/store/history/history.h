// The history of measurements: builds, series and their steps. It is kept in the catalog's
// database, apart from the files that it came from, so it outlives them.
//
// These functions belong inside a write transaction. Each leaves the steps as they would be had the
// builds arrived one by one, in the order of their times.
#pragma once
#include "parser/results/results.h"
#include "parser/trends/series.h"
#include "server/store/base/content_id.h"
#include "server/store/database/sql.h"

#include <jansson.h>

// A sparkline shows this many builds, and a step among them puts its series first in lists.
enum { RECENT_BUILDS = 30 };

// A result file or a trace, as a source of measurements. It borrows everything.
struct history_source {
    struct content_id id;    // The file's.
    uint64_t recorded_at_ms; // A build has the earliest time of its measurements.

    // An object of texts. `project`, `branch` and `device` part one series from another, and
    // `build` names the build. A trace's `benchmark` says whose steps it can explain, and stands in
    // for a measurement's empty benchmark. With `ignore_cpu_lock=true`, a change of `cpuLocked`
    // does not restart detection. The others, such as `commit`, are shown with the build.
    json_t *labels;
    const char *unnamed_build; // The build's name if there is no label `build`.

    // The result file itself, or the one that a trace is tied to. It says what the device was. NULL
    // for a trace on its own.
    const struct results *results;
    const struct measurements *measurements; // NULL for a tied trace.

    // "instrumented" or "sampled" for a method trace, "profiled" for a tied system trace that was
    // recorded under a profiler, and otherwise NULL or empty. A profiler slows the app, so it parts
    // one series from another, and only traces of one kind are compared.
    const char *profiler;
};

// The texts are the hexadecimal ids that the API shows.
struct new_step {
    struct content_id id;
    struct content_id series;
    enum trend_direction direction;
};

// What one or more calls did. It starts as zeros.
struct history_change {
    bool is_quiet;    // Set by the caller for old or synthetic builds, whose steps raise no alert.
    uint64_t sources; // How many were added or removed.
    ARRAY(struct new_step) new_steps; // Steps that the history did not have before.
};

void history_change_deinit(struct history_change *change);

// Adds the source's runs to its build. It does nothing if that build has the source already, or if
// any build of its project and branch has it and there is no label `build`. In the same cases, a
// result file that was only saved in another way becomes a source of that build, but adds no runs.
MUST_CHECK bool history_add(struct sql *sql, const struct history_source *source,
                            struct history_change *change, struct error *err);

// What was measured in a trace that is tied to a result file. It borrows everything.
struct tied_trace {
    struct content_id id;
    const struct measurements *measurements;
    bool has_only_sections; // It has neither method calls nor stack samples.

    // The result file that it has just come with, and the row of their build. With NULL, it is
    // measured anew in each build that has it.
    const struct results *results;
    uint64_t build_number;
};

// Gives a trace that history_add() has added the metrics that its results lack, in place of any
// earlier ones. Their series are for budgets alone: they get no steps, and are in no list. What
// they exceed is announced when the result file is added, since only then are all runs there.
MUST_CHECK bool history_measure_tied_trace(struct sql *sql, const struct tied_trace *trace,
                                           struct error *err);

// Removes a file's measurements from every build. An unknown id is no failure.
MUST_CHECK bool history_remove_source(struct sql *sql, const struct content_id *id,
                                      struct history_change *change, struct error *err);

// Follows a change of a file's labels or time. It takes the source out of the build that its old
// labels name, and adds it under the new ones; without the label `build`, the name stays. It does
// nothing if that build does not have the source.
MUST_CHECK bool history_move_source(struct sql *sql, const struct content_id *id,
                                    json_t *old_labels, json_t *new_labels, uint64_t recorded_at_ms,
                                    struct history_change *change, struct error *err);

// An empty project or branch is that of the builds without such a label. NULL stands for any.
struct build_name {
    const char *project;
    const char *branch;
    const char *build;
};

typedef ARRAY(struct content_id) content_id_list;

// Removes the builds of that name, and appends the ids of their sources, which may or may not still
// be stored. An unknown name is no failure.
MUST_CHECK bool history_remove_build(struct sql *sql, struct build_name name,
                                     content_id_list *sources_out, struct history_change *change,
                                     struct error *err);

// Whether any build has this file as a source. This needs no transaction.
MUST_CHECK bool history_has_source(struct sql *sql, const struct content_id *id, bool *has_out,
                                   struct error *err);

// Adds each source of one catalog that the other lacks, in a transaction of its own, so it can be
// interrupted and run again.
MUST_CHECK bool history_copy(struct database *from, struct database *to, struct error *err);
