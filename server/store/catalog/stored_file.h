// What the catalog knows about one stored file of any kind.
//
// The fields that users set travel as a JSON object with any of "title", "file_name", "labels",
// "other_labels", "app", "mapping", "pinned" and "recorded_at", which is a text of
// format_timestamp(). A null or an empty text clears a field, and a null clears a label.
#pragma once
#include "parser/base/memory.h"
#include "parser/base/timestamp.h"
#include "parser/base/units.h"
#include "server/store/base/content_id.h"
#include "server/store/kinds/file_kind.h"

enum { LINK_SALT_DIGITS = 32, SHORT_ID_DIGITS = 8 };

// The version of a summary once another mapping applies to the trace.
enum { SUMMARY_OF_OTHER_MAPPING = 0 };

// Owns what it points to. All zeros is an empty one.
struct stored_file {
    struct content_id id;
    const struct file_kind *kind;
    uint64_t size_bytes;
    uint64_t uploaded_at_ms;

    // Orders lists, `latest` and builds. Unless `is_dated`, each upload of the file sets it anew.
    uint64_t recorded_at_ms;
    bool is_dated;

    json_t *summary;          // The details that lists show.
    uint64_t summary_version; // A trace's INDEX_VERSION at the time, or SUMMARY_OF_OTHER_MAPPING.

    // Random, and part of the file's signed links, so they stay dead if it is deleted and the same
    // bytes are uploaded again. Empty for a file that release 0.1.0 stored.
    char link_salt[LINK_SALT_DIGITS + 1];

    char *title;               // May be NULL.
    char *file_name;           // May be NULL.
    json_t *labels;            // An object of strings.
    char *app;                 // The app's packages, or NULL to guess them.
    struct content_id mapping; // The one that applies. Its text is empty if there is none.
    bool pinned;

    // Of a trace; see sources.h.
    struct content_id results_id; // The result file that it is tied to. Its text may be empty.
    bool is_measuring_due;

    // Whether `mapping` applies because of the trace's labels, and is not the trace's own. If so,
    // `matched_mapping` is an object with that mapping's id, title and the labels that fit.
    bool has_mapping_by_labels;
    json_t *matched_mapping;

    // Of a mapping.
    uint64_t trace_count; // The traces that it applies to.
    json_t *other_labels; // An array of further sets of labels. Each applies as `labels` does.
};

struct file_list {
    ARRAY(struct stored_file) files;
    uint64_t total; // Of all pages.
};

void stored_file_deinit(struct stored_file *file);
void file_list_deinit(struct file_list *list);

bool stored_file_has_outdated_summary(const struct stored_file *file);

// Whether its labels have changed, or its date has been set or cleared.
bool stored_file_has_moved(const struct stored_file *before, const struct stored_file *after);

// The title, else the file's name, else the start of the id, which is written to `buffer`.
const char *stored_file_title(const struct stored_file *file, struct short_text *buffer);

// Both return new JSON, or NULL if memory ran out.

// The fields that its kind has.
json_t *stored_file_fields(const struct stored_file *file);

// An array with a {"field", "stored", "sent"} for each of `fields` that has another value in the
// file. Each label counts as a field, named "labels.KEY".
json_t *stored_file_differences(const struct stored_file *file, json_t *fields);

// Fails with ERROR_CONFLICT if one of the `expected` fields has another value in the file, unless
// that is the very value that `changes` would give it.
MUST_CHECK bool stored_file_check_expected(const struct stored_file *file, json_t *expected,
                                           json_t *changes, struct error *err);

// Fails with ERROR_TOO_LARGE above the limit.
MUST_CHECK bool stored_file_check_label_count(uint64_t count, uint64_t max_labels,
                                              struct error *err);
