// What the source files of the catalog share. All of their SQL runs on both databases.
#pragma once
#include "parser/base/clock.h"
#include "server/store/catalog/catalog.h"
#include "server/store/database/sql.h"

// Reads the id in the first column of a row.
MUST_CHECK bool table_read_id(const struct rows *rows, size_t row, struct content_id *id_out,
                              struct error *err);

MUST_CHECK bool table_select_file(struct sql *sql, const struct file_kind *kind,
                                  const struct content_id *id, struct stored_file *file_out,
                                  struct error *err);

MUST_CHECK bool table_sum_sizes(struct sql *sql, uint64_t *bytes_out, struct error *err);

// Returns a condition on the table `files`, which the caller frees with sqlite3_free().
MUST_CHECK char *table_filter_condition(struct sql *sql, const struct file_kind *kind,
                                        const struct file_filter *filter, struct error *err);

// The rest belong inside a write transaction.

// Rewrites the `fields` of a mapping's upload, so that their labels never join a set that it has.
MUST_CHECK bool table_add_label_set(struct sql *sql, const struct content_id *mapping,
                                    json_t *fields, struct error *err);

// For a mapping whose `labels` have been set: stores the changes' "other_labels", if any.
MUST_CHECK bool table_set_label_sets(struct sql *sql, const struct content_id *mapping,
                                     const struct file_changes *changes, struct error *err);

// For a file whose labels or own mapping may have changed: decides anew which mapping applies to
// that trace, or to which traces that mapping applies.
MUST_CHECK bool table_match_mappings(struct sql *sql, const struct file_kind *kind,
                                     const struct content_id *id, struct error *err);

MUST_CHECK bool table_set_search_text(struct sql *sql, const struct stored_file *file,
                                      struct error *err);

// Whether the file is in a build already, and the labels of an upload name another build or device.
// `file` is all zeros if it is new.
bool table_is_source_elsewhere(const struct stored_file *file, const json_t *sent_labels);

// Brings the history into line with a change to a file. `before` is all zeros for a new file, and
// `upload` is NULL for an edit.
MUST_CHECK bool table_follow_change(struct sql *sql, const struct stored_file *before,
                                    const struct stored_file *after, struct build_upload *upload,
                                    struct error *err);

// The background may measure the trace from that time on.
MUST_CHECK bool table_set_measuring_due(struct sql *sql, const struct content_id *id,
                                        uint64_t after_ms, struct error *err);

// Adds a result file, or a trace that is tied to one, to the history.
MUST_CHECK bool table_add_result_source(struct sql *sql, const struct stored_file *file,
                                        const struct file_source *source, struct error *err);

MUST_CHECK bool table_delete_file(struct sql *sql, const struct content_id *id, struct error *err);
MUST_CHECK bool table_hold_new_file(struct sql *sql, const char *hold, const struct content_id *id,
                                    struct error *err);
