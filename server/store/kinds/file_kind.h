// The kinds of file that the server stores. Each says how its files are recognised, checked and
// summarised. Storing, listing, changing, deleting, retention and copying are the same for all.
#pragma once
#include "parser/index/index.h"
#include "parser/model/limits.h"
#include "parser/read/input.h"

#include <jansson.h>

// An upload whose first few bytes, at least, are on disk.
struct incoming_file {
    struct input input; // Waits for bytes that are still arriving.
    int fd;             // The same bytes, as far as they have arrived.
    int index_fd;       // An empty file, for a kind that has an index.
    const struct trace_limits *limits;
};

struct file_kind {
    const char *name;   // In the catalog, in JSON and as the field of an upload form.
    const char *plural; // Its routes are under /api/v1/PLURAL.
    const char *noun;   // In messages.
    const char *not_found_code;
    const char *page_path;     // The start of the address of a file's page. NULL if it has none.
    const char *const *fields; // What users can set on such a file. Ends with NULL.
    bool has_index;
    bool may_be_bundled; // An upload that names this kind may be a zip of files instead.

    // These recognise the kind in an upload that does not name one. Either may be NULL.
    bool (*matches_start)(struct input input);
    bool (*matches_zip)(int fd);

    // Runs while the file arrives, so that a wrong file is refused early. Writes the index, if any.
    bool (*check)(const struct incoming_file *file, struct error *err);

    // Reads the complete file, and returns a new object with the details for the upload's reply.
    json_t *(*describe)(int fd, const struct index *index, struct error *err);

    // Returns a new object with the details that lists show, or NULL if memory ran out.
    json_t *(*summarise)(json_t *details);
};

extern const struct file_kind mapping_kind, profile_kind, results_kind, trace_kind;

// Ends with NULL. Mappings come first, because the other kinds refer to them.
extern const struct file_kind *const file_kinds[];

bool file_kind_has_field(const struct file_kind *kind, const char *field);

// A file that no other kind matches is taken for a trace, whose reader then says what is wrong.
const struct file_kind *file_kind_of_start(struct input input);

// NULL for a zip that only bundles other files.
const struct file_kind *file_kind_of_zip(int fd);
