// What is known about each stored trace and artifact, and the server's secrets. Any thread may call
// any function. A change is atomic, and survives a crash once its function has returned true.
#pragma once
#include "server/store/catalog/artifact.h"

// Owns what it points to. All zeros is an empty one.
struct entry {
    struct content_id id;
    char *title;               // NULL unless someone gave one.
    char *file_name;           // May be NULL.
    char *app;                 // NULL: guess the app's packages.
    json_t *labels;            // An object of strings.
    json_t *summary;           // The few facts about the trace that a list shows.
    struct content_id mapping; // Its text is empty if there is none.
    bool pinned;
    uint64_t size_bytes;
    uint64_t uploaded_at_ms;
};

struct entry_page {
    ARRAY(struct entry) entries;
    uint64_t total; // Of all pages.
};

void entry_deinit(struct entry *entry);
void entry_page_deinit(struct entry_page *page);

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

// A function that is given an unknown id fails with ERROR_NOT_FOUND. The caller deinitialises
// `entry_out` and `page_out`, which start as zeros, after a failure too.
struct catalog {
    // Adds the trace or updates it. Either way it becomes the newest.
    bool (*put)(struct catalog *catalog, const struct arrival *arrival,
                const struct entry_changes *changes, struct entry *entry_out, bool *is_new_out,
                struct error *err);
    bool (*get)(struct catalog *catalog, const struct content_id *id, struct entry *entry_out,
                struct error *err);
    bool (*update)(struct catalog *catalog, const struct content_id *id,
                   const struct entry_changes *changes, struct entry *entry_out, struct error *err);
    bool (*remove)(struct catalog *catalog, const struct content_id *id, struct error *err);

    // Fails with ERROR_NOT_FOUND if nothing matches.
    bool (*find_newest)(struct catalog *catalog, const struct entry_filter *filter,
                        struct entry *entry_out, struct error *err);
    // Newest first.
    bool (*list)(struct catalog *catalog, const struct entry_filter *filter, uint64_t offset,
                 uint64_t limit, struct entry_page *page_out, struct error *err);
    bool (*totals)(struct catalog *catalog, struct catalog_totals *totals_out, struct error *err);

    // The same for artifacts. Removing a mapping that a trace uses fails with ERROR_CONFLICT.
    bool (*put_artifact)(struct catalog *catalog, enum artifact_kind kind,
                         const struct arrival *arrival, const char *file_name,
                         struct artifact *artifact_out, bool *is_new_out, struct error *err);
    bool (*get_artifact)(struct catalog *catalog, const struct content_id *id,
                         struct artifact *artifact_out, struct error *err);
    bool (*list_artifacts)(struct catalog *catalog, enum artifact_kind kind, uint64_t offset,
                           uint64_t limit, struct artifact_page *page_out, struct error *err);
    bool (*remove_artifact)(struct catalog *catalog, const struct content_id *id,
                            struct error *err);

    // Finds the oldest trace or artifact that the rules no longer allow; ERROR_NOT_FOUND if there
    // is none. It is never a pinned trace or a mapping in use, nor the newest of its kind for its
    // size alone.
    bool (*find_expired)(struct catalog *catalog, const struct retention *rules,
                         struct content_id *id_out, struct error *err);
    // Removes it only if it still is what find_expired() finds: meanwhile it may have been pinned
    // or uploaded again, or another replica may have made room. Otherwise fails with
    // ERROR_NOT_FOUND.
    bool (*remove_expired)(struct catalog *catalog, const struct retention *rules,
                           const struct content_id *id, bool *was_trace_out, struct error *err);

    bool (*get_secret)(struct catalog *catalog, const char *name, struct secret *secret_out,
                       struct error *err);
    // Without `replace`, a secret that exists stays as it is.
    bool (*put_secret)(struct catalog *catalog, const char *name, const struct secret *secret,
                       bool replace, struct error *err);

    void (*destroy)(struct catalog *catalog);
};

// These fill `err` for what a catalog does not have, and return false.
bool error_no_such_trace(struct error *err, const char *id);
bool error_no_match(struct error *err, const struct entry_filter *filter);

struct database;

// Borrows `database`.
MUST_CHECK struct catalog *sql_catalog_create(struct database *database, struct error *err);
