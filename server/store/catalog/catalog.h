// The database of stored files, signing keys and ended sessions. Any thread may call any function.
// Each change is atomic, and survives a crash once its function has returned true.
//
// An unknown id, or the id of another kind of file, fails with ERROR_NOT_FOUND. Output files and
// lists start as zeros, and the caller deinitialises them even after a failure.
#pragma once
#include "server/store/catalog/sources.h"

struct database;

// Looking files up, in lookup.c.

enum { MAX_FILTER_TERMS = 64 };

// A file must match all of it. The texts are borrowed.
struct file_filter {
    const char *labels[MAX_FILTER_TERMS]; // "key=value", or "key" for any value.
    size_t label_count;
    const char *words; // NULL, or at most MAX_FILTER_TERMS words separated by spaces or commas.
    struct calendar_range recorded;
    uint64_t uploaded_until_ms;       // The first one outside, or 0 for no end.
    const struct content_id *tied_to; // NULL, or the result file of the traces.
};

struct catalog_totals {
    uint64_t traces;
    uint64_t size_bytes; // Of files of every kind.
};

MUST_CHECK bool catalog_get(struct database *catalog, const struct file_kind *kind,
                            const struct content_id *id, struct stored_file *file_out,
                            struct error *err);

// Finds the newest trace that matches: the last by `recorded_at`, and then the last uploaded.
MUST_CHECK bool catalog_find_newest(struct database *catalog, const struct file_filter *filter,
                                    struct stored_file *trace_out, struct error *err);

// Newest first.
MUST_CHECK bool catalog_list(struct database *catalog, const struct file_kind *kind,
                             const struct file_filter *filter, uint64_t offset, uint64_t limit,
                             struct file_list *list_out, struct error *err);

// Finds a trace whose summary has a lower version, the newest among those of the lowest.
MUST_CHECK bool catalog_find_outdated_summary(struct database *catalog, uint64_t below_version,
                                              struct stored_file *trace_out, struct error *err);

// Whether a file of any kind has this id.
MUST_CHECK bool catalog_has(struct database *catalog, const struct content_id *id, bool *has_out,
                            struct error *err);

MUST_CHECK bool catalog_totals(struct database *catalog, struct catalog_totals *totals_out,
                               struct error *err);

// Searching, in search.c.

// Lets searches find the files that an earlier release stored.
MUST_CHECK bool catalog_fill_search_texts(struct database *catalog, struct error *err);

// Appends "key=value" to the array for each label that holds the filter's words, on the
// traces that match the filter. The labels that were used last come first.
MUST_CHECK bool catalog_suggest_labels(struct database *catalog, const struct file_filter *filter,
                                       json_t *labels, struct error *err);

// Changing files, in edits.c. Naming a mapping that is not stored fails with ERROR_NOT_FOUND.

// Borrows everything. stored_file.h describes the fields.
struct file_changes {
    json_t *fields;      // May be NULL.
    uint64_t max_labels; // If the file would get more, the change fails with ERROR_TOO_LARGE.

    // Only for catalog_update(), and may be NULL: fields that the file must still have, or it fails
    // with ERROR_CONFLICT.
    json_t *expected;

    // Only for catalog_put(). It is NULL for a file that is copied, or that comes beside another.
    const struct file_source *source;
};

// Borrows everything.
struct new_file {
    const struct stored_file *file; // The fields that users set are not taken from it.
    struct blob_name blob;          // As the blobs' put() returned it.
    const char *hold;               // The name of the hold that gets the file, or NULL.
};

// Adds the file, or finds that its bytes are there already. Unless it is dated, it becomes the
// newest. Of `changes`, only the fields and labels that the file lacks are set; it keeps the rest.
MUST_CHECK bool catalog_put(struct database *catalog, const struct new_file *new_file,
                            const struct file_changes *changes, struct stored_file *file_out,
                            bool *is_new_out, struct error *err);

MUST_CHECK bool catalog_update(struct database *catalog, const struct file_kind *kind,
                               const struct content_id *id, const struct file_changes *changes,
                               struct stored_file *file_out, struct error *err);

// Stores an up-to-date summary, unless the trace is gone or another mapping applies to it by now.
MUST_CHECK bool catalog_set_summary(struct database *catalog, const struct stored_file *trace,
                                    const json_t *summary, struct error *err);

// Fails with ERROR_CONFLICT for a mapping that is another file's own.
MUST_CHECK bool catalog_remove(struct database *catalog, const struct file_kind *kind,
                               const struct content_id *id, struct error *err);

// Retention, in retention.c, which also explains holds.

// How long the hold of a replica that crashed during an upload lasts.
enum { MAX_HOLD_MS = 24 * 3600 * 1000 };

// Zero turns a rule off.
struct retention {
    uint64_t max_age_ns;
    uint64_t max_total_bytes;
};

static inline bool retention_is_on(const struct retention *rules)
{
    return rules->max_age_ns || rules->max_total_bytes;
}

// Finds the oldest file that the rules no longer allow, or fails with ERROR_NOT_FOUND. It is never
// pinned, held or a mapping in use. The newest file of each kind can expire only by its age.
MUST_CHECK bool catalog_find_expired(struct database *catalog, const struct retention *rules,
                                     struct content_id *id_out, struct error *err);

// Removes the file only if catalog_find_expired() would still find it: in the meantime it may have
// been pinned or uploaded again, or another replica may have freed space. Otherwise this fails with
// ERROR_NOT_FOUND.
MUST_CHECK bool catalog_remove_expired(struct database *catalog, const struct retention *rules,
                                       const struct content_id *id, bool *was_trace_out,
                                       struct error *err);

// Adds a file to the hold of that name. An unknown id is ignored.
MUST_CHECK bool catalog_hold(struct database *catalog, const char *hold,
                             const struct content_id *id, struct error *err);

// Ends the hold of an upload that has been answered. NULL stands for every upload that is running.
MUST_CHECK bool catalog_release_hold(struct database *catalog, const char *hold,
                                     bool has_stored_files, struct error *err);

// Signing keys and sessions, in credentials.c.

enum { SECRET_DIGITS = 64 };

struct secret {
    char text[SECRET_DIGITS + 1];
};

MUST_CHECK bool catalog_get_secret(struct database *catalog, const char *name,
                                   struct secret *secret_out, struct error *err);

// Without `replace`, an existing secret stays as it is.
MUST_CHECK bool catalog_put_secret(struct database *catalog, const char *name,
                                   const struct secret *secret, bool replace, struct error *err);

// Remembers that a session was signed out, until the time when it would have expired anyway.
MUST_CHECK bool catalog_end_session(struct database *catalog, const char *session_id,
                                    uint64_t expires_at_s, struct error *err);
MUST_CHECK bool catalog_has_session_ended(struct database *catalog, const char *session_id,
                                          bool *has_ended_out, struct error *err);
MUST_CHECK bool catalog_copy_ended_sessions(struct database *from, struct database *to,
                                            struct error *err);
