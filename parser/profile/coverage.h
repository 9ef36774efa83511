// Which of the methods that a trace ran are in a profile.
#pragma once
#include "parser/profile/listing.h"
#include "parser/profile/matcher.h"
#include "parser/query/selection_tree.h"

// Only covered and missing methods count towards coverage.
enum coverage_status {
    COVERAGE_COVERED,
    COVERAGE_MISSING,
    COVERAGE_FRAMEWORK, // In no app's DEX files, so no app's profile can hold it.
    COVERAGE_NATIVE,
    COVERAGE_UNKNOWN, // The trace has no valid name for it.
    COVERAGE_STATUS_COUNT,
};

extern const char *const coverage_status_names[COVERAGE_STATUS_COUNT];

struct coverage_total {
    uint64_t methods;
    uint64_t self_ns;
};

struct executed_method {
    const struct frame *frame;
    enum coverage_status status;
    uint64_t self_ns;
    uint64_t total_ns;
};

struct package_coverage {
    const char *name; // Empty for classes in no package.
    struct coverage_total covered;
    struct coverage_total missing;
};

// Borrows the selection and the file.
struct coverage {
    const struct selection *selection;
    const struct profile_file *file;
    struct tree tree;
    struct coverage_total totals[COVERAGE_STATUS_COUNT];
    ARRAY(struct executed_method) methods;   // Covered and missing ones, most self time first.
    ARRAY(struct package_coverage) packages; // Most missing self time first.
    struct string_set package_names;
    uint64_t foreign_count; // How many of `methods` the app's code does not define.
    bool lacks_mapping;     // The names are shrunk, so they cannot be written as rules.
};

// What an app's code and a binary profile say about each name. This is the slow part of coverage,
// and depends on no trace. It borrows nothing, and threads may share it.
struct known_names {
    struct descriptor_bits bits;
    bool has_code;
    bool has_mapping;
};

// A binary profile gets its names from `app` and `mapping`; see listing_init().
// Call known_names_deinit() even if this fails.
MUST_CHECK bool known_names_init(struct known_names *known, const struct profile_file *file,
                                 const struct app *app, const struct input *mapping,
                                 struct error *err);
void known_names_deinit(struct known_names *known);

// Text rules are matched against the selection's names, and fail with ERROR_NO_MATCH if those are
// still shrunk. A binary profile is matched against the unmapped names if the app defines them, so
// a trace of the same build needs no mapping.
// Call coverage_deinit() even if this fails.
MUST_CHECK bool coverage_init(struct coverage *coverage, const struct selection *selection,
                              const struct profile_file *file, const struct known_names *known,
                              struct error *err);
void coverage_deinit(struct coverage *coverage);

#define NEEDS_MAPPING                                                                              \
    "The trace's names were shrunk by R8, and Baseline Profile rules use the original names. Use " \
    "this build's mapping.txt or AAB as the trace's mapping."

// Fails with ERROR_NO_MATCH and that advice if `lacks_mapping` is set.
MUST_CHECK bool coverage_check_names(const struct coverage *coverage, struct error *err);

// The covered and the missing together.
static inline struct coverage_total coverage_total_sum(struct coverage_total covered,
                                                       struct coverage_total missing)
{
    return (struct coverage_total){covered.methods + missing.methods,
                                   covered.self_ns + missing.self_ns};
}
