// Stored files as sources of the history of measurements. A result file gives its numbers. So does
// a trace with the label `benchmark`, unless it is tied to a result file: that has the numbers
// already, so the trace explains them, and its own are only held to budgets.
//
// A file's numbers follow its labels and its date, and go when a user deletes it. Retention leaves
// them.
#pragma once
#include "server/store/catalog/stored_file.h"
#include "server/store/history/history.h"

// What the files of one upload share.
struct build_upload {
    struct content_id id;    // Of the zip or the file. It names a build that no label names.
    uint64_t recorded_at_ms; // Its field `recorded_at`, or else the time at which it was received.
    struct history_change change;
    char *build_name;      // Owned. The build that has its files, once one has measurements.
    uint64_t build_number; // That build's row.
};

// Where a file comes from, and what has been read from it. It borrows everything.
struct file_source {
    struct build_upload *upload;
    json_t *sent_labels;           // May be NULL.
    const struct results *results; // The file itself, the one that it is tied to, or NULL.
    const char *profiler;          // As in `struct history_source`.

    // Only for a tied trace.
    const char *benchmark;
    struct content_id results_id;
    bool has_only_sections; // Known once it has been measured.
};

static inline void build_upload_deinit(struct build_upload *upload)
{
    history_change_deinit(&upload->change);
    free(upload->build_name);
}

bool stored_file_is_measured_trace(const struct stored_file *file);

// Adds a trace's measurements to the history, in place of any that are due to be taken anew. With
// NULL for `measurements`, it only notes that they are no longer due. A trace that has been
// deleted, or has got another app or mapping meanwhile, is left alone.
MUST_CHECK bool catalog_put_measurements(struct database *catalog, const struct stored_file *trace,
                                         const struct file_source *source,
                                         const struct measurements *measurements,
                                         struct error *err);

// Finds the oldest trace whose measurements are due, or fails with ERROR_NOT_FOUND.
MUST_CHECK bool catalog_find_unmeasured(struct database *catalog, struct stored_file *trace_out,
                                        struct error *err);

// All zeros is an empty one.
struct removed_build {
    struct file_list files; // Its stored files, which are left for store_remove().
    uint64_t kept_count;    // Those that are not listed, being pinned or also in another build.
};

void removed_build_deinit(struct removed_build *build);

// Removes a build's numbers. Fails with ERROR_NOT_FOUND if there is no such build, and with
// ERROR_CONFLICT if the name fits several.
MUST_CHECK bool catalog_remove_build(struct database *catalog, struct build_name name,
                                     struct removed_build *build_out, struct error *err);
