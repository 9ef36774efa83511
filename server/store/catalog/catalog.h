// What is known about each stored trace and artifact, and the server's secrets. Any thread may call
// any function. A change is atomic, and survives a crash once its function has returned true.
//
// A function that is given an unknown id fails with ERROR_NOT_FOUND. The caller deinitialises
// entries, artifacts and pages, which start as zeros, after a failure too.
#pragma once
#include "server/store/catalog/artifact.h"
#include "server/store/catalog/entry.h"

enum pin_change { PIN_KEEP, PIN_SET, PIN_CLEAR };

// Borrows everything. For each text, NULL keeps what is stored and "" clears it.
struct entry_changes {
    const char *title;
    const char *file_name;
    const char *app;
    const char *mapping; // An id. If no mapping has it, the change fails with ERROR_NOT_FOUND.
    json_t *summary;     // In place of the stored one, unless NULL.
    json_t *labels;      // Merged into the stored ones; a null value removes its key. May be NULL.
    uint64_t max_labels; // After merging. With more, the change fails with ERROR_TOO_LARGE.
    enum pin_change pin;
};

struct arrival {
    struct content_id id;
    uint64_t size_bytes;
    json_t *summary;         // Borrowed.
    struct blob_name blob;   // As the blobs' put() gave it.
    uint64_t uploaded_at_ms; // 0 for now.
};

enum { MAX_FILTER_TERMS = 64 };

// An entry must match all of it. The texts are borrowed.
struct entry_filter {
    const char *labels[MAX_FILTER_TERMS]; // "key=value", or "key" for any value.
    size_t label_count;
    const char *words; // NULL, or at most MAX_FILTER_TERMS words between spaces.
};

// Zero turns a rule off.
struct retention {
    uint64_t max_age_ns;
    uint64_t max_total_bytes;
};

struct catalog_totals {
    uint64_t traces;
    uint64_t size_bytes; // Of traces and artifacts.
};

enum { SECRET_DIGITS = 64 };

struct secret {
    char text[SECRET_DIGITS + 1];
};

struct catalog {
    struct database *database;
};

// Takes `database` over. NULL is passed on as the failure to open it.
MUST_CHECK struct catalog *catalog_create(struct database *database, struct error *err);
void catalog_destroy(struct catalog *catalog); // Accepts NULL.

MUST_CHECK bool catalog_totals(struct catalog *catalog, struct catalog_totals *totals_out,
                               struct error *err);

MUST_CHECK bool catalog_get_secret(struct catalog *catalog, const char *name,
                                   struct secret *secret_out, struct error *err);

// Without `replace`, a secret that exists stays as it is.
MUST_CHECK bool catalog_put_secret(struct catalog *catalog, const char *name,
                                   const struct secret *secret, bool replace, struct error *err);

// Traces, in trace_table.c.

// Adds the trace or updates it. Either way it becomes the newest.
MUST_CHECK bool catalog_put(struct catalog *catalog, const struct arrival *arrival,
                            const struct entry_changes *changes, struct entry *entry_out,
                            bool *is_new_out, struct error *err);
MUST_CHECK bool catalog_get(struct catalog *catalog, const struct content_id *id,
                            struct entry *entry_out, struct error *err);
MUST_CHECK bool catalog_update(struct catalog *catalog, const struct content_id *id,
                               const struct entry_changes *changes, struct entry *entry_out,
                               struct error *err);
MUST_CHECK bool catalog_remove(struct catalog *catalog, const struct content_id *id,
                               struct error *err);

// Fails with ERROR_NOT_FOUND if nothing matches.
MUST_CHECK bool catalog_find_newest(struct catalog *catalog, const struct entry_filter *filter,
                                    struct entry *entry_out, struct error *err);

// Newest first.
MUST_CHECK bool catalog_list(struct catalog *catalog, const struct entry_filter *filter,
                             uint64_t offset, uint64_t limit, struct entry_page *page_out,
                             struct error *err);

// Artifacts, in artifact_table.c. One of another kind counts as missing.

MUST_CHECK bool catalog_put_artifact(struct catalog *catalog, enum artifact_kind kind,
                                     const struct arrival *arrival, const char *file_name,
                                     struct artifact *artifact_out, bool *is_new_out,
                                     struct error *err);
MUST_CHECK bool catalog_get_artifact(struct catalog *catalog, enum artifact_kind kind,
                                     const struct content_id *id, struct artifact *artifact_out,
                                     struct error *err);
MUST_CHECK bool catalog_list_artifacts(struct catalog *catalog, enum artifact_kind kind,
                                       uint64_t offset, uint64_t limit,
                                       struct artifact_page *page_out, struct error *err);

// Fails with ERROR_CONFLICT for a mapping that a trace or a profile uses.
MUST_CHECK bool catalog_remove_artifact(struct catalog *catalog, enum artifact_kind kind,
                                        const struct content_id *id, struct error *err);

// Either, in catalog.c and expiry.c.

MUST_CHECK bool catalog_has(struct catalog *catalog, const struct content_id *id, bool *has_out,
                            struct error *err);

// Finds the oldest that the rules no longer allow; ERROR_NOT_FOUND if there is none. It is never a
// pinned trace or a mapping in use, nor the newest trace or the newest artifact for its size alone.
MUST_CHECK bool catalog_find_expired(struct catalog *catalog, const struct retention *rules,
                                     struct content_id *id_out, struct error *err);

// Removes it only if it still is the one to be found: meanwhile it may have been pinned or uploaded
// again, or another replica may have made room. Otherwise fails with ERROR_NOT_FOUND.
MUST_CHECK bool catalog_remove_expired(struct catalog *catalog, const struct retention *rules,
                                       const struct content_id *id, bool *was_trace_out,
                                       struct error *err);
