// Which of the methods that a trace ran are in a profile.
#pragma once
#include "parser/profile/listing.h"
#include "parser/profile/matcher.h"
#include "parser/query/tree.h"

// Only the first two count towards coverage.
enum standing {
    STANDING_COVERED,
    STANDING_MISSING,
    STANDING_FRAMEWORK, // In no app's DEX files, so no app's profile can hold it.
    STANDING_NATIVE,
    STANDING_UNKNOWN, // The trace has no name for it that a DEX file could have.
    STANDING_COUNT,
};

extern const char *const standing_names[STANDING_COUNT];

struct tally {
    uint64_t methods;
    uint64_t self_ns;
};

struct ran_method {
    const struct frame *frame;
    enum standing standing;
    uint64_t self_ns;
    uint64_t total_ns;
};

struct package_coverage {
    const char *name; // Empty for classes in no package.
    struct tally covered;
    struct tally missing;
};

// Borrows the selection and the file.
struct coverage {
    const struct selection *selection;
    const struct profile_file *file;
    struct tree tree;
    struct tally tallies[STANDING_COUNT];
    ARRAY(struct ran_method) methods;        // The covered and the missing, by falling self time.
    ARRAY(struct package_coverage) packages; // By falling self time that is missing.
    struct string_set package_names;
    uint64_t foreign_count; // How many of `methods` the app's code does not define.
};

// What an app's code and a binary profile say about each name. This is the slow part of coverage,
// and depends on no trace. It borrows nothing, and threads may share it.
struct known_names {
    struct descriptor_bits bits;
    bool has_code;
};

// A binary profile is named through `app` and `mapping`; see listing_init().
// Call known_names_deinit() even if this fails.
MUST_CHECK bool known_names_init(struct known_names *known, const struct profile_file *file,
                                 const struct app *app, const struct input *mapping,
                                 struct error *err);
void known_names_deinit(struct known_names *known);

// Text rules are held against the names that the selection shows. A binary profile is held against
// the trace's own names where the app defines them, so a trace of the same build needs no mapping.
// Call coverage_deinit() even if this fails.
MUST_CHECK bool coverage_init(struct coverage *coverage, const struct selection *selection,
                              const struct profile_file *file, const struct known_names *known,
                              struct error *err);
void coverage_deinit(struct coverage *coverage);

// The covered and the missing together.
static inline struct tally coverable(struct tally covered, struct tally missing)
{
    return (struct tally){covered.methods + missing.methods, covered.self_ns + missing.self_ns};
}
